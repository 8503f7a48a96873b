//! Lookups that go by counting.

use flipside_rules::{Position, SquareSet};
use serde::{Deserialize, Serialize};

/// Having more moves than this counts as having this many.
pub(super) const MAX_MOVES: usize = 19;
pub(super) const MAX_QUADRANT_MOVES: usize = 4;
const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// A side's moves in a quadrant, and whether the corner is among them.
const QUADRANT_STATES: usize = 2 * (MAX_QUADRANT_MOVES + 1);

/// A feature of a position that names a row of its own table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Count {
    /// The number of empty squares.
    Empties,
    /// Both sides' numbers of moves.
    Mobility,
    /// For each quadrant: its empty squares, both sides' moves in it, and who may take its corner.
    Quadrants,
}

impl Count {
    pub(super) fn lookups(self) -> usize {
        if self == Self::Quadrants { QUADRANTS.len() } else { 1 }
    }

    pub(super) fn rows(self) -> usize {
        match self {
            Self::Empties => 65,
            Self::Mobility => (MAX_MOVES + 1).pow(2),
            Self::Quadrants => 17 * QUADRANT_STATES.pow(2),
        }
    }

    /// Writes the rows of its lookups, given both sides' legal moves.
    #[inline(always)]
    pub(super) fn read(
        self,
        position: Position,
        [own, other]: [SquareSet; 2],
        first_row: usize,
        rows: &mut [u32],
    ) {
        let row = |number: usize| (first_row + number) as u32;
        match self {
            Self::Empties => rows[0] = row(position.empties()),
            Self::Mobility => {
                rows[0] =
                    row(own.len().min(MAX_MOVES) * (MAX_MOVES + 1) + other.len().min(MAX_MOVES));
            }
            Self::Quadrants => {
                for (found, quadrant) in rows[..4].iter_mut().zip(QUADRANTS.map(SquareSet)) {
                    let state = |moves: SquareSet| {
                        let has_corner = !(moves & quadrant & SquareSet::CORNERS).is_empty();
                        2 * (moves & quadrant).len().min(MAX_QUADRANT_MOVES)
                            + usize::from(has_corner)
                    };
                    let empties = (position.empty_squares() & quadrant).len();
                    *found =
                        row((empties * QUADRANT_STATES + state(own)) * QUADRANT_STATES
                            + state(other));
                }
            }
        }
    }
}
