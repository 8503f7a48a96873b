//! AVX2: 32 multiply-adds in three instructions. Its safe twins are [`Matrix::multiply`] and
//! [`Portable`](crate::lanes::Portable).

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_si128, _mm256_cvtepu16_epi32,
    _mm256_extracti128_si256, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_mullo_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256, _mm256_srli_epi16,
};
use std::hint::black_box;
use std::mem::transmute;

use super::matrix::{BLOCK, Block, Direction, Matrix};
use crate::lanes::{LANES, Lanes, Numbers};

/// Proof that this machine has the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub(super) fn widened<T>(self, job: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,popcnt")]
        fn with_features<T>(job: impl FnOnce() -> T) -> T {
            job()
        }
        // SAFETY: `self` proves that the features were detected.
        unsafe { with_features(job) }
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

#[inline(always)]
fn register(numbers: Numbers) -> __m256i {
    // SAFETY: any 32 bytes make a valid register.
    unsafe { transmute(numbers) }
}

#[inline(always)]
fn numbers(register: __m256i) -> Numbers {
    // SAFETY: any 32 bytes are 16 valid integers.
    unsafe { transmute(register) }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn add(self, left: Numbers, right: Numbers) -> Numbers {
        // SAFETY: `self` proves that the features were detected.
        numbers(unsafe { _mm256_add_epi16(register(left), register(right)) })
    }

    #[inline(always)]
    fn multiply(self, left: Numbers, right: Numbers) -> Numbers {
        // SAFETY: `self` proves that the features were detected.
        numbers(unsafe { _mm256_mullo_epi16(register(left), register(right)) })
    }

    #[inline(always)]
    fn high_bytes(self, whole: Numbers) -> Numbers {
        // SAFETY: `self` proves that the features were detected.
        numbers(unsafe { _mm256_srli_epi16::<8>(register(whole)) })
    }

    #[inline(always)]
    fn add_wide(self, wide: [u32; LANES], narrow: Numbers) -> [u32; LANES] {
        // SAFETY: `self` proves that the features were detected, and both types are any 64 bytes.
        unsafe {
            let ([low, high], narrow) =
                (transmute::<[u32; LANES], [__m256i; 2]>(wide), register(narrow));
            transmute([
                _mm256_add_epi32(low, _mm256_cvtepu16_epi32(_mm256_castsi256_si128(narrow))),
                _mm256_add_epi32(
                    high,
                    _mm256_cvtepu16_epi32(_mm256_extracti128_si256::<1>(narrow)),
                ),
            ])
        }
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
            for (row, total) in (first..).zip(tile::<4>(blocks, &quads[first * depth..])) {
                sums[row * columns + column] = total;
            }
        }
        for row in in_fours..positions {
            [sums[row * columns + column]] = tile(blocks, &quads[row * depth..]);
        }
    }
}

/// One block of outputs for `R` positions, summed in registers.
#[inline]
#[target_feature(enable = "avx2")]
fn tile<const R: usize>(blocks: &[Block], quads: &[[u8; 4]]) -> [[i32; BLOCK]; R] {
    let rows: [_; R] = std::array::from_fn(|row| &quads[row * blocks.len()..][..blocks.len()]);
    let mut totals = [[_mm256_setzero_si256(); 2]; R];
    for (step, &block) in blocks.iter().enumerate() {
        // SAFETY: any 64 bytes make two valid registers.
        let halves = unsafe { transmute::<Block, [__m256i; 2]>(block) };
        for (totals, quads) in totals.iter_mut().zip(rows) {
            let quad = _mm256_set1_epi32(i32::from_le_bytes(quads[step]));
            for (total, weights) in totals.iter_mut().zip(halves) {
                *total = add_dot_products(*total, quad, weights);
            }
        }
    }
    // SAFETY: any 64 bytes are 16 valid integers.
    totals.map(|total| unsafe { transmute::<[__m256i; 2], [i32; BLOCK]>(total) })
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_dot_products(total: __m256i, inputs: __m256i, weights: __m256i) -> __m256i {
    // This would saturate at 16 bits, which is why inputs have only seven.
    let pairs = _mm256_maddubs_epi16(inputs, weights);
    _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
}

/// Each chain feeds on its own total, or the compiler would lift the products out of the loop.
#[target_feature(enable = "avx2")]
fn spin(rounds: u64) -> u64 {
    let (factor, mut totals) = black_box((_mm256_set1_epi32(1), [_mm256_set1_epi32(1); 12]));
    for _ in 0..rounds {
        for total in &mut totals {
            *total = add_dot_products(*total, *total, factor);
        }
    }
    rounds * 32 * black_box(totals).len() as u64
}
