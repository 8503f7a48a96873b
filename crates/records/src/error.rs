//! What can be wrong with a record, and where.

use std::io;
use std::path::{Path, PathBuf};

use flipside_rules::{Color, IllegalMove, Move, ParseBoardError, ParseMoveError, TranscriptError};

/// What is wrong, wherever it is. Plies are numbered as written, from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The operating system refused to read the file.
    #[error("cannot be read: {0}")]
    Read(io::Error),
    /// The file or game is larger than this many MiB.
    #[error("larger than the limit of {0} MiB; split it into smaller parts")]
    TooLarge(usize),
    /// The file holds nothing of the kind described here.
    #[error("holds no {0}")]
    Empty(&'static str),
    /// A move is neither a square nor a pass.
    #[error("ply {ply}: {cause}")]
    Unreadable {
        /// Which move.
        ply: usize,
        /// What stood there.
        cause: ParseMoveError,
    },
    /// The rules forbid a move.
    #[error("ply {ply} ({written}) is illegal: {cause}")]
    Illegal {
        /// Which move.
        ply: usize,
        /// The move.
        written: Move,
        /// What is wrong with it.
        cause: IllegalMove,
    },
    /// A move is credited to the side that is not to move.
    #[error("ply {ply} ({written}) is given to {side}, but it is {}'s turn", !*side)]
    OutOfTurn {
        /// Which move.
        ply: usize,
        /// The move.
        written: Move,
        /// The side that the record names.
        side: Color,
    },
    /// The game is played on a board of this size.
    #[error("the board size is {0}, and Flipside plays only 8x8")]
    BoardSize(String),
    /// The game is of the variant in which fewer discs win.
    #[error("this is an anti game, in which fewer discs win; Flipside does not play it")]
    AntiGame,
    /// A set-up board cannot be read.
    #[error(transparent)]
    Board(#[from] ParseBoardError),
    /// The record breaks its format, or is of another game, in this way.
    #[error("{0}")]
    Invalid(String),
}

impl Fault {
    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid(reason.into())
    }

    /// The fault of a transcript that follows `earlier` plies.
    pub(crate) fn of_transcript(error: TranscriptError, earlier: usize) -> Self {
        match error {
            TranscriptError::Unreadable { number, cause, .. } => {
                Self::Unreadable { ply: earlier + number, cause }
            }
            TranscriptError::Illegal { number, written, cause, .. } => {
                Self::Illegal { ply: earlier + number, written, cause }
            }
        }
    }

    pub(crate) fn at(self, path: &Path, line: Option<usize>) -> FileError {
        FileError { path: path.to_owned(), line, fault: self }
    }
}

/// A [`Fault`] that makes a whole file unusable.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {fault}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

/// A [`Fault`] in one game of a file. The other games can still be read.
#[derive(Debug, thiserror::Error)]
#[error("game {number}{}: {fault}", line.map_or(String::new(), |line| format!(" (line {line})")))]
pub struct BadGame {
    /// The game's place in the file, from 1.
    pub number: usize,
    /// The line on which it begins, unless the file is binary.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

/// A [`Fault`] in text that has no file name.
#[derive(Debug, thiserror::Error)]
#[error("{}{fault}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct TextError {
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

impl TextError {
    pub(crate) fn at(self, path: &Path) -> FileError {
        self.fault.at(path, self.line)
    }
}

impl From<Fault> for TextError {
    fn from(fault: Fault) -> Self {
        Self { line: None, fault }
    }
}
