//! The one reader of positions.

use std::io::Read;
use std::path::Path;

use flipside_rules::{Board, Game, Move, Start};

use crate::entry::{Entry, Scores};
use crate::opening_names::named_opening;
use crate::plain::Layout;
use crate::{Fault, FileError, Records, TextError, Warning, text};

pub(crate) const MAX_LIST_MIB: usize = 32;
const MAX_ITEMS: usize = 500_000;

/// A position, with what its file says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The position to solve.
    pub board: Board,
    /// The moves that led to it, if the text gives any.
    pub game: Game,
    /// Legal moves, each with the mover's exact final margin. A file may score none, or only some.
    pub scores: Vec<(Move, i32)>,
    /// The mover's exact final margin, if the file gives it without a move.
    pub margin: Option<i32>,
    /// Its line in the file, from 1. In a binary file, it is the game's number.
    pub line: usize,
}

impl Problem {
    fn new(game: Game, scores: Scores, line: usize) -> Self {
        Self { board: game.board(), game, scores: scores.moves, margin: scores.margin, line }
    }

    /// A position without scores or history.
    pub fn bare(board: Board, line: usize) -> Self {
        Self::new(Game::new(board), Scores::default(), line)
    }

    /// The highest of the scores.
    pub fn best_score(&self) -> Option<i32> {
        self.scores.iter().map(|&(_, score)| score).max()
    }

    /// The score that the file gives a move.
    pub fn score_of(&self, candidate: Move) -> Option<i32> {
        self.scores.iter().find(|&&(scored, _)| scored == candidate).map(|&(_, score)| score)
    }
}

/// The positions of a text, of which there is at least one: board strings, OBF lines, diagrams, or
/// games in any form that [`Records`] reads. A game stands for its last position.
///
/// ```
/// use flipside_records::Positions;
/// use flipside_rules::Start;
///
/// let text = format!("{}; D3:+0;\nTiger: f5d6c3d3c4", Start::Tournament.board());
/// let problems = Positions::from_text(&text, Start::Tournament)?.problems;
/// assert_eq!(problems[0].best_score(), Some(0));
/// assert_eq!(problems[1].board.position().empties(), 55);
/// # Ok::<(), flipside_records::TextError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Positions {
    /// In the text's order. Each has its `board`, and the `game` that led to it.
    pub problems: Vec<Problem>,
    /// What was passed over. Show these to the user.
    pub warnings: Vec<Warning>,
}

impl Positions {
    /// Reads a file of at most 32 MiB and 500,000 positions. Transcripts begin at `start`.
    ///
    /// # Errors
    /// If it cannot be read or holds no position, and at the first that is malformed or illegal.
    pub fn open(path: &Path, start: Start) -> Result<Self, FileError> {
        let bytes = text::read_file(path, MAX_LIST_MIB).map_err(|fault| fault.at(path, None))?;
        Self::from_bytes(bytes, start).map_err(|error| error.at(path))
    }

    /// As [`open`](Self::open), for what a reader gives, such as standard input.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_reader(reader: impl Read, start: Start) -> Result<Self, TextError> {
        Self::from_bytes(text::read_all(reader, 0, MAX_LIST_MIB)?, start)
    }

    /// As [`open`](Self::open), for typed or pasted text. Blank text is `start` itself, and an
    /// [opening's name](crate::opening_name) stands for its moves.
    ///
    /// # Errors
    /// If it holds no position, and at the first that is malformed or illegal.
    pub fn from_text(text: &str, start: Start) -> Result<Self, TextError> {
        // One board or one transcript may be broken over lines anywhere.
        let whole = || match text.parse() {
            Ok(board) => Some(Game::new(board)),
            Err(_) => Game::from_transcript(start.board(), text)
                .ok()
                .or_else(|| named_opening(text, start)),
        };
        match text::check_length(text.as_bytes()).ok().and_then(|()| whole()) {
            Some(game) => Ok(Self {
                problems: vec![Problem::new(game, Scores::default(), 1)],
                warnings: Vec::new(),
            }),
            None => Self::from_reader(text.as_bytes(), start),
        }
    }

    fn from_bytes(bytes: Vec<u8>, start: Start) -> Result<Self, TextError> {
        let wanted = "positions: write moves such as f5d6, or 64 squares and the side to move";
        Self::gather(Records::new(bytes, start, Layout::Free, wanted)?)
    }

    pub(crate) fn gather(mut records: Records) -> Result<Self, TextError> {
        let mut problems = Vec::new();
        while let Some(Entry { line, record, scores }) = records.next_entry() {
            if problems.len() == MAX_ITEMS {
                let reason = format!("a list holds at most {MAX_ITEMS} items; split it");
                return Err(TextError { line, fault: Fault::invalid(reason) });
            }
            let game = record.map_err(|fault| TextError { line, fault })?.game;
            problems.push(Problem::new(game, scores, line.unwrap_or(problems.len() + 1)));
        }
        // A warning without a line is about WTHOR's names, which no position has.
        let warnings = records.take_warnings().into_iter().filter(|warning| warning.line.is_some());
        Ok(Self { problems, warnings: warnings.collect() })
    }
}
