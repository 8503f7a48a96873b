//! The scale that evaluations and finished games share.

use std::sync::LazyLock;

/// A value is tanh(margin / this), so margins well beyond this many discs count almost alike.
pub const MARGIN_SCALE: f32 = 20.0;

static VALUES: LazyLock<[f32; 129]> =
    LazyLock::new(|| std::array::from_fn(|index| ((index as f32 - 64.0) / MARGIN_SCALE).tanh()));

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
