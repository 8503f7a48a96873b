//! From floats to bytes.
//!
//! Activations get seven bits and weights eight. Each output has its own scale, so a unit with small
//! weights loses no precision to one with large weights. The result depends on the weights alone,
//! and is the same on every machine.

use super::Kernel;
use super::forward::encode;
use super::matrix::{BLOCK, Matrix};
use crate::inputs::{Inputs, input_count, varied_positions};
use crate::weights::{Dense, EMBEDDING_LIMIT, Weights};

pub(super) const MOST_ACTIVATION: f32 = 127.0;
const MOST_WEIGHT: f32 = 127.0;
/// The bytes that stand for 0 and 1 among the first layer's inputs, which may be negative.
pub(super) const INPUT_ZERO: u8 = 64;
pub(super) const INPUT_ONE: u8 = 127;
const INPUT_STEP: f32 = 1.0 / (INPUT_ONE - INPUT_ZERO) as f32;

/// Games whose positions show how large each unit's activation gets.
const CALIBRATION_GAMES: usize = 32;
/// Other positions may go further, so a unit's range is this much wider than what was seen.
const HEADROOM: f32 = 1.25;
const SMALLEST_RANGE: f32 = 0.25;

pub(crate) struct QuantizedNet {
    pub(super) embedding_width: usize,
    pub(super) embeddings: Vec<u8>,
    pub(super) hidden: Vec<Layer>,
    /// 64 logits, the value before its tanh, and padding.
    pub(super) heads: Layer,
}

/// output = (input bytes × `matrix`) · `scales` + `biases`
pub(super) struct Layer {
    pub(super) matrix: Matrix,
    pub(super) scales: Vec<f32>,
    pub(super) biases: Vec<f32>,
}

/// How a layer's input bytes stand for numbers: (byte − `zero`) · that input's step.
struct Encoding {
    zero: u8,
    steps: Vec<f32>,
}

impl QuantizedNet {
    pub(crate) fn new(weights: &Weights) -> Self {
        let width = weights.embedding_width;
        let to_byte = |number: &f32| {
            let number = number.clamp(-EMBEDDING_LIMIT, EMBEDDING_LIMIT);
            round_to_byte(number / INPUT_STEP + f32::from(INPUT_ZERO))
        };
        let embeddings: Vec<u8> = weights.embeddings.iter().map(to_byte).collect();

        let batch: Vec<Inputs> = varied_positions(CALIBRATION_GAMES).map(Inputs::of).collect();
        let mut activations = vec![0; batch.len() * input_count(width)];
        encode(&embeddings, width, &batch, &mut activations);
        let mut encoding =
            Encoding { zero: INPUT_ZERO, steps: vec![INPUT_STEP; input_count(width)] };

        let (hidden, heads) = weights.layers.split_at(weights.layers.len() - 2);
        let hidden = hidden.iter().map(|dense| {
            let mut layer = Layer::new(std::slice::from_ref(dense), &encoding);
            encoding = layer.calibrate(&mut activations);
            layer
        });
        let hidden = hidden.collect();
        Self { embedding_width: width, embeddings, hidden, heads: Layer::new(heads, &encoding) }
    }
}

impl Layer {
    /// The outputs of `parts`, which read the same inputs, side by side.
    fn new(parts: &[Dense], encoding: &Encoding) -> Self {
        let (mut rows, mut scales, mut biases) = (Vec::new(), Vec::new(), Vec::new());
        for dense in parts {
            for (output, bias) in dense.biases.iter().enumerate() {
                let column = dense.weights[output..].iter().step_by(dense.outputs());
                let per_byte = column.zip(&encoding.steps).map(|(weight, step)| weight * step);
                let largest = per_byte.clone().fold(1e-12, |largest: f32, w| largest.max(w.abs()));
                let scale = largest / MOST_WEIGHT;
                let row = per_byte.map(|weight| round_to_byte(weight / scale) as i8);
                let row_sum: i32 = row.clone().map(i32::from).sum();
                rows.extend(row);
                scales.push(scale);
                biases.push(bias - scale * (row_sum * i32::from(encoding.zero)) as f32);
            }
        }
        let inputs = parts[0].inputs();
        rows.resize(scales.len().next_multiple_of(BLOCK) * inputs, 0);
        Self { matrix: Matrix::new(rows, inputs), scales, biases }
    }

    /// Rescales each output so that its usual range fills seven bits, and replaces the inputs in
    /// `activations` by this layer's outputs.
    fn calibrate(&mut self, activations: &mut Vec<u8>) -> Encoding {
        let outputs = self.matrix.outputs;
        let mut sums = vec![0; activations.len() / self.matrix.inputs * outputs];
        Kernel::fastest().multiply(&self.matrix, activations, &mut sums);
        let steps = (0..outputs).map(|unit| {
            let highest_sum = sums[unit..].iter().step_by(outputs).max().copied().unwrap_or(0);
            let highest = highest_sum as f32 * self.scales[unit] + self.biases[unit];
            let step = (highest * HEADROOM).max(SMALLEST_RANGE) / MOST_ACTIVATION;
            self.scales[unit] /= step;
            self.biases[unit] /= step;
            step
        });
        let steps = steps.collect();
        activations.resize(sums.len(), 0);
        self.activate(&sums, activations);
        Encoding { zero: 0, steps }
    }
}

/// The low byte of the nearest integer. Adding 1.5 · 2²³ leaves that integer in a float's low bits,
/// and unlike a cast it is vectorised everywhere.
#[inline(always)]
pub(super) fn round_to_byte(number: f32) -> u8 {
    (number + 12_582_912.0).to_bits() as u8
}
