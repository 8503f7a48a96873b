//! The formats that can be written.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::tree::{ggf, sgf};
use crate::{Note, Record, pgn, text, write_transcript};

/// A way to write games as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordFormat {
    /// A game a line, as [`write_transcript`] gives it. It holds no names or result.
    Transcript,
    /// The Generic Game Format of GGS and NBoard, a game a line.
    #[default]
    Ggf,
    /// Portable Game Notation, as game sites and Edax use it.
    Pgn,
    /// The Smart Game Format, as Quarry reads it.
    Sgf,
}

impl RecordFormat {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Transcript, Self::Ggf, Self::Pgn, Self::Sgf];

    /// The format that a file's name asks for: `.pgn`, `.sgf`, or `.txt` for transcripts. Any other
    /// name gives GGF.
    pub fn for_path(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default();
        let named = Self::ALL.iter().find(|format| ending.eq_ignore_ascii_case(format.extension()));
        named.copied().unwrap_or_default()
    }

    /// The name that the command line uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Transcript => "transcript",
            Self::Ggf => "ggf",
            Self::Pgn => "pgn",
            Self::Sgf => "sgf",
        }
    }

    /// The usual ending of a file's name, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Transcript => "txt",
            other => other.name(),
        }
    }

    /// One game as text that ends in a newline. Several, end to end, make a file.
    pub fn write(self, record: &Record) -> String {
        self.write_with_notes(record, &[])
    }

    /// As [`write`](Self::write), with a note on each of its first moves, passes included. A
    /// transcript has no room for them.
    pub fn write_with_notes(self, record: &Record, notes: &[Note]) -> String {
        let text = match self {
            Self::Transcript => write_transcript(&record.game),
            Self::Ggf => ggf::write(record, notes),
            Self::Pgn => pgn::write(record, notes),
            Self::Sgf => sgf::write(record, notes),
        };
        text + "\n"
    }

    /// What a record has, and this format cannot hold.
    pub fn left_out(self, record: &Record) -> Vec<&'static str> {
        let lost = [
            ("players' names", record.dark.is_some() || record.light.is_some()),
            ("events", record.event.is_some()),
            ("dates", record.date.is_some()),
            ("stated results", record.result != Record::new(record.game.clone()).result),
        ];
        let is_lost = |(name, is_there)| (is_there && self == Self::Transcript).then_some(name);
        lost.into_iter().filter_map(is_lost).collect()
    }
}

impl fmt::Display for RecordFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RecordFormat {
    type Err = ParseFormatError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| ParseFormatError(text::excerpt(name)))
    }
}

/// Text that names no format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a format that can be written: choose transcript, ggf, pgn or sgf")]
pub struct ParseFormatError(String);
