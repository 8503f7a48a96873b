//! One pass through the quantised net. Everything here is inlined into each instruction set's entry
//! point, where the compiler vectorises it for that set.

use flipside_mcts::Evaluation;
use flipside_rules::{Position, Start};

use super::quantize::{INPUT_ONE, INPUT_ZERO, Layer, MOST_ACTIVATION, round_to_byte};
use super::{KernelEvaluator, QuantizedNet};
use crate::inputs::{Inputs, LOOKUPS, input_count};

/// Eight squares of a plane as eight input bytes.
const PLANE_BYTES: [[u8; 8]; 256] = {
    let mut table = [[INPUT_ZERO; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        if (index / 8) >> (index % 8) & 1 == 1 {
            table[index / 8][index % 8] = INPUT_ONE;
        }
        index += 1;
    }
    table
};

/// Room for the widest layer's inputs and sums.
pub(super) struct Scratch {
    inputs: Vec<Inputs>,
    activations: Vec<u8>,
    sums: Vec<i32>,
}

impl Scratch {
    pub(super) fn new(net: &QuantizedNet, positions: usize) -> Self {
        let matrices = net.hidden.iter().chain([&net.heads]).map(|layer| &layer.matrix);
        let widest = matrices.map(|matrix| matrix.inputs.max(matrix.outputs)).max().unwrap_or(0);
        Self {
            inputs: vec![Inputs::of(Start::Standard.board().position()); positions],
            activations: vec![0; positions * widest],
            sums: vec![0; positions * widest],
        }
    }
}

impl KernelEvaluator {
    #[inline(always)]
    pub(super) fn forward(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (net, count) = (&*self.net, positions.len());
        let Scratch { inputs, activations, sums } = &mut self.scratch;
        // In two passes, so that the lookups' cache misses overlap.
        for (inputs, &position) in inputs.iter_mut().zip(positions) {
            *inputs = Inputs::of(position);
        }
        encode(&net.embeddings, net.embedding_width, &inputs[..count], activations);
        for layer in &net.hidden {
            let sums = &mut sums[..count * layer.matrix.outputs];
            self.kernel.multiply(&layer.matrix, &activations[..count * layer.matrix.inputs], sums);
            layer.activate(sums, activations);
        }
        let Layer { matrix, scales, biases } = &net.heads;
        self.kernel.multiply(matrix, &activations[..count * matrix.inputs], sums);
        let (scales, biases) = (&scales[..=64], &biases[..=64]);
        for (evaluation, sums) in evaluations.iter_mut().zip(sums.chunks_exact(matrix.outputs)) {
            let sums = &sums[..=64];
            for (square, logit) in evaluation.logits.iter_mut().enumerate() {
                *logit = sums[square] as f32 * scales[square] + biases[square];
            }
            evaluation.value = tanh(sums[64] as f32 * scales[64] + biases[64]);
        }
    }
}

/// Writes the first layer's inputs, one row a position.
#[inline(always)]
pub(super) fn encode(embeddings: &[u8], width: usize, batch: &[Inputs], bytes: &mut [u8]) {
    for (inputs, bytes) in batch.iter().zip(bytes.chunks_exact_mut(input_count(width))) {
        let (looked_up, planes) = bytes.split_at_mut(LOOKUPS * width);
        with_width!(width, W => inputs.look_up::<u8, W>(embeddings, looked_up));
        for (plane, squares) in planes.as_chunks_mut::<64>().0.iter_mut().zip(inputs.planes) {
            for (row, set) in plane.as_chunks_mut().0.iter_mut().zip(squares.0.to_le_bytes()) {
                *row = PLANE_BYTES[usize::from(set)];
            }
        }
    }
}

impl Layer {
    /// ReLU, and back to seven bits.
    #[inline(always)]
    pub(super) fn activate(&self, sums: &[i32], activations: &mut [u8]) {
        let outputs = self.matrix.outputs;
        for (sums, bytes) in sums.chunks_exact(outputs).zip(activations.chunks_exact_mut(outputs)) {
            let units = sums.iter().zip(&self.scales).zip(&self.biases);
            for (byte, ((&sum, scale), bias)) in bytes.iter_mut().zip(units) {
                *byte = round_to_byte((sum as f32 * scale + bias).clamp(0.0, MOST_ACTIVATION));
            }
        }
    }
}

/// Lambert's continued fraction, within 0.0002 of tanh. The system's tanh is slower, and its last
/// bit differs between platforms.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.9, 4.9);
    let square = x * x;
    let numerator = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    numerator / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_close_and_stays_in_range() {
        for x in (-2000..=2000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - x.tanh()).abs() < 2e-4, "at {x}");
            assert!(super::tanh(x).abs() <= 1.0, "at {x}");
        }
    }
}
