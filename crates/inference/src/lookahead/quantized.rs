//! The lookahead net in 8-bit integers. The hidden layers are the pattern net's.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::Position;

use crate::bytes::{INPUT_GAIN, INPUT_ZERO, embedding_to_byte};
use crate::kernel::instructions::{Kernel, with_lanes};
use crate::kernel::layers::{
    Hidden, MAX_CHEAP_WEIGHTS, Scratch, Units, calibration_positions, dot,
};
use crate::kernel::prefetch::prefetch;
use crate::lanes::{LANES, Lanes, Numbers, Portable};
use crate::lookahead::ply::{LOGITS_PER_DISC, MAX_FAMILY, OnePlySearch};
use crate::lookahead::{OFFSET, SCALE};
use crate::weights::{Layer, Weights};

/// With their children, more would not stay in the nearer caches.
const MAX_PARENTS: usize = 16;
/// Nor does a table of so many rows.
const FAR_ROWS: usize = 6000;
const USUAL_FAMILY: usize = 10;
/// A vector holds so many of a row's bytes: the first half in its numbers' low bytes, and the second in
/// their high ones.
const VECTOR: usize = 2 * LANES;

pub(crate) struct QuantizedLookahead {
    width: usize,
    /// With a row for each mirror image again, which saves looking up the shared one. A row is one
    /// vector or two.
    embeddings: Vec<Numbers>,
    /// So many of the first lookups include all those in large tables.
    far: usize,
    ply: OnePlySearch,
    first: Units,
    hidden: Vec<Hidden>,
    value: Layer,
}

impl QuantizedLookahead {
    pub(crate) fn new(weights: &Weights) -> Self {
        let (width, ply) = (weights.config.embedding_width, OnePlySearch::new(weights));
        let (lookups, batch) = (&ply.lookups, calibration_positions());
        let embeddings = unshared(weights, &lookups.shared().rows);
        let far = lookups.tables.iter().rfind(|table| table.rows.len() >= FAR_ROWS);
        let far = far.map_or(0, |table| table.lookups.end);

        let (mut sums, mut bytes) = (vec![0; batch.len() * width + VECTOR], Vec::new());
        for (at, rows) in lookups.rows_of(Portable, &batch).chunks_exact(lookups.len()).enumerate()
        {
            match width > VECTOR {
                true => sum_rows::<2>(Portable, &embeddings, rows, &mut sums[at * width..]),
                false => sum_rows::<1>(Portable, &embeddings, rows, &mut sums[at * width..]),
            }
        }
        sums.truncate(batch.len() * width);
        let scale = SCALE / INPUT_GAIN;
        let bias = OFFSET - scale * lookups.len() as f32 * f32::from(INPUT_ZERO);
        let first =
            Units::calibrated(vec![scale; width], vec![bias; width], true, &sums, &mut bytes);
        let (value, layers) = weights.layers.split_last().expect("valid weights end in the value");
        let hidden = Hidden::stack(layers, 0, first.gains.clone(), false, &mut bytes);
        Self { width, embeddings, far, ply, first, hidden, value: value.clone() }
    }
}

fn unshared(weights: &Weights, shared_rows: &[u32]) -> Vec<Numbers> {
    let width = weights.config.embedding_width;
    let pack = |numbers: &[f32]| {
        let mut bytes = [0; VECTOR];
        bytes.iter_mut().zip(numbers).for_each(|(byte, &number)| *byte = embedding_to_byte(number));
        Numbers(std::array::from_fn(|lane| u16::from_le_bytes([bytes[lane], bytes[LANES + lane]])))
    };
    let shared: Vec<_> = weights.embeddings.chunks_exact(width.min(VECTOR)).map(pack).collect();
    let vectors = width.div_ceil(VECTOR);
    let mut all = Vec::with_capacity(shared_rows.len() * vectors);
    all.extend(shared_rows.iter().flat_map(|&row| &shared[row as usize * vectors..][..vectors]));
    all
}

