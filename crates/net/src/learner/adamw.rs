//! AdamW for the layers: Loshchilov and Hutter, "Decoupled Weight Decay Regularization", algorithm 2.
//!
//! burn's own takes a whole tensor through a dozen passes on one thread. This one makes one pass, in
//! pieces that threads share, and is tested against burn's.

use flipside_inference::weights::{Layer, Weights};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gradient::Gradient;
use crate::{InvalidNet, OptimizerConfig};

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
const EPSILON: f32 = 1e-8;
/// The moments of a unit that never fires would fade into the subnormal floats, which are slow.
const NEGLIGIBLE: f32 = 1e-30;
const PIECE: usize = 8192;

pub(super) struct AdamW {
    rate: f32,
    weight_decay: f32,
    /// For each layer's weights and then its biases, from the first step on.
    pub(super) moments: Vec<Moments>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Moments {
    steps: u32,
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

impl AdamW {
    pub(super) fn new(config: &OptimizerConfig) -> Self {
        Self { rate: config.rate, weight_decay: config.weight_decay, moments: Vec::new() }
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
        let (rate, decay) = (self.rate * rate_factor, self.weight_decay);
        pieces.into_par_iter().with_max_len(1).for_each(|piece| piece.step(shards, rate, decay));
    }
}

impl Piece<'_> {
    fn step(self, shards: &[Gradient], rate: f32, weight_decay: f32) {
        // In the shards' order, so that the rounding does not depend on the threads.
        let mut gradients = vec![0.0; self.weights.len()];
        for shard in shards {
            let parts = &shard.layers[self.array][self.start..];
            gradients.iter_mut().zip(parts).for_each(|(total, part)| *total += part);
        }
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
    use burn::optim::{AdamWConfig, Optimizer};

    use super::*;
    use crate::Device;

    #[test]
    fn its_steps_are_those_of_burns_adamw() {
        let config = OptimizerConfig { rate: 0.01, weight_decay: 0.5, ..<_>::default() };
        let (device, mut ours) = (Device::default(), AdamW::new(&config));
        let burns = AdamWConfig::new().with_beta_2(BETA_2).with_epsilon(EPSILON);
        let burns = burns.with_weight_decay(config.weight_decay).build();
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
