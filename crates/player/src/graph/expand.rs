//! Storing the evaluator's opinion of a leaf in its node and its edges.

use flipside_evaluator::{Evaluation, value_to_margin};
use flipside_rules::Square;

use super::node::{Edge, Node, WHOLE_PRIOR};
use super::select::MAX_EDGES;

/// A net that is trained to name the best move is too sure of itself to say where looking pays.
pub(super) const PRIOR_TEMPERATURE: f32 = 3.3;
/// An evaluator that looks ahead is believed in this share of the gaps between moves. The rest is
/// put down to its errors.
const GAP_SHARE: f32 = 0.8;
/// No two margins are further apart.
const MAX_GAP: f32 = 128.0;

pub(super) struct Expansion {
    logits_per_disc: Option<f32>,
    priors: [f32; MAX_EDGES],
}

impl Expansion {
    pub(super) fn new(logits_per_disc: Option<f32>) -> Self {
        Self { logits_per_disc, priors: [0.0; MAX_EDGES] }
    }

    #[inline]
    pub(super) fn store(&mut self, evaluation: &Evaluation, node: &Node, edges: &[Edge]) {
        let (squares, estimate) = (node.squares.get(), value_to_margin(evaluation.bounded_value()));
        let priors = evaluation.priors(squares, PRIOR_TEMPERATURE, &mut self.priors);
        for (edge, prior) in edges.iter().zip(priors) {
            edge.prior.set(((prior * WHOLE_PRIOR) as u16).max(1));
        }
        if let Some(logits_per_disc) = self.logits_per_disc {
            let logit = |square: Square| evaluation.logits[square.index()];
            let top = squares.map(logit).fold(f32::MIN, f32::max);
            let discs_per_logit = GAP_SHARE / logits_per_disc;
            for (edge, square) in edges.iter().zip(squares) {
                // `min` also replaces a gap that is not a number.
                let gap = (discs_per_logit * (top - logit(square))).abs().min(MAX_GAP);
                edge.margin.set(estimate - gap);
            }
        }
        node.estimate.set(estimate);
        node.margin.set(estimate);
        node.visits.set(1);
    }
}
