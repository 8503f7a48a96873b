//! The gradient of one shard of a batch, by backpropagation. It only reads the weights, so any number
//! of shards can be worked on at once.

use std::ops::Range;

use burn::Tensor;
use flipside_inference::lookahead::policy::MoveTerms;
use flipside_inference::weights::Weights;
use flipside_rules::Position;

use super::policy::{self, SAMPLE_STRIDE};
use super::{Losses, Sample, loss};
use crate::Device;
use crate::model::{self, LayerTensors};

/// A larger shard goes through the CPU in several passes. That bounds their memory, and the wait for
/// a stop to about a second.
const MAX_MULTIPLY_ADDS_PER_PASS: usize = 1_000_000_000;

/// The most samples that go through the net at once.
pub(super) fn largest_pass(weights: &Weights, device: &Device) -> usize {
    let most = MAX_MULTIPLY_ADDS_PER_PASS / weights.config.multiply_adds();
    if device.is_cpu() { most.max(1) } else { usize::MAX }
}

/// A shard's part of the batch's mean loss, and of its gradient.
#[derive(Default)]
pub(super) struct Gradient {
    pub(super) losses: Losses,
    /// For each layer's weights, and then its biases.
    pub(super) layers: Vec<Vec<f32>>,
    /// At the first layer's inputs, a row a sample. Only a net with embeddings has it.
    pub(super) inputs: Vec<f32>,
    /// The rows of the embeddings that those inputs came from.
    pub(super) rows: Vec<u32>,
    /// The index and the gradient of each move logit that was looked up, sample by sample.
    pub(super) move_logits: Vec<(u32, f32)>,
}

/// What the shards of a batch have in common.
pub(super) struct Backpropagation<'a> {
    pub(super) weights: &'a Weights,
    pub(super) device: &'a Device,
    pub(super) move_terms: Option<&'a MoveTerms>,
    pub(super) value_weight: f32,
    pub(super) batch_size: usize,
}

impl Backpropagation<'_> {
    /// `None` if it was stopped.
    pub(super) fn shard(
        &self,
        shard: Range<usize>,
        sample: impl Fn(usize) -> Sample,
        stop: impl Fn() -> bool,
    ) -> Option<Gradient> {
        let pass_size = largest_pass(self.weights, self.device);
        let (layers, mut total) = (model::upload(self.weights, self.device), Gradient::default());
        for first in shard.clone().step_by(pass_size) {
            if stop() {
                return None;
            }
            let samples: Vec<Sample> = (first..shard.end).take(pass_size).map(&sample).collect();
            total.add(self.pass(&layers, &samples));
            self.add_policy(first, &samples, &mut total);
        }
        Some(total)
    }

    /// A lookahead net's policy does not go through burn. `first` is the place of `samples` in the batch.
    fn add_policy(&self, first: usize, samples: &[Sample], total: &mut Gradient) {
        let Some(terms) = self.move_terms else { return };
        for (_, sample) in (first..).zip(samples).filter(|(at, _)| at % SAMPLE_STRIDE == 0) {
            let loss = policy::differentiate(
                terms,
                &self.weights.move_logits,
                sample,
                &mut total.move_logits,
            );
            total.losses.policy += loss / self.batch_size.div_ceil(SAMPLE_STRIDE) as f32;
        }
    }

    fn pass(&self, layers: &[LayerTensors], samples: &[Sample]) -> Gradient {
        let Self { weights, device, value_weight, batch_size, .. } = *self;
        let positions: Vec<Position> = samples.iter().map(|sample| sample.position).collect();
        let encoded = weights.encode(&positions);
        let (columns, has_rows) = (encoded.numbers.len() / samples.len(), !encoded.rows.is_empty());
        let inputs = device.matrix(encoded.numbers, columns).autodiff().set_require_grad(has_rows);
        let track = |tensor: Tensor<2>| tensor.autodiff().require_grad();
        let layers: Vec<_> = layers.iter().map(|layer| layer.clone().map(track)).collect();

        let outputs = model::forward(weights, inputs.clone(), &layers);
        let (losses, surrogate) =
            loss::losses_and_surrogate(outputs, samples, batch_size, value_weight, device);

        let mut gradients = surrogate.backward();
        let mut gradient = |tensor: &Tensor<2>| {
            let gradient = tensor.grad_remove(&mut gradients);
            device.numbers(gradient.expect("every tracked tensor affects the loss"))
        };
        Gradient {
            losses,
            inputs: if has_rows { gradient(&inputs) } else { Vec::new() },
            layers: layers.as_flattened().iter().map(gradient).collect(),
            rows: encoded.rows,
            move_logits: Vec::new(),
        }
    }
}

impl Gradient {
    fn add(&mut self, other: Self) {
        if self.layers.is_empty() {
            return *self = other;
        }
        self.losses = self.losses.plus(other.losses);
        for (ours, theirs) in self.layers.iter_mut().zip(other.layers) {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours += theirs);
        }
        self.inputs.extend(other.inputs);
        self.rows.extend(other.rows);
    }
}
