//! The scale that evaluations and finished games share.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// A value is tanh(margin / this), so margins well beyond this many discs count almost alike.
pub const MARGIN_SCALE: f32 = 20.0;

static VALUES: LazyLock<[f32; 129]> =
    LazyLock::new(|| std::array::from_fn(|index| ((index as f32 - 64.0) / MARGIN_SCALE).tanh()));

/// What a net's value has learnt to predict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueTarget {
    /// The final lead in discs, as tanh(margin / 20).
    #[default]
    Margin,
    /// AlphaZero's z: 1 for a win, 0 for a draw and −1 for a loss.
    Outcome,
}

impl ValueTarget {
    /// What a game is worth that ends with this margin.
    #[inline]
    pub fn value(self, margin: i32) -> f32 {
        match self {
            Self::Margin => margin_to_value(margin),
            Self::Outcome => margin.signum() as f32,
        }
    }

    /// The margin that a proof records for such a game. As outcomes, all wins are the largest.
    #[inline]
    pub fn proven(self, margin: i32) -> i32 {
        match self {
            Self::Margin => margin,
            Self::Outcome => 64 * margin.signum(),
        }
    }
}

/// The value of a final margin: tanh(margin / 20).
///
/// A finished game is worth this and not ±1. Otherwise the search would prefer a certain win by two
/// discs to a near-certain win by forty, and a net could not learn by how much it leads.
#[inline]
pub fn margin_to_value(margin: i32) -> f32 {
    VALUES[(margin.clamp(-64, 64) + 64) as usize]
}

/// The margin in discs that a value stands for, from −64 to 64.
pub fn value_to_margin(value: f32) -> f32 {
    // The system's atanh differs between platforms in its last bit, and so would a search's moves.
    (libm::atanhf(value.clamp(-1.0, 1.0)) * MARGIN_SCALE).clamp(-64.0, 64.0)
}

/// As [`margin_to_value`], for a margin that is only estimated. It is the same on every platform.
pub fn estimate_to_value(margin: f32) -> f32 {
    libm::tanhf(margin / MARGIN_SCALE)
}
