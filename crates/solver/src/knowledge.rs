//! What the tables remember of a position.

use flipside_rules::{Position, Square};

/// Bounds on a position's margin, and the move that proved the lower one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knowledge {
    pub(crate) lower: i8,
    pub(crate) upper: i8,
    pub(crate) best: Option<Square>,
}

impl Knowledge {
    pub(crate) const NONE: Self = Self { lower: -64, upper: 64, best: None };

    /// The answer to a probe, if the bounds give it.
    #[inline(always)]
    pub(crate) fn settles(self, gamma: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        if lower > gamma { Some(lower) } else { (upper < gamma).then_some(upper) }
    }

    /// Adds the answer to a probe, and the last move that it tried.
    #[inline(always)]
    pub(crate) fn with(self, gamma: i32, found: i32, last: Option<Square>) -> Self {
        if found > gamma {
            Self { lower: found as i8, best: last, ..self }
        } else {
            Self { upper: found as i8, ..self }
        }
    }

    /// All that either knows.
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        let higher = if other.lower > self.lower { other } else { self };
        Self { upper: self.upper.min(other.upper), ..higher }
    }
}

/// A number whose high bits depend on every square.
#[inline(always)]
pub(crate) fn hash(position: Position) -> u64 {
    let mixed = position.mover().0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    (mixed ^ position.opponent().0).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The position's place among so many.
#[inline(always)]
pub(crate) fn place(position: Position, places: usize) -> usize {
    ((u128::from(hash(position)) * places as u128) >> 64) as usize
}

#[inline(always)]
pub(crate) fn discs(position: Position) -> [u64; 2] {
    [position.mover().0, position.opponent().0]
}
