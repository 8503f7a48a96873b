//! The lookahead net in 8-bit integers. The hidden layers are the pattern net's.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::Position;

use super::instructions::Kernel;
use super::layers::{Hidden, MAX_CHEAP_WEIGHTS, Scratch, Units, calibration_inputs, dot};
use super::prefetch::prefetch;
use crate::lookahead::ply::{LOGITS_PER_DISC, OnePlySearch};
use crate::lookahead::{MIRRORS, OFFSET, SCALE};
use crate::patterns::bytes::{INPUT_GAIN, INPUT_ZERO, embedding_to_byte};
use crate::patterns::inputs::{Inputs, LOOKUPS};
use crate::weights::{Layer, Weights};

/// As [`with_width`](crate::with_width), for a row's pairs of bytes.
macro_rules! with_pairs {
    ($width:expr, $name:ident => $code:expr) => {
        crate::with_width!($width / 2, $name => $code, 2 4 8 16 32)
    };
}

/// With their children, more would not stay in the first cache.
const MAX_PARENTS: usize = 4;
/// A position and its children: it has at most a move for each empty square.
const MAX_FAMILY: usize = 65;
/// So many of the first lookups are in large tables, which the nearer caches cannot hold.
const FAR: usize = 30;
const USUAL_FAMILY: usize = 10;

pub(crate) struct QuantizedLookahead {
    width: usize,
    /// With a row for each mirror image again, which saves looking up the shared one. The first
    /// half of a row is in the low bytes, and the second in the high ones.
    embeddings: Vec<u16>,
    first: Units,
    hidden: Vec<Hidden>,
    value: Layer,
}

impl QuantizedLookahead {
    pub(crate) fn new(weights: &Weights) -> Self {
        let width = weights.config.embedding_width;
        let embeddings = with_pairs!(width, P => unshared::<P>(&weights.embeddings));
        let batch = calibration_inputs();
        let (mut sums, mut bytes) = (vec![0; batch.len() * width], Vec::new());
        with_pairs!(width, P => sum_rows::<P>(&embeddings, &batch, &mut sums));

        let scale = SCALE / INPUT_GAIN;
        let bias = OFFSET - scale * LOOKUPS as f32 * f32::from(INPUT_ZERO);
        let first =
            Units::calibrated(vec![scale; width], vec![bias; width], true, &sums, &mut bytes);
        let (value, layers) = weights.layers.split_last().expect("valid weights end in the value");
        let hidden = Hidden::stack(layers, 0, first.gains.clone(), false, &mut bytes);
        Self { width, embeddings, first, hidden, value: value.clone() }
    }
}

fn unshared<const PAIRS: usize>(embeddings: &[f32]) -> Vec<u16> {
    let pack = |[low, high]: &[[f32; PAIRS]; 2]| -> [u16; PAIRS] {
        std::array::from_fn(|at| u16::from_le_bytes([low[at], high[at]].map(embedding_to_byte)))
    };
    let shared: Vec<_> = embeddings.as_chunks().0.as_chunks().0.iter().map(pack).collect();
    MIRRORS.shared_rows.iter().map(|&row| shared[row as usize]).collect::<Vec<_>>().into_flattened()
}

/// Adds up bytes in pairs, which needs no instruction to widen them. The sum of the pairs is that of
/// the low bytes plus 256 times that of the high ones.
#[inline(always)]
fn sum_rows<const PAIRS: usize>(embeddings: &[u16], batch: &[Inputs], sums: &mut [i32]) {
    let table = embeddings.as_chunks::<PAIRS>().0;
    for (inputs, [low_sums, high_sums]) in
        batch.iter().zip(sums.as_chunks_mut::<PAIRS>().0.as_chunks_mut().0)
    {
        let (mut pairs, mut high) = ([0u16; PAIRS], [0u16; PAIRS]);
        for [first, second] in inputs.rows.as_chunks().0 {
            let (first, second) = (&table[*first as usize], &table[*second as usize]);
            for lane in 0..PAIRS {
                // Two numbers of seven bits still fit in a byte.
                let both = first[lane] + second[lane];
                pairs[lane] = pairs[lane].wrapping_add(both);
                high[lane] += both >> 8;
            }
        }
        for lane in 0..PAIRS {
            low_sums[lane] = pairs[lane].wrapping_sub(high[lane] << 8).into();
            high_sums[lane] = high[lane].into();
        }
    }
}

pub(crate) struct LookaheadEvaluator {
    net: Arc<QuantizedLookahead>,
    kernel: Kernel,
    ply: OnePlySearch,
    scratch: Scratch,
    leads: Vec<f32>,
}

impl LookaheadEvaluator {
    pub(crate) fn new(net: Arc<QuantizedLookahead>, kernel: Kernel) -> Self {
        let scratch = Scratch::new(net.width, &net.hidden, MAX_PARENTS * MAX_FAMILY);
        Self {
            net,
            kernel,
            ply: OnePlySearch::default(),
            scratch,
            leads: vec![0.0; MAX_PARENTS * MAX_FAMILY],
        }
    }

    #[inline(always)]
    fn forward(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (net, scratch) = (&*self.net, &mut self.scratch);
        with_pairs!(net.width, P => {
            let table = net.embeddings.as_chunks::<P>().0;
            self.ply.expand_and(positions, |inputs| inputs.rows[..FAR].iter().for_each(|&row| prefetch(table, row)));
            sum_rows::<P>(&net.embeddings, &self.ply.inputs, &mut scratch.sums);
        });
        let count = self.ply.inputs.len();
        net.first.activate(
            &scratch.sums[..count * net.width],
            &mut scratch.activations,
            &mut scratch.bytes,
        );
        scratch.pass_through(&net.hidden, count, self.kernel);
        let features = scratch.activations.chunks_exact(net.value.weights.len());
        for (lead, features) in self.leads[..count].iter_mut().zip(features) {
            *lead = dot(features, &net.value.weights) + net.value.biases[0];
        }
        self.ply.back_up(&self.leads, evaluations);
    }
}

impl Evaluator for LookaheadEvaluator {
    fn is_cheap(&self) -> bool {
        USUAL_FAMILY * Hidden::weights_in(&self.net.hidden) <= MAX_CHEAP_WEIGHTS
    }

    fn logits_per_disc(&self) -> Option<f32> {
        Some(LOGITS_PER_DISC)
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (from, to) in positions.chunks(MAX_PARENTS).zip(evaluations.chunks_mut(MAX_PARENTS)) {
            self.kernel.widened(
                #[inline(always)]
                || self.forward(from, to),
            );
        }
    }
}
