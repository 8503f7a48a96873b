//! Learning the lookahead net's policy: softmax regression, with a sparse AdaGrad.
//!
//! A move's logit is a plain sum of weights, so each weight's gradient is that of the logit.

use flipside_inference::bytes::EMBEDDING_LIMIT;
use flipside_inference::lookahead::policy::{LOGIT_SCALE, MoveTerms, plausible};
use flipside_rules::SquareSet;
use rayon::prelude::*;

use super::Sample;
use super::gradient::Gradient;
use super::loss::cross_entropy;

/// The policy learns from one sample in so many. It has far less to learn than the value.
pub(super) const SAMPLE_STRIDE: usize = 4;
/// Threads share a step in one piece for so many shards. Each piece reads all gradients.
const SHARDS_PER_PIECE: usize = 4;
/// Added to each sum of squared gradients.
const EPSILON: f32 = 1.0;

/// Returns the sample's cross-entropy, and adds each weight's index and gradient to `gradients`.
///
/// A search hardly visits a move that was not judged, so its target says nothing against it. Such a
/// move is left out. Otherwise the policy would learn to confirm itself.
pub(super) fn differentiate(
    terms: &MoveTerms,
    weights: &[f32],
    sample: &Sample,
    gradients: &mut Vec<(u32, f32)>,
) -> f32 {
    let (mut listed, mut logits, mut slopes) = (Vec::with_capacity(256), [0.0; 64], [0.0; 64]);
    terms.list(sample.position, &mut listed);
    for &(square, index) in &listed {
        logits[square.index()] += LOGIT_SCALE * weights[index as usize];
    }
    let legal = sample.position.legal_moves();
    let visited: SquareSet = legal.filter(|square| sample.policy[square.index()] > 0.0).collect();
    let moves = plausible(sample.position, legal, &logits).0 | visited;
    let loss = cross_entropy(&logits, moves, &sample.policy, 1.0, &mut slopes);
    let listed = listed.into_iter().filter(|&(square, _)| moves.contains(square));
    gradients.extend(listed.map(|(square, index)| (index, slopes[square.index()])));
    loss
}

/// Takes the gradients in the samples' order. Threads share the weights, and so change nothing.
pub(super) fn step(
    weights: &mut [f32],
    squared_gradients: &mut [f32],
    shards: &[Gradient],
    rate: f32,
) {
    let size = weights.len().div_ceil(shards.len().div_ceil(SHARDS_PER_PIECE)).max(1);
    let pieces = weights.par_chunks_mut(size).zip(squared_gradients.par_chunks_mut(size));
    pieces.enumerate().for_each(|(piece, (weights, sums))| {
        for &(index, gradient) in shards.iter().flat_map(|shard| &shard.move_logits) {
            let at = (index as usize).wrapping_sub(piece * size);
            let Some(weight) = weights.get_mut(at) else { continue };
            sums[at] += gradient * gradient;
            let change = rate / LOGIT_SCALE * gradient / (sums[at] + EPSILON).sqrt();
            *weight = (*weight - change).clamp(-EMBEDDING_LIMIT, EMBEDDING_LIMIT);
        }
    });
}

#[cfg(test)]
mod tests {
    use flipside_inference::positions::varied_positions;
    use flipside_inference::weights::Weights;

    use super::*;
    use crate::{Architecture, LookupConfig, NetConfig};

    #[test]
    fn the_gradients_are_the_slopes_of_the_loss_and_leave_out_hopeless_moves() {
        let mut config = NetConfig::default();
        (config.architecture, config.lookups, config.policy) =
            (Architecture::Lookahead, LookupConfig::of_presets(), true);
        let (terms, mut weights) = (
            MoveTerms::of(&Weights::random(&config, 1)).unwrap(),
            Weights::random(&config, 1).move_logits,
        );
        weights.iter_mut().zip(0..).for_each(|(weight, at)| *weight = 0.05 * (at as f32).sin());
        let (position, mut listed) = (varied_positions(1).nth(30).unwrap(), Vec::new());
        let moves: Vec<_> = position.legal_moves().collect();
        let sample =
            Sample::new(position, std::array::from_fn(|at| f32::from(at == moves[0].index())), 0.0);
        terms.list(position, &mut listed);
        let of_move = |at: usize| {
            Vec::from_iter(listed.iter().filter(|term| term.0 == moves[at]).map(|term| term.1))
        };
        of_move(1).into_iter().for_each(|index| weights[index as usize] = -1.0);

        let mut gradients = Vec::new();
        differentiate(&terms, &weights, &sample, &mut gradients);
        assert_eq!(gradients.len(), listed.len() - of_move(1).len());
        for &(_, index) in &listed {
            let mut loss_at = |change: f32| {
                weights[index as usize] += change;
                let loss = differentiate(&terms, &weights, &sample, &mut Vec::new());
                weights[index as usize] -= change;
                loss
            };
            let slope = (loss_at(0.01) - loss_at(-0.01)) / 0.02;
            let found: f32 = gradients.iter().filter(|it| it.0 == index).map(|it| it.1).sum();
            assert!((LOGIT_SCALE * found - slope).abs() < 2e-3, "{found} against {slope}");
        }
    }
}
