//! A policy and a value from a value net alone, by looking one ply ahead.
//!
//! A move's logit follows from the value of the position that it leads to. The position's own value
//! leans on the best of those, so every leaf of a search has already seen one move further.

use flipside_evaluator::{Evaluation, MARGIN_SCALE};
use flipside_rules::{Position, SquareSet};

use crate::kernel::tanh;
use crate::patterns::inputs::Inputs;

/// A lead is the net's output before tanh: the mover's expected margin over [`MARGIN_SCALE`].
pub(super) const LOGITS_PER_LEAD: f32 = 13.0;
/// See [`Evaluator::logits_per_disc`](flipside_evaluator::Evaluator::logits_per_disc).
pub const LOGITS_PER_DISC: f32 = LOGITS_PER_LEAD / MARGIN_SCALE;
/// The share of a position's value that is the net's opinion of the position itself.
pub(super) const OWN_SHARE: f32 = 0.125;

/// Some positions, and all that are one move on from them.
#[derive(Default)]
pub struct OnePlySearch {
    /// What the net must judge: each position, and then its children.
    positions: Vec<Position>,
    pub(crate) inputs: Vec<Inputs>,
    /// For each of those, how the net's lead becomes that of the first position's mover.
    links: Vec<Link>,
}

/// That lead is `factor` · the net's + `exact`.
#[derive(Clone, Copy)]
struct Link {
    factor: f32,
    exact: f32,
}

impl OnePlySearch {
    /// Gives the positions whose leads [`back_up`](Self::back_up) needs.
    pub fn expand(&mut self, parents: &[Position]) -> &[Position] {
        self.expand_and(parents, |_| {});
        &self.positions
    }

    /// Tells `foresee` of each position's inputs as soon as they are known.
    #[inline(always)]
    pub(crate) fn expand_and(&mut self, parents: &[Position], foresee: impl Fn(&Inputs)) {
        self.positions.clear();
        self.inputs.clear();
        self.links.clear();
        for &parent in parents {
            let moves = self.push(parent, 1.0, &foresee);
            for square in moves {
                let child = parent.play(square);
                if self.push(child, -1.0, &foresee).is_empty() {
                    self.replace_by_pass(child);
                }
            }
        }
    }

    /// Returns the position's legal moves.
    #[inline(always)]
    fn push(&mut self, position: Position, factor: f32, foresee: &impl Fn(&Inputs)) -> SquareSet {
        let inputs = Inputs::of(position);
        let moves = inputs.legal_moves();
        self.positions.push(position);
        self.inputs.push(inputs);
        foresee(&self.inputs[self.inputs.len() - 1]);
        self.links.push(Link { factor, exact: 0.0 });
        moves
    }

    /// The net knows only positions with a move, and a finished game needs no opinion.
    #[cold]
    fn replace_by_pass(&mut self, child: Position) {
        let last = self.positions.len() - 1;
        (self.positions[last], self.inputs[last]) = (child.pass(), Inputs::of(child.pass()));
        self.links[last] = if child.is_over() {
            Link { factor: 0.0, exact: -child.margin() as f32 / MARGIN_SCALE }
        } else {
            Link { factor: 1.0, exact: 0.0 }
        };
    }

    /// Writes the parents' evaluations.
    #[inline(always)]
    pub fn back_up(&self, leads: &[f32], evaluations: &mut [Evaluation]) {
        let mut at = 0;
        for evaluation in evaluations {
            let Some(inputs) = self.inputs.get(at) else { return };
            let (own, mut best) = (leads[at], f32::MIN);
            evaluation.logits = [0.0; 64];
            for square in inputs.legal_moves() {
                at += 1;
                let lead = self.links[at].factor * leads[at] + self.links[at].exact;
                evaluation.logits[square.index()] = LOGITS_PER_LEAD * lead;
                best = best.max(lead);
            }
            let best = if inputs.legal_moves().is_empty() { own } else { best };
            evaluation.value = tanh(best + OWN_SHARE * (own - best));
            at += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patterns::inputs::varied_positions;

    /// An opinion that tells positions apart, and is not the negative of that after a pass.
    fn opinion(position: Position) -> f32 {
        position.legal_moves().len() as f32 / 20.0 - position.mover().len() as f32 / 99.0
    }

    #[test]
    fn it_is_a_minimax_of_one_ply_through_passes_and_endings() {
        let (mut passes, mut endings) = (0, 0);
        let mut after = |child: Position| match child {
            _ if child.is_over() => {
                endings += 1;
                -child.margin() as f32 / 20.0
            }
            _ if child.must_pass() => {
                passes += 1;
                opinion(child.pass())
            }
            _ => -opinion(child),
        };
        let parents: Vec<_> =
            varied_positions(30).filter(|at| !at.legal_moves().is_empty()).collect();
        let (mut ply, mut found) =
            (OnePlySearch::default(), vec![Evaluation::flat(0.0); parents.len()]);
        let leads: Vec<f32> = ply.expand(&parents).iter().copied().map(opinion).collect();
        ply.back_up(&leads, &mut found);
        for (&parent, found) in parents.iter().zip(found) {
            let mut best = f32::MIN;
            for square in parent.legal_moves() {
                let lead = after(parent.play(square));
                assert_eq!(found.logits[square.index()], LOGITS_PER_LEAD * lead);
                best = best.max(lead);
            }
            let expected = (OWN_SHARE * opinion(parent) + (1.0 - OWN_SHARE) * best).tanh();
            assert!((found.value - expected).abs() < 1e-3);
        }
        assert!(passes > 5 && endings > 5, "{passes} {endings}");
    }
}