/// Adds up bytes in pairs, which needs no instruction to widen them. The sum of the pairs is that of
/// the low bytes plus 256 times that of the high ones. It writes whole vectors, however narrow the net.
#[inline(always)]
fn sum_rows<const VECTORS: usize>(
    cpu: impl Lanes,
    embeddings: &[Numbers],
    rows: &[u32],
    sums: &mut [i32],
) {
    let (table, (twos, odd)) = (embeddings.as_chunks::<VECTORS>().0, rows.as_chunks());
    let mut pairs = odd.first().map_or([Numbers::default(); VECTORS], |&row| table[row as usize]);
    let mut highs = pairs;
    for high in &mut highs {
        *high = cpu.high_bytes(*high);
    }
    for &[first, second] in twos {
        let (first, second) = (&table[first as usize], &table[second as usize]);
        for at in 0..VECTORS {
            // Two numbers of seven bits still fit in a byte.
            let both = cpu.add(first[at], second[at]);
            pairs[at] = cpu.add(pairs[at], both);
            highs[at] = cpu.add(highs[at], cpu.high_bytes(both));
        }
    }
    let sums = sums[..VECTORS * VECTOR].as_chunks_mut().0;
    for at in 0..VECTORS {
        let low =
            cpu.add(pairs[at], cpu.multiply(highs[at], Numbers([256_u16.wrapping_neg(); LANES])));
        sums[2 * at] = cpu.add_wide([0; LANES], low).map(u32::cast_signed);
        sums[2 * at + 1] = cpu.add_wide([0; LANES], highs[at]).map(u32::cast_signed);
    }
}

pub(crate) struct LookaheadEvaluator {
    net: Arc<QuantizedLookahead>,
    kernel: Kernel,
    ply: OnePlySearch,
    /// Of two families: one is added up while the other's embeddings come from memory.
    rows: [Vec<u32>; 2],
    scratch: Scratch,
    leads: Vec<f32>,
}

impl LookaheadEvaluator {
    pub(crate) fn new(net: Arc<QuantizedLookahead>, kernel: Kernel) -> Self {
        let (ply, positions) = (net.ply.clone(), MAX_PARENTS * MAX_FAMILY);
        let scratch = Scratch::new(net.width.max(VECTOR), &net.hidden, positions);
        let rows = [(); 2].map(|()| vec![0; MAX_FAMILY * ply.lookups.stride()]);
        Self { net, kernel, ply, rows, scratch, leads: vec![0.0; positions] }
    }

    /// Leaves the sums of all positions that must be judged, and returns their number.
    #[inline(always)]
    fn sum_families<const VECTORS: usize>(
        &mut self,
        cpu: impl Lanes,
        parents: &[Position],
    ) -> usize {
        let (net, [mut ready, mut next]) = (&*self.net, self.rows.each_mut());
        let (lookups, stride) = (net.ply.lookups.len(), net.ply.lookups.stride());
        let table = net.embeddings.as_chunks::<VECTORS>().0;
        let foresee =
            |_, rows: &[u32]| rows[..net.far].iter().for_each(|&row| prefetch(table, row));
        let (mut count, mut waiting) = (0, 0);
        self.ply.begin(cpu, parents);
        for parent in 0..=parents.len() {
            let coming = if parent < parents.len() {
                self.ply.expand_one(cpu, parent, next, foresee)
            } else {
                0
            };
            for at in 0..waiting {
                let sums = &mut self.scratch.sums[(count + at) * net.width..];
                sum_rows::<VECTORS>(cpu, &net.embeddings, &ready[at * stride..][..lookups], sums);
            }
            (count, waiting, ready, next) = (count + waiting, coming, next, ready);
        }
        count
    }

    #[inline(always)]
    fn forward(&mut self, cpu: impl Lanes, positions: &[Position], evaluations: &mut [Evaluation]) {
        let count = match self.net.width > VECTOR {
            true => self.sum_families::<2>(cpu, positions),
            false => self.sum_families::<1>(cpu, positions),
        };
        let (net, scratch) = (&*self.net, &mut self.scratch);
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
            with_lanes!(self.kernel, cpu => self.forward(cpu, from, to));
        }
    }
}
