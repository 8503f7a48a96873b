//! A sparse optimiser for the embedding tables: it moves only the rows that a batch looked up.
//!
//! The rule is AdaGrad with one sum for each row. A rare pattern takes large steps from its first
//! sighting, and a common one averages over many. The sums fade, because self-play's targets move.

use crate::InvalidNet;
use crate::inputs::{Inputs, embedding_rows, input_count};
use crate::weights::{EMBEDDING_LIMIT, Weights};

/// The share of each sum that one sample leaves standing is 1 − this.
const FADING: f32 = 1e-6;
/// Added to each sum. Without it, a row's first step would be as large for a tiny error as for a
/// blunder.
const DAMPING: f32 = 1e-3;

pub(super) struct Embeddings {
    pub(super) width: usize,
    pub(super) table: Vec<f32>,
    pub(super) squared_gradients: Vec<f32>,
    rate: f32,
    /// Laid out like `table`, and all zero between steps.
    gradients: Vec<f32>,
    /// One bit a row.
    touched: Vec<u64>,
}

impl Embeddings {
    pub(super) fn new(weights: &Weights, rate: f32) -> Self {
        Self {
            width: weights.embedding_width,
            table: weights.embeddings.clone(),
            squared_gradients: vec![0.0; embedding_rows()],
            rate,
            gradients: vec![0.0; weights.embeddings.len()],
            touched: vec![0; embedding_rows().div_ceil(64)],
        }
    }

    pub(super) fn restore(&mut self, squared_gradients: &[f32]) -> Result<(), InvalidNet> {
        if squared_gradients.len() != self.squared_gradients.len() {
            return Err(InvalidNet::Shapes);
        }
        self.squared_gradients.copy_from_slice(squared_gradients);
        Ok(())
    }

    /// `input_gradients` is the mean loss's gradient at the first layer's inputs.
    pub(super) fn step(&mut self, batch: &[Inputs], input_gradients: &[f32], rate_factor: f32) {
        let kept = (-FADING * batch.len() as f32).exp();
        // The floor keeps a sum from fading into the subnormal floats, which are slow.
        self.squared_gradients.iter_mut().for_each(|sum| *sum = *sum * kept + 1e-20);
        with_width!(self.width, W => {
            self.accumulate::<W>(batch, input_gradients);
            self.descend::<W>(batch.len() as f32, self.rate * rate_factor);
        });
    }

    fn accumulate<const W: usize>(&mut self, batch: &[Inputs], input_gradients: &[f32]) {
        let totals = self.gradients.as_chunks_mut::<W>().0;
        for (inputs, gradients) in batch.iter().zip(input_gradients.chunks_exact(input_count(W))) {
            for (&row, gradient) in inputs.rows.iter().zip(gradients.as_chunks::<W>().0) {
                let row = row as usize;
                self.touched[row / 64] |= 1 << (row % 64);
                totals[row] = std::array::from_fn(|index| totals[row][index] + gradient[index]);
            }
        }
    }

    fn descend<const W: usize>(&mut self, batch_size: f32, rate: f32) {
        let table = self.table.as_chunks_mut::<W>().0;
        let gradients = self.gradients.as_chunks_mut::<W>().0;
        for (word, touched) in self.touched.iter_mut().enumerate() {
            while *touched != 0 {
                let row = word * 64 + touched.trailing_zeros() as usize;
                *touched &= *touched - 1;
                // Summed and not averaged over the batch, so that `DAMPING` suits any batch size.
                let gradient =
                    std::mem::replace(&mut gradients[row], [0.0; W]).map(|g| g * batch_size);
                let sum = &mut self.squared_gradients[row];
                *sum += gradient.iter().map(|g| g * g).sum::<f32>() / W as f32;
                let scale = rate / (*sum + DAMPING).sqrt();
                for (weight, gradient) in table[row].iter_mut().zip(gradient) {
                    *weight = (*weight - scale * gradient).clamp(-EMBEDDING_LIMIT, EMBEDDING_LIMIT);
                }
            }
        }
    }
}
