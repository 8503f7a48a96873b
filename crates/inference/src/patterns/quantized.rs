//! The pattern net in bytes.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::{Position, Start};

use crate::bytes::{INPUT_GAIN, INPUT_ONE, INPUT_ZERO, embedding_to_byte};
use crate::kernel::instructions::{Kernel, with_lanes};
use crate::kernel::layers::{
    Hidden, Linear, MAX_CHEAP_WEIGHTS, Scratch, calibration_positions, dot, tanh,
};
use crate::lanes::{Lanes, Portable};
use crate::patterns::inputs::{Inputs, LOOKUPS, input_count};
use crate::weights::{Layer, Weights};
use crate::with_width;

/// Positions in one pass through the layers. More would push their inputs out of the first cache.
const MAX_POSITIONS: usize = 32;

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

pub(crate) struct QuantizedPatterns {
    embedding_width: usize,
    embeddings: Vec<u8>,
    hidden: Vec<Hidden>,
    policy: Linear,
    /// Left in floats: it is tiny, and the search is most sensitive to it.
    value: Layer,
}

impl QuantizedPatterns {
    pub(crate) fn new(weights: &Weights) -> Self {
        let width = weights.config.embedding_width;
        let embeddings: Vec<u8> =
            weights.embeddings.iter().copied().map(embedding_to_byte).collect();

        let batch: Vec<_> =
            calibration_positions().into_iter().map(|at| Inputs::of(Portable, at)).collect();
        let mut bytes = vec![0; batch.len() * input_count(width)];
        encode(&embeddings, width, &batch, &mut bytes);

        let [layers @ .., policy, value] = &weights.layers[..] else {
            unreachable!("valid weights end in two heads");
        };
        let hidden = Hidden::stack(
            layers,
            INPUT_ZERO,
            vec![INPUT_GAIN; input_count(width)],
            true,
            &mut bytes,
        );
        let gains = &hidden.last().expect("there is a hidden layer").units.gains;
        let (policy, value) = (Linear::new(policy, 0, gains), value.clone());
        Self { embedding_width: width, embeddings, hidden, policy, value }
    }
}

pub(crate) struct PatternEvaluator {
    net: Arc<QuantizedPatterns>,
    kernel: Kernel,
    inputs: Vec<Inputs>,
    scratch: Scratch,
}

impl PatternEvaluator {
    pub(crate) fn new(net: Arc<QuantizedPatterns>, kernel: Kernel) -> Self {
        let inputs = vec![Inputs::of(Portable, Start::Standard.board().position()); MAX_POSITIONS];
        let scratch = Scratch::new(input_count(net.embedding_width), &net.hidden, MAX_POSITIONS);
        Self { net, kernel, inputs, scratch }
    }
}

impl Evaluator for PatternEvaluator {
    fn is_cheap(&self) -> bool {
        Hidden::weights_in(&self.net.hidden) <= MAX_CHEAP_WEIGHTS
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (from, to) in positions.chunks(MAX_POSITIONS).zip(evaluations.chunks_mut(MAX_POSITIONS))
        {
            with_lanes!(self.kernel, cpu => self.forward(cpu, from, to));
        }
    }
}

impl PatternEvaluator {
    #[inline(always)]
    fn forward(&mut self, cpu: impl Lanes, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (net, count) = (&*self.net, positions.len());
        // In two passes, so that the lookups' cache misses overlap.
        for (inputs, &position) in self.inputs.iter_mut().zip(positions) {
            *inputs = Inputs::of(cpu, position);
        }
        encode(
            &net.embeddings,
            net.embedding_width,
            &self.inputs[..count],
            &mut self.scratch.bytes,
        );
        self.scratch.pass_through(&net.hidden, count, self.kernel);
        let Scratch { bytes, sums, activations, direction } = &mut self.scratch;
        let Linear { matrix, scales, biases } = &net.policy;
        self.kernel.multiply(matrix, *direction, &bytes[..count * matrix.inputs], sums);
        let (scales, biases) = (&scales[..64], &biases[..64]);
        let rows = sums.as_chunks::<64>().0.iter().zip(activations.chunks_exact(matrix.inputs));
        for (evaluation, (sums, features)) in evaluations.iter_mut().zip(rows) {
            for (square, logit) in evaluation.logits.iter_mut().enumerate() {
                *logit = sums[square] as f32 * scales[square] + biases[square];
            }
            evaluation.value = tanh(dot(features, &net.value.weights) + net.value.biases[0]);
        }
    }
}

/// Writes the first layer's inputs, one row a position.
#[inline(always)]
fn encode(embeddings: &[u8], width: usize, batch: &[Inputs], bytes: &mut [u8]) {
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
