//! What a search has proven, as opposed to what it estimates.

use std::ops::Neg;

use crate::margin_to_value;

/// What the search has proven about the final margin under perfect play.
///
/// This is MCTS-Solver (Winands et al. 2008) with score bounds (Cazenave and Saffidine 2010).
/// A range says more than "won": a proven win by two leaves the search for a larger one open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    lower: i8,
    upper: i8,
}

impl Bounds {
    /// Nothing is proven.
    pub const UNKNOWN: Self = Self { lower: -64, upper: 64 };

    /// The margin, which lies from −64 to 64, is known.
    #[inline]
    pub fn exactly(margin: i32) -> Self {
        Self::between(margin, margin)
    }

    /// The margin lies from `lower` to `upper`, which are in this order and from −64 to 64.
    #[inline]
    pub fn between(lower: i32, upper: i32) -> Self {
        Self { lower: lower as i8, upper: upper as i8 }
    }

    /// The margin is at least this. Above zero, the game is a proven win.
    #[inline]
    pub fn lower(self) -> i32 {
        self.lower.into()
    }

    /// The margin is at most this. Below zero, the game is a proven loss.
    #[inline]
    pub fn upper(self) -> i32 {
        self.upper.into()
    }

    /// The margin, if it is known.
    #[inline]
    pub fn exact(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower.into())
    }

    /// The bounds of a choice between two moves.
    #[inline]
    #[must_use]
    pub fn best_of(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The nearest value that does not contradict the proof.
    #[inline]
    pub fn clamp(self, value: f32) -> f32 {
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
