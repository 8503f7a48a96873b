//! How good a position is, on both scales.

use std::fmt;
use std::ops::Neg;

use flipside_evaluator::{Bounds, estimate_to_value, margin_to_value};
use flipside_player::Finding;
use serde::Serialize;

/// One side's prospects. As text it is a lead in discs: `+6` if exact, and `+5.8` if estimated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// On the net's scale, from −1 to 1.
    pub value: f32,
    /// The final lead in discs that the value stands for.
    pub margin: f32,
    /// Whether this is the proven result of perfect play.
    pub exact: bool,
}

impl Score {
    pub(crate) fn exactly(margin: i32) -> Self {
        Self { value: margin_to_value(margin), margin: margin as f32, exact: true }
    }

    pub(crate) fn of(finding: Finding) -> Self {
        Self::searched(finding.margin, finding.bounds)
    }

    /// A search's margin, which is exact if it has been proven.
    pub(crate) fn searched(margin: f32, bounds: Bounds) -> Self {
        // Adding zero keeps an even game at +0.
        let margin = margin + 0.0;
        let estimate = Self { value: estimate_to_value(margin), margin, exact: false };
        bounds.exact().map_or(estimate, Self::exactly)
    }
}

impl Neg for Score {
    type Output = Self;

    /// The other side's prospects.
    fn neg(self) -> Self {
        // Subtracting keeps a draw at +0.
        Self { value: 0.0 - self.value, margin: 0.0 - self.margin, ..self }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns a rounded −0.0 into +0.0.
        let rounded = (self.margin * 10.0).round() / 10.0 + 0.0;
        f.pad(&format!("{rounded:+.decimals$}", decimals = usize::from(!self.exact)))
    }
}
