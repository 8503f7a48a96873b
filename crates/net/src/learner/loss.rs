//! How far the net's outputs are from their targets.

use burn::Tensor;

use super::{Losses, Sample};
use crate::Device;
use crate::device::numbers;
use crate::model::Outputs;

/// A batch's losses, and a tensor whose gradient is that of policy + `value_weight` · value.
pub(super) fn of(
    outputs: Outputs,
    samples: &[Sample],
    device: &Device,
    value_weight: f32,
) -> (Losses, Tensor<1>) {
    let targets = device.matrix(samples.iter().map(|sample| sample.value).collect(), 1).autodiff();
    let errors = outputs.values - targets;
    let value_loss = (errors.clone() * errors).mean();

    // Only about one square in eight is legal, and a masked softmax in burn would pay for all 64. So
    // the cross-entropy is differentiated here, and burn carries on from the logits.
    let logits = numbers(outputs.logits.clone());
    let (mut gradients, mut policy_loss) = (vec![[0.0; 64]; samples.len()], 0.0);
    let rows = logits.as_chunks().0.iter().zip(&mut gradients);
    for ((logits, gradient), sample) in rows.zip(samples) {
        policy_loss += cross_entropy(logits, sample, 1.0 / samples.len() as f32, gradient);
    }
    let policy_term =
        (outputs.logits * device.matrix(gradients.into_flattened(), 64).autodiff()).sum();

    let losses = Losses { policy: policy_loss, value: numbers(value_loss.clone())[0] };
    (losses, policy_term + value_loss * value_weight)
}

/// `weight` times the cross-entropy over the legal moves. Its gradient at a logit is that move's
/// probability less its target.
fn cross_entropy(
    logits: &[f32; 64],
    sample: &Sample,
    weight: f32,
    gradient: &mut [f32; 64],
) -> f32 {
    let moves = sample.position.legal_moves();
    let legal = || moves.map(|square| square.index());
    let highest = legal().map(|square| logits[square]).fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for square in legal() {
        gradient[square] = (logits[square] - highest).exp();
        total += gradient[square];
    }
    let (log_total, mut loss) = (highest + total.ln(), 0.0);
    for square in legal() {
        loss += sample.policy[square] * (log_total - logits[square]);
        gradient[square] = weight * (gradient[square] / total - sample.policy[square]);
    }
    weight * loss
}
