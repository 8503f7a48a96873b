//! Reversi game records, opening lists and problem files.
//!
//! [`Records`] reads games from plain text, CSV, JSON, PGN, GGF, SGF or WTHOR, and tells the formats
//! apart by content. A bad game is reported, and the next one is read. [`RecordFormat`] writes.
//!
//! ```
//! use flipside_records::{RecordFormat, Records};
//! use flipside_rules::Start;
//!
//! let pgn = "[Black \"Dark player\"]\n1. F5 D6 2. C3 *\n\n[Black \"?\"]\n1. F5 A1 *\n";
//! let mut records = Records::from_bytes(pgn, Start::Tournament)?;
//!
//! let first = records.next().unwrap()?;
//! assert_eq!(first.dark.as_deref(), Some("Dark player"));
//! assert_eq!(RecordFormat::Transcript.write(&first), "f5d6c3\n");
//!
//! let second = records.next().unwrap().unwrap_err();
//! assert!(second.to_string().starts_with("game 2 (line 4): ply 2 (a1) is illegal"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Positions`] reads boards, diagrams and problem files, and takes any game for its last position.
//! [`Openings`] reads the lists that matches begin from.
//!
//! Text that looks like moves, a result or a board, and is not used, gives a [`Warning`].

mod cursor;
mod details;
mod entry;
mod error;
mod format;
mod json;
mod leftovers;
mod movetext;
mod note;
mod opening_names;
mod openings;
mod pgn;
mod plain;
mod positions;
mod reader;
mod record;
mod score;
mod source;
mod table;
mod text;
mod transcript;
mod tree;
mod warning;
mod words;
mod wthor;

pub use error::{BadGame, Fault, FileError, TextError};
pub use format::{ParseFormatError, RecordFormat};
pub use note::{Mark, Note};
pub use opening_names::{opening_name, opening_names, opening_of};
pub use openings::Openings;
pub use positions::{Positions, Problem};
pub use reader::Records;
pub use record::{Outcome, Record};
pub use text::decode_text;
pub use transcript::write_transcript;
pub use warning::Warning;
