//! Proofs, kept apart from estimates.

use std::ops::Neg;

use crate::margin_to_value;

/// What the search has proven about the final margin under perfect play.
///
/// A range says more than "won": a proven win by two leaves the search for a larger one open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(crate) lower: i8,
    pub(crate) upper: i8,
}

impl Bounds {
    pub(crate) const UNKNOWN: Self = Self { lower: -64, upper: 64 };

    pub(crate) fn exactly(margin: i32) -> Self {
        Self { lower: margin as i8, upper: margin as i8 }
    }

    /// The margin is at least this. Above zero, the game is a proven win.
    pub fn lower(self) -> i32 {
        self.lower.into()
    }

    /// The margin is at most this. Below zero, the game is a proven loss.
    pub fn upper(self) -> i32 {
        self.upper.into()
    }

    /// The margin, if it is known.
    #[inline]
    pub fn exact(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower.into())
    }

    /// The bounds of a choice between two moves.
    pub(crate) fn best_of(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The nearest value that does not contradict the proof.
    #[inline]
    pub(crate) fn clamp(self, value: f32) -> f32 {
        if self == Self::UNKNOWN {
            return value;
        }
        value.clamp(margin_to_value(self.lower()), margin_to_value(self.upper()))
    }
}

impl Neg for Bounds {
    type Output = Self;

    /// The same proof as the other side sees it.
    #[inline]
    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}
