//! How far the net's outputs are from their targets: plainly, and then fast.

use burn::Tensor;
use flipside_rules::SquareSet;

use super::{Losses, Sample};
use crate::Device;
use crate::model::Outputs;

/// The loss: the policy's cross-entropy over the legal moves, plus `value_weight` times the value's
/// squared error. That is AlphaGo Zero's (Silver et al. 2017, eq. 1), with AdamW's weight decay in
/// place of its L2 term. Training uses `losses_and_surrogate`, which is tested against this.
#[cfg(test)]
fn loss(outputs: Outputs, samples: &[Sample], value_weight: f32, device: &Device) -> Tensor<1> {
    use burn::tensor::activation::log_softmax;

    let targets = |columns, row: fn(&Sample) -> Vec<f32>| {
        device.matrix(samples.iter().flat_map(row).collect(), columns).autodiff()
    };
    let (values, policies) =
        (targets(1, |it| vec![it.value]), targets(64, |it| it.policy.to_vec()));
    let is_illegal = targets(64, |it| {
        SquareSet::ALL
            .map(|square| f32::from(!it.position.legal_moves().contains(square)))
            .collect()
    });

    let squared_error = (outputs.values - values).square().mean();
    let Some(logits) = outputs.logits else { return squared_error * value_weight };
    let log_priors = log_softmax(logits - is_illegal * 1e9, 1);
    let cross_entropy = -(policies * log_priors).sum_dim(1).mean();
    cross_entropy + squared_error * value_weight
}

/// These samples' part of a batch's mean losses, and a surrogate with the gradient of the loss.
///
/// Only about one square in eight is legal, and a masked softmax in burn would pay for all 64. So the
/// losses are differentiated here, and burn carries on from Σ output · ∂loss/∂output.
pub(super) fn losses_and_surrogate(
    outputs: Outputs,
    samples: &[Sample],
    batch_size: usize,
    value_weight: f32,
    device: &Device,
) -> (Losses, Tensor<1>) {
    let (weight, mut losses) = (1.0 / batch_size as f32, Losses::default());
    let mut value_gradients = Vec::with_capacity(samples.len());
    for (sample, predicted) in samples.iter().zip(device.numbers(outputs.values.clone())) {
        let error = predicted - sample.value;
        losses.value += weight * error * error;
        value_gradients.push(2.0 * value_weight * weight * error);
    }
    let value_term = (outputs.values * device.matrix(value_gradients, 1).autodiff()).sum();
    let Some(logits) = outputs.logits else { return (losses, value_term) };

    let (predicted, mut logit_gradients) =
        (device.numbers(logits.clone()), vec![[0.0; 64]; samples.len()]);
    for ((sample, predicted), gradient) in
        samples.iter().zip(predicted.as_chunks().0).zip(&mut logit_gradients)
    {
        let legal = sample.position.legal_moves();
        losses.policy += cross_entropy(predicted, legal, &sample.policy, weight, gradient);
    }
    let policy_term =
        (logits * device.matrix(logit_gradients.into_flattened(), 64).autodiff()).sum();
    (losses, policy_term + value_term)
}

/// `weight` times the cross-entropy over some moves. Its gradient at a logit is that move's
/// probability less its target.
pub(super) fn cross_entropy(
    logits: &[f32; 64],
    moves: SquareSet,
    targets: &[f32; 64],
    weight: f32,
    gradient: &mut [f32; 64],
) -> f32 {
    let legal = || moves.map(|square| square.index());
    let highest = legal().map(|square| logits[square]).fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for square in legal() {
        gradient[square] = (logits[square] - highest).exp();
        total += gradient[square];
    }
    let (log_total, mut loss) = (highest + total.ln(), 0.0);
    for square in legal() {
        loss += targets[square] * (log_total - logits[square]);
        gradient[square] = weight * (gradient[square] / total - targets[square]);
    }
    weight * loss
}

#[cfg(test)]
mod tests {
    use flipside_inference::positions::varied_positions;

    use super::*;

    #[test]
    fn the_fast_form_has_the_value_and_the_gradient_of_the_plain_one() {
        let wave =
            |count: usize, pace: f32| Vec::from_iter((0..count).map(|at| (at as f32 * pace).sin()));
        let sample = |(position, value): (flipside_rules::Position, f32)| {
            let (legal, mut policy) = (position.legal_moves(), [0.0; 64]);
            let total = (legal.len() * (legal.len() + 1) / 2) as f32;
            legal
                .zip(1_u8..)
                .for_each(|(square, share)| policy[square.index()] = f32::from(share) / total);
            Sample::new(position, policy, value)
        };
        let (device, samples) =
            (Device::default(), Vec::from_iter(varied_positions(1).zip(wave(40, 0.7)).map(sample)));
        for has_policy in [true, false] {
            let tracked =
                |columns| device.matrix(wave(40 * columns, 1.3), columns).autodiff().require_grad();
            let (logits, values) = (tracked(64), tracked(1));
            let outputs =
                || Outputs { logits: has_policy.then(|| logits.clone()), values: values.clone() };
            let gradient = |loss: Tensor<1>| {
                let mut all = loss.backward();
                let each = [&logits, &values].map(|tensor| tensor.grad_remove(&mut all));
                Vec::from_iter(
                    each.into_iter().flatten().flat_map(|gradient| device.numbers(gradient)),
                )
            };
            let plain = loss(outputs(), &samples, 3.0, &device);
            let (expected, plain) = (device.numbers(plain.clone().unsqueeze())[0], gradient(plain));
            let (losses, surrogate) = losses_and_surrogate(outputs(), &samples, 40, 3.0, &device);
            let fast = gradient(surrogate);

            assert!((losses.policy + 3.0 * losses.value - expected).abs() < 1e-4);
            assert_eq!([plain.len(), fast.len()], [if has_policy { 40 * 65 } else { 40 }; 2]);
            assert!(plain.iter().zip(fast).all(|(plain, fast)| (plain - fast).abs() < 1e-6));
        }
    }
}
