//! A sparse optimiser for the embedding tables: it moves only the rows that a batch looked up.
//!
//! The rule is AdaGrad (Duchi et al. 2011) with one sum for each row. A rare pattern takes large steps
//! from its first sighting, and a common one averages over many. The sums decay, because self-play's targets move.

use flipside_inference::bytes::EMBEDDING_LIMIT;
use flipside_inference::layout::Table;
use flipside_inference::patterns::inputs::input_count;
use flipside_inference::weights::Weights;
use flipside_inference::{Kernel, prefetch, with_width};
use rayon::prelude::*;

use super::gradient::Gradient;
use crate::{InvalidNet, OptimizerConfig};

/// The share of each sum that one sample leaves standing is 1 − this.
const DECAY: f32 = 1e-6;
/// Added to each sum. Without it, a row's first step would be as large for a tiny error as for a
/// blunder.
pub(super) const EPSILON: f32 = 5.0;
/// Whole tables are work enough for this many shards' threads. For more, they are cut up.
const SHARDS_FOR_WHOLE_TABLES: usize = 4;
/// A row is fetched from memory this many rows before its turn.
const ROWS_AHEAD: usize = 12;
const MIN_ROWS_PER_PIECE: usize = 2000;

pub(super) struct AdaGrad {
    pub(super) squared_gradients: Vec<f32>,
    rate: f32,
    width: usize,
    /// Of one position.
    lookups: usize,
    pieces: Vec<Piece>,
}

/// Neighbouring rows of one table, which one thread steps.
struct Piece {
    table: Table,
    /// During a step, each row that the batch looked up has a slot, from 1 on. The rest have 0.
    slots: Vec<u32>,
    /// Each slot's row.
    rows: Vec<u32>,
    /// Each slot's gradient. Unlike one for the whole table, these fit in the cache.
    gradients: Vec<f32>,
}

impl AdaGrad {
    pub(super) fn new(weights: &Weights, config: &OptimizerConfig) -> Self {
        let tables = weights.config.layout().tables(&weights.config);
        let (rows, lookups) =
            tables.last().map_or((0, 1), |table| (table.rows.end, table.lookups.end));
        let cuts = config.shards.div_ceil(SHARDS_FOR_WHOLE_TABLES).max(1);
        let mut pieces = Vec::new();
        for Table { rows, lookups, is_summed } in tables {
            let size = rows.len().div_ceil(cuts).max(MIN_ROWS_PER_PIECE);
            pieces.extend(rows.clone().step_by(size).map(|start| {
                let table = Table {
                    rows: start..rows.end.min(start + size),
                    lookups: lookups.clone(),
                    is_summed,
                };
                let slots = vec![0; table.rows.len()];
                Piece { table, slots, rows: Vec::new(), gradients: Vec::new() }
            }));
        }
        let (rate, width) = (config.embedding_rate, weights.config.embedding_width);
        Self { squared_gradients: vec![0.0; rows], rate, width, lookups, pieces }
    }

    pub(super) fn restore(&mut self, squared_gradients: &[f32]) -> Result<(), InvalidNet> {
        if squared_gradients.len() != self.squared_gradients.len() {
            return Err(InvalidNet::Shapes);
        }
        self.squared_gradients.copy_from_slice(squared_gradients);
        Ok(())
    }

    pub(super) fn step(
        &mut self,
        mut embeddings: &mut [f32],
        shards: &[Gradient],
        rate_factor: f32,
    ) {
        let (width, lookups, rate) = (self.width, self.lookups, self.rate * rate_factor);
        let mut sums = &mut self.squared_gradients[..];
        let parts = self.pieces.iter_mut().filter_map(|piece| {
            let rows = piece.table.rows.len();
            Some((piece, embeddings.split_off_mut(..rows * width)?, sums.split_off_mut(..rows)?))
        });
        let batch_size = shards.iter().map(|shard| shard.rows.len() / lookups).sum();
        let parts = parts.collect::<Vec<_>>().into_par_iter().with_max_len(1);
        parts.for_each(|(piece, embeddings, sums)| {
            Kernel::fastest().widened(
                #[inline(always)]
                || {
                    with_width!(width, W => {
                        let used = piece.accumulate::<W>(shards, batch_size, lookups);
                        piece.descend::<W>(embeddings, sums, used, batch_size as f32, rate);
                    });
                },
            );
        });
    }
}

impl Piece {
    /// Sums each row's gradients in its slot, and returns the number of slots in use.
    #[inline(always)]
    fn accumulate<const W: usize>(
        &mut self,
        shards: &[Gradient],
        batch_size: usize,
        all_lookups: usize,
    ) -> usize {
        let Table { rows: own, lookups, is_summed } = &self.table;
        self.rows.resize(1 + own.len().min(batch_size * lookups.len()), 0);
        self.gradients.resize(self.rows.len() * W, 0.0);
        let (totals, mut used) = (self.gradients.as_chunks_mut::<W>().0, 0);
        for shard in shards {
            let gradients = shard.inputs.chunks_exact(if *is_summed { W } else { input_count(W) });
            for (rows, gradients) in shard.rows.chunks_exact(all_lookups).zip(gradients) {
                for lookup in lookups.clone() {
                    let gradient =
                        &gradients.as_chunks::<W>().0[if *is_summed { 0 } else { lookup }];
                    let row = rows[lookup].wrapping_sub(own.start as u32);
                    let Some(slot) = self.slots.get_mut(row as usize) else { continue };
                    used += u32::from(*slot == 0);
                    *slot = std::hint::select_unpredictable(*slot == 0, used, *slot);
                    self.rows[*slot as usize] = row;
                    let total = &mut totals[*slot as usize];
                    let mut sum = *gradient;
                    for lane in 0..W {
                        sum[lane] += total[lane];
                    }
                    *total = sum;
                }
            }
        }
        used as usize
    }

    #[inline(always)]
    fn descend<const W: usize>(
        &mut self,
        embeddings: &mut [f32],
        sums: &mut [f32],
        used: usize,
        batch_size: f32,
        rate: f32,
    ) {
        let kept = (-DECAY * batch_size).exp();
        // The floor keeps a sum from fading into the subnormal floats, which are slow.
        sums.iter_mut().for_each(|sum| *sum = *sum * kept + 1e-20);
        let embeddings = embeddings.as_chunks_mut::<W>().0;
        let totals = self.gradients.as_chunks_mut::<W>().0;
        for (slot, total) in (1..=used).zip(&mut totals[1..]) {
            prefetch(embeddings, self.rows[used.min(slot + ROWS_AHEAD)]);
            let row = self.rows[slot] as usize;
            self.slots[row] = 0;
            let gradient = std::mem::replace(total, [0.0; W]);
            // Summed and not averaged over the batch, so that `EPSILON` suits any batch size.
            sums[row] += squared_length(gradient) * (batch_size * batch_size / W as f32);
            let (scale, mut weights) =
                (rate * batch_size / (sums[row] + EPSILON).sqrt(), embeddings[row]);
            for lane in 0..W {
                weights[lane] = (weights[lane] - scale * gradient[lane])
                    .clamp(-EMBEDDING_LIMIT, EMBEDDING_LIMIT);
            }
            embeddings[row] = weights;
        }
    }
}

/// Summed by halves, an order that suits vector registers.
#[inline(always)]
fn squared_length<const W: usize>(mut vector: [f32; W]) -> f32 {
    for part in &mut vector {
        *part *= *part;
    }
    for half in [32, 16, 8, 4, 2, 1] {
        if half < W {
            for lane in 0..half {
                vector[lane] += vector[lane + half];
            }
        }
    }
    vector[0]
}
