//! Why a run cannot be read, started or continued.

use std::path::PathBuf;

use flipside_store::FileError;

/// What stops training, or the reading of a run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder holds no checkpoint.
    #[error("{} holds no training run; `flipside train --run` makes one", .0.display())]
    NoRun(PathBuf),
}
