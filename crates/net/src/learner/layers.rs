//! The layers' optimisers: AdamW (Loshchilov and Hutter, "Decoupled Weight Decay Regularization",
//! algorithm 2), and SGD with momentum.
//!
//! burn's own take a whole tensor through many passes on one thread. These make one pass, in pieces
//! that threads share, and are tested against burn's.

use flipside_inference::weights::{Layer, Weights};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gradient::Gradient;
use crate::{InvalidNet, Method, OptimizerConfig};

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
const EPSILON: f32 = 1e-8;
/// The moments of a unit that never fires would fade into the subnormal floats, which are slow.
const NEGLIGIBLE: f32 = 1e-30;
const PIECE: usize = 8192;

pub(super) struct LayerOptimizer {
    config: OptimizerConfig,
    /// For each layer's weights and then its biases, from the first step on.
    pub(super) moments: Vec<Moments>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Moments {
    steps: u32,
    /// Under SGD, the velocity.
    pub(super) first: Vec<f32>,
    second: Vec<f32>,
}

/// Some neighbouring weights of one array.
struct Piece<'a> {
    array: usize,
    start: usize,
    steps: u32,
    weights: &'a mut [f32],
    first: &'a mut [f32],
    second: &'a mut [f32],
}

impl LayerOptimizer {
    pub(super) fn new(config: &OptimizerConfig) -> Self {
        Self { config: config.clone(), moments: Vec::new() }
    }

    pub(super) fn restore(
        &mut self,
        weights: &Weights,
        moments: &[Moments],
    ) -> Result<(), InvalidNet> {
        let lengths = moments.iter().map(|moments| [moments.first.len(), moments.second.len()]);
        if !moments.is_empty()
            && !lengths.eq(weights.layers.iter().flat_map(Layer::arrays).map(|all| [all.len(); 2]))
        {
            return Err(InvalidNet::Shapes);
        }
        self.moments = moments.to_vec();
        Ok(())
    }

    /// `arrays` are each layer's weights and biases.
    pub(super) fn step(&mut self, arrays: Vec<&mut [f32]>, shards: &[Gradient], rate_factor: f32) {
        if self.moments.is_empty() {
            let zeros =
                |count| Moments { steps: 0, first: vec![0.0; count], second: vec![0.0; count] };
            self.moments = arrays.iter().map(|array| zeros(array.len())).collect();
        }
        let mut pieces = Vec::new();
        for (array, (weights, moments)) in arrays.into_iter().zip(&mut self.moments).enumerate() {
            moments.steps = moments.steps.saturating_add(1);
            let steps = moments.steps;
            let moments = moments.first.chunks_mut(PIECE).zip(moments.second.chunks_mut(PIECE));
            let parts = (0..).step_by(PIECE).zip(weights.chunks_mut(PIECE)).zip(moments);
            pieces.extend(parts.map(|((start, weights), (first, second))| Piece {
                array,
                start,
                steps,
                weights,
                first,
                second,
            }));
        }
        let OptimizerConfig { method, momentum, rate, weight_decay, .. } = self.config;
        pieces.into_par_iter().with_max_len(1).for_each(|piece| {
            let gradients = piece.gradients(shards);
            match method {
                Method::AdamW => piece.adamw(gradients, rate * rate_factor, weight_decay),
                Method::Sgd => piece.sgd(gradients, rate * rate_factor, weight_decay, momentum),
            }
        });
    }
}

impl Piece<'_> {
    fn gradients(&self, shards: &[Gradient]) -> Vec<f32> {
        // In the shards' order, so that the rounding does not depend on the threads.
        let mut gradients = vec![0.0; self.weights.len()];
        for shard in shards {
            let parts = &shard.layers[self.array][self.start..];
            gradients.iter_mut().zip(parts).for_each(|(total, part)| *total += part);
        }
        gradients
    }

    fn sgd(self, gradients: Vec<f32>, rate: f32, weight_decay: f32, momentum: f32) {
        for ((weight, gradient), velocity) in self.weights.iter_mut().zip(gradients).zip(self.first)
        {
            *velocity = momentum * *velocity + gradient + weight_decay * *weight + NEGLIGIBLE;
            *weight -= rate * *velocity;
        }
    }

    fn adamw(self, gradients: Vec<f32>, rate: f32, weight_decay: f32) {
        let unbias = |beta: f32| (1.0 - beta.powi(self.steps.min(1 << 20) as i32)).recip();
        let (stride, unbias_second) = (rate * unbias(BETA_1), unbias(BETA_2));
        let kept = 1.0 - rate * weight_decay;
        let moments = self.first.iter_mut().zip(self.second);
        for ((weight, gradient), (first, second)) in
            self.weights.iter_mut().zip(gradients).zip(moments)
        {
            *first = BETA_1 * *first + (1.0 - BETA_1) * gradient + NEGLIGIBLE;
            *second = BETA_2 * *second + (1.0 - BETA_2) * gradient * gradient + NEGLIGIBLE;
            *weight =
                kept * *weight - stride * *first / ((*second * unbias_second).sqrt() + EPSILON);
        }
    }
}

#[cfg(test)]
mod tests {
    use burn::optim::decay::WeightDecayConfig;
    use burn::optim::momentum::MomentumConfig;
    use burn::optim::{AdamWConfig, Optimizer, SgdConfig};

    use super::*;
    use crate::Device;

    #[test]
    fn its_steps_are_those_of_burns_adamw() {
        let burns = AdamWConfig::new().with_beta_2(BETA_2).with_epsilon(EPSILON);
        steps_as(Method::AdamW, burns.with_weight_decay(0.5).build());
    }

    #[test]
    fn its_steps_are_those_of_burns_sgd() {
        let momentum = MomentumConfig::new().with_momentum(0.8).with_dampening(0.0);
        let burns = SgdConfig::new().with_momentum(Some(momentum));
        steps_as(Method::Sgd, burns.with_weight_decay(Some(WeightDecayConfig::new(0.5))).build());
    }

    fn steps_as(method: Method, burns: impl Optimizer) {
        let config = OptimizerConfig {
            method,
            momentum: 0.8,
            rate: 0.01,
            weight_decay: 0.5,
            ..<_>::default()
        };
        let (device, mut ours) = (Device::default(), LayerOptimizer::new(&config));
        let wave = |pace: f32| (0..2 * PIECE + 5).map(|at| (at as f32 * pace).sin()).collect();
        let mut weights: Vec<f32> = wave(0.3);
        let (mut expected, mut state) = (device.matrix(weights.clone(), 1), None);
        for step in 1..20 {
            let parts: [Vec<f32>; 2] = [wave(step as f32), wave(0.7)];
            let total = device.matrix(parts[0].clone(), 1) + device.matrix(parts[1].clone(), 1);
            (expected, state) = burns.step(0.005, expected, total, state);
            let shards = parts.map(|part| Gradient { layers: vec![part], ..<_>::default() });
            ours.step(vec![&mut weights], &shards, 0.5);
        }
        let gaps = weights.iter().zip(device.numbers(expected)).map(|(a, b)| (a - b).abs());
        assert!(gaps.fold(0.0, f32::max) < 1e-5);
    }
}
