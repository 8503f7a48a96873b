//! The three parts of a game.

use std::fmt;

use flipside_rules::Position;
use serde::Serialize;

/// A third of a game, by the empty squares before a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Moves 1 to 20.
    Opening,
    /// Moves 21 to 40.
    Midgame,
    /// The last 20 empty squares.
    Endgame,
}

impl Phase {
    /// All three, in order.
    pub const ALL: [Self; 3] = [Self::Opening, Self::Midgame, Self::Endgame];

    /// The phase of the move that is made in this position.
    pub(crate) fn of(position: Position) -> Self {
        match position.empties() {
            41.. => Self::Opening,
            21.. => Self::Midgame,
            _ => Self::Endgame,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Opening => "opening",
            Self::Midgame => "midgame",
            Self::Endgame => "endgame",
        })
    }
}
