//! Files that survive crashes and upgrades.
//!
//! [`write_atomically`] replaces a file so that a reader sees the old contents or the new, never a
//! part. A [`Format`] wraps a value in an envelope that says what it is, which version it has and
//! whether it is whole.
//!
//! ```
//! use flipside_store::Format;
//!
//! const SCORES: Format = Format::new("score list", *b"SCORES\r\n", 1);
//!
//! let mut bytes = SCORES.encode(&vec![31u8, 33])?;
//! assert_eq!(SCORES.decode::<Vec<u8>>(&bytes)?, [31, 33]);
//!
//! bytes.pop();
//! assert!(SCORES.decode::<Vec<u8>>(&bytes).unwrap_err().to_string().contains("cut short"));
//! # Ok::<(), flipside_store::Fault>(())
//! ```

mod atomic;
mod envelope;
mod error;
mod list;

pub use atomic::{check_replaceable, fill_atomically, remove_unfinished_writes, write_atomically};
pub use envelope::Format;
pub use error::{Fault, FileError};
pub use list::list_of_at_most;
