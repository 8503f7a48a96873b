//! The starting positions.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Board, Color, Position, SquareSet};

/// Where a game begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// A new game's: light on e4 and d5, dark on d4 and e5. Light moves first.
    #[default]
    Standard,
    /// [`Standard`](Self::Standard) with the colours exchanged, as in Othello tournaments.
    Tournament,
    /// Dark on d4 and e4, light on d5 and e5. Light moves first.
    Parallel,
    /// An empty board. Light moves first, and the first four discs fill the centre.
    Open,
}

impl Start {
    /// All four starts.
    pub const ALL: [Self; 4] = [Self::Standard, Self::Tournament, Self::Parallel, Self::Open];

    /// Where moves that name no colours begin, here as in every other program.
    pub const OF_BARE_MOVES: Self = Self::Tournament;

    /// The start that has this board, if any has.
    pub fn of(board: Board) -> Option<Self> {
        Self::ALL.into_iter().find(|start| start.board() == board)
    }

    /// The board before the first move.
    pub const fn board(self) -> Board {
        const D4: u64 = 1 << 27;
        const E4: u64 = 1 << 28;
        const D5: u64 = 1 << 35;
        const E5: u64 = 1 << 36;
        let (first, mover, opponent) = match self {
            Self::Standard => (Color::Light, E4 | D5, D4 | E5),
            Self::Tournament => (Color::Dark, E4 | D5, D4 | E5),
            Self::Parallel => (Color::Light, D5 | E5, D4 | E4),
            Self::Open => (Color::Light, 0, 0),
        };
        Board::new(Position { mover: SquareSet(mover), opponent: SquareSet(opponent) }, first)
    }

    /// The name that the command line and config files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Tournament => "tournament",
            Self::Parallel => "parallel",
            Self::Open => "open",
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Start {
    type Err = ParseStartError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|start| start.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| ParseStartError(text.to_owned()))
    }
}

/// Text that names no start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a start: choose standard, tournament, parallel or open")]
pub struct ParseStartError(String);
