//! How good a position is, on both scales.

use std::fmt;
use std::ops::Neg;

use flipside_book::{Book, BookMove};
use flipside_evaluator::{Bounds, ValueTarget, estimate_to_value, margin_to_value};
use flipside_player::Finding;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// One side's prospects. As text it is a lead in discs: `+6` if exact, and `+5.8` if estimated.
/// An evaluator of outcomes estimates no lead, and its text is the share of the points: `63%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// On the net's scale, from −1 to 1.
    pub value: f32,
    /// The final lead in discs that the value stands for, if [it stands for one](Self::discs).
    pub margin: f32,
    /// Whether this is the proven result of perfect play.
    pub exact: bool,
    value_target: ValueTarget,
}

impl Score {
    /// The margin, unless it is an estimate by an evaluator of outcomes.
    pub fn discs(self) -> Option<f32> {
        (self.exact || self.value_target == ValueTarget::Margin).then_some(self.margin)
    }

    /// The same score, from an evaluator with this target.
    pub(crate) fn under(self, value_target: ValueTarget) -> Self {
        let value = if self.exact { value_target.value(self.margin as i32) } else { self.value };
        Self { value, value_target, ..self }
    }
    pub(crate) fn exactly(margin: i32) -> Self {
        Self {
            value: margin_to_value(margin),
            margin: margin as f32,
            exact: true,
            value_target: ValueTarget::Margin,
        }
    }

    pub(crate) fn of(finding: Finding) -> Self {
        Self::searched(finding.margin, finding.bounds)
    }

    pub(crate) fn in_book(known: &BookMove, book: &Book) -> Self {
        Self::searched(known.margin, Bounds::UNKNOWN).under(book.source().value_target)
    }

    /// A search's margin, which is exact if it has been proven.
    pub(crate) fn searched(margin: f32, bounds: Bounds) -> Self {
        // Adding zero keeps an even game at +0.
        let margin = margin + 0.0;
        let estimate = Self {
            value: estimate_to_value(margin),
            margin,
            exact: false,
            value_target: ValueTarget::Margin,
        };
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

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Score", 3)?;
        fields.serialize_field("value", &self.value)?;
        fields.serialize_field("margin", &self.discs())?;
        fields.serialize_field("exact", &self.exact)?;
        fields.end()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.discs().is_none() {
            return f.pad(&format!("{:.0}%", 50.0 * (1.0 + self.value)));
        }
        // Adding zero turns a rounded −0.0 into +0.0.
        let rounded = (self.margin * 10.0).round() / 10.0 + 0.0;
        f.pad(&format!("{rounded:+.decimals$}", decimals = usize::from(!self.exact)))
    }
}
