//! What nets, searches and the solver have in common, so that none needs another.
//!
//! An [`Evaluator`] gives a position a policy and a value. A value is a final margin on the scale
//! of [`margin_to_value`], [`Bounds`] are what is proven of that, and a [`Limit`] ends a search.

mod bounds;
mod evaluator;
mod softmax;
mod value;

pub use bounds::Bounds;
pub use evaluator::{Evaluation, Evaluator};
pub use softmax::softmax;
pub use value::{MARGIN_SCALE, ValueTarget, estimate_to_value, margin_to_value, value_to_margin};

/// When a search stops, unless a proof comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// After this many descents from the root.
    Simulations(u32),
    /// After this much time.
    Time(std::time::Duration),
}
