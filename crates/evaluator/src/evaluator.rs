//! What the search needs from a net, or from anything in its place.

use flipside_rules::{Position, SquareSet};

use crate::ValueTarget;
use crate::softmax::softmax;

/// An opinion on one position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// A logit for each square, by index. The search ignores those of illegal moves.
    pub logits: [f32; 64],
    /// The mover's prospects, on the scale of [`margin_to_value`](crate::margin_to_value).
    pub value: f32,
}

impl Evaluation {
    /// A policy and a value.
    pub const fn new(logits: [f32; 64], value: f32) -> Self {
        Self { logits, value }
    }

    /// A value, with the same prior for every move.
    pub const fn flat(value: f32) -> Self {
        Self::new([0.0; 64], value)
    }

    /// The value as a search takes it: from −1 to 1, and 0 if it is not a number.
    #[inline]
    pub fn bounded_value(&self) -> f32 {
        if self.value.is_nan() { 0.0 } else { self.value.clamp(-1.0, 1.0) }
    }

    /// softmax(logit / `temperature`) over the `legal` squares, in their order. It is written to the
    /// start of `room`.
    #[inline]
    pub fn priors<'a>(
        &self,
        legal: SquareSet,
        temperature: f32,
        room: &'a mut [f32; 64],
    ) -> &'a [f32] {
        let (priors, inverse_temperature) = (&mut room[..legal.len()], temperature.recip());
        for (prior, square) in priors.iter_mut().zip(legal) {
            *prior = self.logits[square.index()] * inverse_temperature;
        }
        softmax(priors);
        priors
    }
}

/// Judges positions for a search.
pub trait Evaluator {
    /// Writes one evaluation for each position. The slices are equally long, and the mover has a
    /// legal move in every position that a search asks for.
    ///
    /// Self-play is reproducible only if an evaluation does not depend on the rest of the batch.
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]);

    /// Whether a position takes only a few microseconds. The solver asks such an evaluator which
    /// moves to try first, where any other would cost more time than it saves.
    fn is_cheap(&self) -> bool {
        false
    }

    /// For an evaluator whose logits are proportional to the margins that it expects after each
    /// move: what one disc adds to a logit. A search can then judge a move before it has tried it.
    fn logits_per_disc(&self) -> Option<f32> {
        None
    }

    /// What its values stand for. Nobody is shown discs that were worked out from outcomes.
    fn value_target(&self) -> ValueTarget {
        ValueTarget::Margin
    }

    /// Evaluates a batch of one.
    fn evaluate_one(&mut self, position: Position) -> Evaluation {
        let mut evaluation = Evaluation::flat(0.0);
        self.evaluate(&[position], std::slice::from_mut(&mut evaluation));
        evaluation
    }
}

impl<E: Evaluator + ?Sized> Evaluator for Box<E> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        (**self).evaluate(positions, evaluations);
    }

    fn is_cheap(&self) -> bool {
        (**self).is_cheap()
    }

    fn logits_per_disc(&self) -> Option<f32> {
        (**self).logits_per_disc()
    }

    fn value_target(&self) -> ValueTarget {
        (**self).value_target()
    }
}

impl<E: Evaluator + ?Sized> Evaluator for &mut E {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        (**self).evaluate(positions, evaluations);
    }

    fn is_cheap(&self) -> bool {
        (**self).is_cheap()
    }

    fn logits_per_disc(&self) -> Option<f32> {
        (**self).logits_per_disc()
    }

    fn value_target(&self) -> ValueTarget {
        (**self).value_target()
    }
}
