//! How far the net's outputs are from their targets.

use burn::Tensor;
use burn::tensor::activation::log_softmax;

use super::Sample;
use crate::inputs::Inputs;
use crate::model::{Outputs, matrix};

/// Added to an illegal move's logit. It leaves no probability, yet 0 times it is still 0.
const ILLEGAL: f32 = -1e4;

/// The mean cross-entropy of the policy over legal moves, and the mean squared error of the value.
pub(super) fn of(outputs: Outputs, samples: &[Sample], batch: &[Inputs]) -> (Tensor<1>, Tensor<1>) {
    let mut masks = vec![ILLEGAL; batch.len() * 64];
    for (mask, inputs) in masks.chunks_exact_mut(64).zip(batch) {
        inputs.planes[0].for_each(|square| mask[square.index()] = 0.0);
    }
    let policies: Vec<[f32; 64]> = samples.iter().map(|sample| sample.policy).collect();
    let values = samples.iter().map(|sample| sample.value).collect();

    let log_priors = log_softmax(outputs.logits + matrix(masks, 64).autodiff(), 1);
    let log_likelihood = (log_priors * matrix(policies.into_flattened(), 64).autodiff()).sum();
    let errors = outputs.values - matrix(values, 1).autodiff();
    (log_likelihood / -(samples.len() as f32), (errors.clone() * errors).mean())
}
