//! What can go wrong with a stored file.

use std::io;
use std::path::{Path, PathBuf};

/// What is wrong, whichever file it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The operating system refused to read it.
    #[error("cannot be read: {0}")]
    Read(io::Error),
    /// The operating system refused to write it.
    #[error("cannot be written: {0}")]
    Write(io::Error),
    /// Writing it would destroy what it holds.
    #[error("exists, and holds something else")]
    Occupied,
    /// It is some other kind of file than the one named here.
    #[error("is not a Flipside {0}")]
    Foreign(&'static str),
    /// It ends early, after this many bytes.
    #[error("is cut short after {0} bytes; copy or download it again")]
    Truncated(usize),
    /// Its contents make no sense, for this reason.
    #[error("is corrupt: {0}")]
    Corrupt(String),
    /// A later release wrote it.
    #[error("has format version {found}, but this Flipside reads up to {known}; upgrade Flipside")]
    TooNew {
        /// The file's version.
        found: u32,
        /// The newest version that this build reads.
        known: u32,
    },
    /// An earlier release wrote it. A reader that still knows that version tries its
    /// [`Format`](crate::Format) next.
    #[error("has format version {found}, where {known} was expected")]
    Older {
        /// The file's version.
        found: u32,
        /// The version that was asked for.
        known: u32,
    },
    /// It is larger than this many bytes.
    #[error("is larger than the limit of {0} bytes")]
    TooLarge(usize),
    /// Another program may have written it, and not as Flipside needs it, for this reason.
    #[error("cannot be used: {0}")]
    Unfit(String),
}

impl Fault {
    /// For a format that has no envelope.
    pub fn too_new(found: u32, known: u32) -> Self {
        Self::TooNew { found, known }
    }

    /// Names the file that has the fault.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

/// A [`Fault`] in a named file.
#[derive(Debug, thiserror::Error)]
#[error("{} {fault}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}
