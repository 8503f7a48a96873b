//! The one reader of games.

use std::fmt;
use std::io::Read;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use flipside_rules::Start;

use crate::entry::{Entry, Scores};
use crate::plain::Layout;
use crate::source::Source;
use crate::warning::Warnings;
use crate::{BadGame, Fault, FileError, Record, RecordFormat, Warning, text};

/// Just under a power of two, so that a buffer that grows by doubling stops at 512.
const MAX_FILE_MIB: usize = 500;

/// The games of a file, good or bad, of which there is at least one.
///
/// It holds the file's bytes and replays one game at a time. A board is a game without moves.
pub struct Records {
    source: Source,
    /// Read ahead, to make sure that there is one.
    first: Option<Entry>,
    games: usize,
    warnings: Warnings,
    minds_scores: bool,
}

impl Records {
    /// Opens a file of at most 500 MiB. Transcripts that name no colours begin at `start`; the other
    /// forms say where they begin. WTHOR games get their names from `WTHOR.JOU` and `WTHOR.TRN`, or
    /// `WTH.JOU` and `WTH.TRN`, in the same folder.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no game.
    pub fn open(path: &Path, start: Start) -> Result<Self, FileError> {
        let mut records = text::read_file(path, MAX_FILE_MIB)
            .and_then(|bytes| Self::from_bytes(bytes, start))
            .map_err(|fault| fault.at(path, None))?;
        if let Source::Wthor { database, .. } = &mut records.source {
            database.load_names(path);
        }
        Ok(records)
    }

    /// Reads what a reader gives, such as standard input, within the limit of [`open`](Self::open).
    ///
    /// # Errors
    /// If it cannot be read, or holds no game.
    pub fn from_reader(reader: impl Read, start: Start) -> Result<Self, Fault> {
        Self::from_bytes(text::read_all(reader, 0, MAX_FILE_MIB)?, start)
    }

    /// As [`open`](Self::open), for the contents of a file or for pasted text.
    ///
    /// # Errors
    /// If they hold no game.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, start: Start) -> Result<Self, Fault> {
        let wanted = "games in a known format: transcript, CSV, JSON, PGN, GGF, SGF or WTHOR";
        Self::new(bytes.into(), start, Layout::Free, wanted)
    }

    /// Gives WTHOR games their names, from the contents of `WTHOR.JOU` and `WTHOR.TRN`. Either may
    /// be empty, and the other formats ignore both.
    #[must_use]
    pub fn with_wthor_names(mut self, players: &[u8], tournaments: &[u8]) -> Self {
        if let Source::Wthor { database, .. } = &mut self.source {
            (database.players, database.tournaments) = (players.to_vec(), tournaments.to_vec());
        }
        self
    }

    /// For a caller that wants the positions of a problem file, and no warning about their scores.
    #[must_use]
    pub fn ignoring_scores(self) -> Self {
        Self { minds_scores: false, ..self }
    }

    /// What was passed over since the last call. Call it after each game and after the last, and
    /// show these to the user. At most 1,000 are kept between two calls.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.warnings.take()
    }

    /// What the games so far came with that no [`Record`] holds, such as "comments".
    pub fn left_out(&self) -> impl Iterator<Item = &'static str> {
        self.warnings.left_out.iter().copied()
    }

    /// The file's format, if it is one that can be written.
    pub fn format(&self) -> Option<RecordFormat> {
        self.source.format()
    }

    /// `wanted` describes what the bytes should have held, if they hold nothing.
    pub(crate) fn new(
        bytes: Vec<u8>,
        start: Start,
        layout: Layout,
        wanted: &'static str,
    ) -> Result<Self, Fault> {
        let mut warnings = Warnings::default();
        let source = Source::new(bytes, start, layout, &mut warnings)?;
        let (mut source, mut first) = (source.ok_or(Fault::Empty(wanted))?, None);
        // WTHOR's header promises a game, whose names are yet to come.
        if !matches!(source, Source::Wthor { .. }) {
            first = Some(source.next(0, &mut warnings).ok_or_else(
                || match warnings.take().first() {
                    Some(warning) => Fault::invalid(format!("holds no {wanted} ({warning})")),
                    None => Fault::Empty(wanted),
                },
            )?);
        }
        Ok(Self { source, first, games: 0, warnings, minds_scores: true })
    }

    pub(crate) fn next_entry(&mut self) -> Option<Entry> {
        let entry =
            self.first.take().or_else(|| self.source.next(self.games, &mut self.warnings))?;
        self.games += 1;
        Some(entry)
    }
}

impl Iterator for Records {
    type Item = Result<Record, BadGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let Entry { line, record, scores } = self.next_entry()?;
        if let Some(line) = line.filter(|_| self.minds_scores && scores != Scores::default()) {
            self.warnings.at(line).add("passed over a position's scores, which no game holds");
        }
        Some(record.map_err(|fault| BadGame { number: self.games, line, fault }))
    }
}

// A game that was read ahead may hold a `Fault`, but never the kind with an `io::Error`.
impl UnwindSafe for Records {}
impl RefUnwindSafe for Records {}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("games_read", &self.games).finish_non_exhaustive()
    }
}
