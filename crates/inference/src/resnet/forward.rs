//! A ResNet in plain loops, one position at a time. It is tested against burn's.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::Position;

use super::planes;
use crate::weights::{Layer, Weights};

/// One channel, by square.
type Plane = [f32; 64];

pub(crate) struct ResNetEvaluator {
    weights: Arc<Weights>,
}

impl ResNetEvaluator {
    pub(crate) fn new(weights: Arc<Weights>) -> Self {
        Self { weights }
    }

    fn forward(&self, position: Position) -> Evaluation {
        let [stem, blocks @ .., policy, value_planes, value_hidden, value_output] =
            &self.weights.layers[..]
        else {
            unreachable!("the weights follow the plan");
        };
        let mut features = relu(mix(stem, &neighbours(&planes(position))));
        for [first, second] in blocks.as_chunks().0 {
            let change = mix(second, &neighbours(&relu(mix(first, &neighbours(&features)))));
            for (feature, change) in features.as_flattened_mut().iter_mut().zip(change.concat()) {
                *feature = (*feature + change).max(0.0);
            }
        }
        let mut hidden = dense(value_hidden, relu(mix(value_planes, &features)).as_flattened());
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        Evaluation::new(mix(policy, &features)[0], dense(value_output, &hidden)[0].tanh())
    }
}

impl Evaluator for ResNetEvaluator {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            *evaluation = self.forward(position);
        }
    }
}

/// Each plane shifted in the nine ways of a 3×3 window, which turns a convolution into a [`mix`].
fn neighbours(planes: &[Plane]) -> Vec<Plane> {
    let mut shifted = Vec::with_capacity(9 * planes.len());
    for plane in planes {
        let mut padded = [[0.0; 10]; 10];
        for (padded, row) in padded[1..].iter_mut().zip(plane.as_chunks::<8>().0) {
            padded[1..9].copy_from_slice(row);
        }
        for (top, left) in (0..9).map(|place| (place / 3, place % 3)) {
            let mut window = [0.0; 64];
            for (row, padded) in window.as_chunks_mut::<8>().0.iter_mut().zip(&padded[top..]) {
                row.copy_from_slice(&padded[left..left + 8]);
            }
            shifted.push(window);
        }
    }
    shifted
}

/// A 1×1 convolution: each output is a weighted sum of the planes.
fn mix(layer: &Layer, planes: &[Plane]) -> Vec<Plane> {
    let output = |(weights, &bias): (&[f32], &f32)| {
        let mut output = [0.0; 64];
        // Half a board's sums stay in registers.
        for (half, output) in output.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut sums = [bias; 32];
            for (weight, plane) in weights.iter().zip(planes) {
                let inputs = &plane.as_chunks::<32>().0[half];
                sums = std::array::from_fn(|square| sums[square] + weight * inputs[square]);
            }
            *output = sums;
        }
        output
    };
    layer.weights.chunks_exact(planes.len()).zip(&layer.biases).map(output).collect()
}

fn dense(layer: &Layer, inputs: &[f32]) -> Vec<f32> {
    let mut sums = layer.biases.clone();
    for (input, weights) in inputs.iter().zip(layer.weights.chunks_exact(layer.outputs())) {
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += input * weight);
    }
    sums
}

fn relu(mut planes: Vec<Plane>) -> Vec<Plane> {
    planes.as_flattened_mut().iter_mut().for_each(|number| *number = number.max(0.0));
    planes
}
