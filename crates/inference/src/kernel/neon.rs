//! Arm's NEON: 16 multiply-adds in four instructions, or in one with the dot-product extension. The
//! safe twins are [`Matrix::multiply`] and [`Portable`](crate::lanes::Portable).

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::matrix::{BLOCK, Block, Matrix};
use crate::lanes::{LANES, Lanes, Numbers};

/// What every 64-bit Arm processor has.
#[derive(Clone, Copy)]
pub(super) struct Neon;

/// It exists only where the processor has the dot-product instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DotProduct(());

impl Neon {
    pub(super) fn multiply_matrix(matrix: &Matrix, inputs: &[u8], sums: &mut [i32]) {
        // SAFETY: the target has NEON.
        multiply(matrix, inputs, sums, |totals, weights, inputs| unsafe {
            // The inputs have seven bits, so two products still fit in 16.
            let low = vmull_s8(vget_low_s8(weights), vget_low_s8(inputs));
            vpadalq_s16(totals, vpaddq_s16(low, vmull_high_s8(weights, inputs)))
        });
    }
}

impl DotProduct {
    pub(super) fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }

    pub(super) fn multiply(self, matrix: &Matrix, inputs: &[u8], sums: &mut [i32]) {
        #[target_feature(enable = "dotprod")]
        fn with_feature(matrix: &Matrix, inputs: &[u8], sums: &mut [i32]) {
            multiply(matrix, inputs, sums, |mut totals, weights, inputs| {
                // SAFETY: the feature is enabled here. Its intrinsic is not yet in stable Rust.
                unsafe {
                    asm!(
                        "sdot {:v}.4s, {:v}.16b, {:v}.16b",
                        inout(vreg) totals, in(vreg) weights, in(vreg) inputs,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                totals
            });
        }
        // SAFETY: only `detect` makes a `DotProduct`, after it has found the feature.
        unsafe { with_feature(matrix, inputs, sums) }
    }
}

/// `dot` adds to each of four totals the products of its four weights and inputs.
#[inline(always)]
fn multiply(
    matrix: &Matrix,
    inputs: &[u8],
    sums: &mut [i32],
    dot: impl Fn(int32x4_t, int8x16_t, int8x16_t) -> int32x4_t,
) {
    let depth = matrix.inputs / 4;
    for (inputs, sums) in
        inputs.chunks_exact(matrix.inputs).zip(sums.chunks_exact_mut(matrix.outputs))
    {
        for (blocks, sums) in matrix.blocks.chunks_exact(depth).zip(sums.as_chunks_mut().0) {
            // SAFETY: the target has NEON, and each pair of types is any 64 bytes.
            *sums = unsafe {
                let mut totals = [vdupq_n_s32(0); 4];
                for (&block, &quad) in blocks.iter().zip(inputs.as_chunks().0) {
                    let quad = vreinterpretq_s8_u32(vdupq_n_u32(u32::from_le_bytes(quad)));
                    for (total, weights) in
                        totals.iter_mut().zip(transmute::<Block, [int8x16_t; 4]>(block))
                    {
                        *total = dot(*total, weights, quad);
                    }
                }
                transmute::<[int32x4_t; 4], [i32; BLOCK]>(totals)
            };
        }
    }
}

#[inline(always)]
fn by_halves(
    left: Numbers,
    right: Numbers,
    operation: impl Fn(uint16x8_t, uint16x8_t) -> uint16x8_t,
) -> Numbers {
    // SAFETY: both types are any 32 bytes.
    unsafe {
        let [left, right] = transmute::<[Numbers; 2], [[uint16x8_t; 2]; 2]>([left, right]);
        transmute::<[uint16x8_t; 2], Numbers>([
            operation(left[0], right[0]),
            operation(left[1], right[1]),
        ])
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn add(self, left: Numbers, right: Numbers) -> Numbers {
        // SAFETY: the target has NEON.
        by_halves(left, right, |left, right| unsafe { vaddq_u16(left, right) })
    }

    #[inline(always)]
    fn multiply(self, left: Numbers, right: Numbers) -> Numbers {
        // SAFETY: the target has NEON.
        by_halves(left, right, |left, right| unsafe { vmulq_u16(left, right) })
    }

    #[inline(always)]
    fn high_bytes(self, numbers: Numbers) -> Numbers {
        // SAFETY: the target has NEON.
        by_halves(numbers, numbers, |half, _| unsafe { vshrq_n_u16::<8>(half) })
    }

    #[inline(always)]
    fn add_wide(self, wide: [u32; LANES], narrow: Numbers) -> [u32; LANES] {
        // SAFETY: the target has NEON, and these types are any 64 bytes, and any 32.
        unsafe {
            let [a, b, c, d] = transmute::<[u32; LANES], [uint32x4_t; 4]>(wide);
            let [low, high] = transmute::<Numbers, [uint16x8_t; 2]>(narrow);
            transmute::<[uint32x4_t; 4], [u32; LANES]>([
                vaddw_u16(a, vget_low_u16(low)),
                vaddw_high_u16(b, low),
                vaddw_u16(c, vget_low_u16(high)),
                vaddw_high_u16(d, high),
            ])
        }
    }
}
