//! WebAssembly's SIMD: 8 multiply-adds an instruction. Its safe twins are [`Matrix::multiply`] and
//! [`Portable`](crate::lanes::Portable), and the browser tests compare its outputs with the binary's.

#![allow(unsafe_code)]

use std::arch::wasm32::{
    i16x8_extend_high_i8x16, i16x8_extend_low_i8x16, i32x4_add, i32x4_dot_i16x8, i32x4_shuffle,
    i32x4_splat, u16x8_add, u16x8_extend_low_u8x16, u16x8_mul, u16x8_shr, u32x4_extend_high_u16x8,
    u32x4_extend_low_u16x8, v128,
};
use std::mem::transmute;

use super::matrix::{BLOCK, Block, Matrix};
use crate::lanes::{LANES, Lanes, Numbers};

pub(super) fn multiply(matrix: &Matrix, inputs: &[u8], sums: &mut [i32]) {
    let depth = matrix.inputs / 4;
    for (inputs, sums) in
        inputs.chunks_exact(matrix.inputs).zip(sums.chunks_exact_mut(matrix.outputs))
    {
        for (blocks, sums) in matrix.blocks.chunks_exact(depth).zip(sums.as_chunks_mut().0) {
            *sums = tile(blocks, inputs.as_chunks().0);
        }
    }
}

/// One block of outputs. Each gets two lanes until the end, since the instruction adds only pairs.
#[inline(always)]
fn tile(blocks: &[Block], quads: &[[u8; 4]]) -> [i32; BLOCK] {
    let mut totals = [[i32x4_splat(0); 2]; 4];
    for (&block, &quad) in blocks.iter().zip(quads) {
        // SAFETY: any 64 bytes make four valid registers.
        let weights = unsafe { transmute::<Block, [v128; 4]>(block) };
        let quad = u16x8_extend_low_u8x16(i32x4_splat(i32::from_le_bytes(quad)));
        for ([low, high], weights) in totals.iter_mut().zip(weights) {
            *low = i32x4_add(*low, i32x4_dot_i16x8(quad, i16x8_extend_low_i8x16(weights)));
            *high = i32x4_add(*high, i32x4_dot_i16x8(quad, i16x8_extend_high_i8x16(weights)));
        }
    }
    let joined = |[low, high]: [v128; 2]| {
        i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(low, high), i32x4_shuffle::<1, 3, 5, 7>(low, high))
    };
    // SAFETY: any 64 bytes are 16 valid integers.
    unsafe { transmute::<[v128; 4], [i32; BLOCK]>(totals.map(joined)) }
}

#[derive(Clone, Copy)]
pub(super) struct Simd128;

#[inline(always)]
fn by_halves(left: Numbers, right: Numbers, operation: impl Fn(v128, v128) -> v128) -> Numbers {
    // SAFETY: both types are any 32 bytes.
    unsafe {
        let [left, right] = transmute::<[Numbers; 2], [[v128; 2]; 2]>([left, right]);
        transmute::<[v128; 2], Numbers>([
            operation(left[0], right[0]),
            operation(left[1], right[1]),
        ])
    }
}

impl Lanes for Simd128 {
    #[inline(always)]
    fn add(self, left: Numbers, right: Numbers) -> Numbers {
        by_halves(left, right, |left, right| u16x8_add(left, right))
    }

    #[inline(always)]
    fn multiply(self, left: Numbers, right: Numbers) -> Numbers {
        by_halves(left, right, |left, right| u16x8_mul(left, right))
    }

    #[inline(always)]
    fn high_bytes(self, numbers: Numbers) -> Numbers {
        by_halves(numbers, numbers, |half, _| u16x8_shr(half, 8))
    }

    #[inline(always)]
    fn add_wide(self, wide: [u32; LANES], narrow: Numbers) -> [u32; LANES] {
        // SAFETY: these types are any 64 bytes, and any 32.
        unsafe {
            let [a, b, c, d] = transmute::<[u32; LANES], [v128; 4]>(wide);
            let [low, high] = transmute::<Numbers, [v128; 2]>(narrow);
            transmute::<[v128; 4], [u32; LANES]>([
                i32x4_add(a, u32x4_extend_low_u16x8(low)),
                i32x4_add(b, u32x4_extend_high_u16x8(low)),
                i32x4_add(c, u32x4_extend_low_u16x8(high)),
                i32x4_add(d, u32x4_extend_high_u16x8(high)),
            ])
        }
    }
}
