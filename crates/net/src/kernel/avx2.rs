//! AVX2: 32 multiply-adds in two instructions, and two more to widen their sums. Its safe twin is [`Matrix::multiply`].

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};
use std::hint::black_box;
use std::mem::transmute;

use flipside_mcts::Evaluation;
use flipside_rules::Position;

use super::KernelEvaluator;
use super::matrix::{BLOCK, Block, Direction, Matrix};
use super::spans::Column;

/// Proof that this machine has the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub(super) fn forward(
        self,
        evaluator: &mut KernelEvaluator,
        positions: &[Position],
        evaluations: &mut [Evaluation],
    ) {
        #[target_feature(enable = "avx2,popcnt")]
        fn widened(evaluator: &mut KernelEvaluator, from: &[Position], to: &mut [Evaluation]) {
            evaluator.forward(from, to);
        }
        // SAFETY: `self` proves that the features were detected.
        unsafe { widened(evaluator, positions, evaluations) }
    }

    pub(super) fn multiply(self, matrix: &Matrix, way: Direction, inputs: &[u8], sums: &mut [i32]) {
        // SAFETY: `self` proves that the features were detected.
        unsafe { multiply(matrix, way, inputs, sums) }
    }

    /// Keeps the multipliers as busy as they can be, and returns the multiply-adds done.
    pub(super) fn spin(self, rounds: u64) -> u64 {
        // SAFETY: `self` proves that the features were detected.
        unsafe { spin(rounds) }
    }
}

#[target_feature(enable = "avx2")]
fn multiply(matrix: &Matrix, way: Direction, inputs: &[u8], sums: &mut [i32]) {
    let (depth, columns) = (matrix.inputs / 4, matrix.outputs / BLOCK);
    let (quads, sums) = (inputs.as_chunks().0, sums.as_chunks_mut().0);
    let positions = quads.len() / depth;
    let in_fours = positions - positions % 4;
    for column in way.through(columns) {
        let blocks = &matrix.blocks[column * depth..][..depth];
        for first in (0..in_fours).step_by(4) {
            let totals = tile(&matrix.columns[column], blocks, &quads[first * depth..]);
            for (row, total) in (first..).zip(totals) {
                sums[row * columns + column] = total;
            }
        }
        for row in in_fours..positions {
            sums[row * columns + column] = single(blocks, &quads[row * depth..]);
        }
    }
}

/// One block of outputs for four positions, summed in 16 bits for a span at a time.
#[inline]
#[target_feature(enable = "avx2")]
fn tile(column: &Column, blocks: &[Block], quads: &[[u8; 4]]) -> [[i32; BLOCK]; 4] {
    let rows: [_; 4] = std::array::from_fn(|row| &quads[row * blocks.len()..][..blocks.len()]);
    // SAFETY: any 64 bytes make two valid registers.
    let mut totals = [unsafe { transmute::<[i32; BLOCK], [__m256i; 2]>(column.start) }; 4];
    let mut step = 0;
    for span in &column.spans {
        // SAFETY: as above.
        let mut sums = [unsafe { transmute::<[[i16; 2]; BLOCK], [__m256i; 2]>(span.start) }; 4];
        // The minimum spares a bounds check at each step.
        let end = span.end.min(blocks.len());
        while step < end {
            for (sums, quads) in sums.iter_mut().zip(rows) {
                for (sum, products) in sums.iter_mut().zip(products(quads[step], blocks[step])) {
                    *sum = _mm256_add_epi16(*sum, products);
                }
            }
            step += 1;
        }
        for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *total = add_widened(*total, sum);
        }
    }
    // SAFETY: any 64 bytes are 16 valid integers.
    unsafe { transmute::<[[__m256i; 2]; 4], [[i32; BLOCK]; 4]>(totals) }
}

/// One block of outputs for one position. Reading the weights is its limit, so spans gain nothing.
#[inline]
#[target_feature(enable = "avx2")]
fn single(blocks: &[Block], quads: &[[u8; 4]]) -> [i32; BLOCK] {
    let mut totals = [_mm256_setzero_si256(); 2];
    for (&block, &quad) in blocks.iter().zip(quads) {
        for (total, products) in totals.iter_mut().zip(products(quad, block)) {
            *total = add_widened(*total, products);
        }
    }
    // SAFETY: any 64 bytes are 16 valid integers.
    unsafe { transmute::<[__m256i; 2], [i32; BLOCK]>(totals) }
}

/// Four inputs times a block, summed in pairs. A pair would saturate at 16 bits, which is why
/// inputs have only seven.
#[inline]
#[target_feature(enable = "avx2")]
fn products(quad: [u8; 4], block: Block) -> [__m256i; 2] {
    let inputs = _mm256_set1_epi32(i32::from_le_bytes(quad));
    // SAFETY: any 64 bytes make two valid registers.
    let [low, high] = unsafe { transmute::<Block, [__m256i; 2]>(block) };
    [_mm256_maddubs_epi16(inputs, low), _mm256_maddubs_epi16(inputs, high)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_widened(total: __m256i, sums: __m256i) -> __m256i {
    _mm256_add_epi32(total, _mm256_madd_epi16(sums, _mm256_set1_epi16(1)))
}

/// Each chain feeds on its own sum, or the compiler would lift the products out of the loop.
#[target_feature(enable = "avx2")]
fn spin(rounds: u64) -> u64 {
    let (factor, mut sums) = black_box((_mm256_set1_epi32(1), [_mm256_set1_epi32(1); 12]));
    for _ in 0..rounds {
        for sum in &mut sums {
            *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(*sum, factor));
        }
    }
    rounds * 32 * black_box(sums).len() as u64
}
