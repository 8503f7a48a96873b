//! The twin of `portable` that follows two directions at once. Every 64-bit Arm
//! processor has NEON.

use std::arch::aarch64::*;

use super::{INNER_COLUMNS, RAYS};
use crate::Square;

#[inline]
pub(crate) fn moves(mover: u64, opponent: u64) -> u64 {
    // SAFETY: the target has NEON.
    unsafe { moves_in_lanes(mover, opponent) }
}

#[inline]
pub(crate) fn flips(mover: u64, opponent: u64, square: Square) -> u64 {
    // Turning the board round makes the falling rays rise.
    let turned = (mover.reverse_bits(), opponent.reverse_bits(), 63 - square.index());
    // SAFETY: the target has NEON.
    unsafe { rising_flips((mover, opponent, square.index())) | rising_flips(turned).reverse_bits() }
}

#[inline]
#[target_feature(enable = "neon")]
fn moves_in_lanes(mover: u64, opponent: u64) -> u64 {
    let (from, inner) = (vdupq_n_u64(mover), vdupq_n_u64(opponent & INNER_COLUMNS));
    let mut beyond_runs = vdupq_n_u64(0);
    for (step, passable) in [(1, inner), (7, inner), (8, vdupq_n_u64(opponent)), (9, inner)] {
        // A negative shift goes the other way.
        let both_ways = |bits: i64| vsetq_lane_s64::<1>(-bits, vdupq_n_s64(bits));
        let (once, twice) = (both_ways(step), both_ways(2 * step));
        let onto = |allowed, bits, steps| vandq_u64(allowed, vshlq_u64(bits, steps));
        let pairs = onto(passable, passable, once);
        let mut run = onto(passable, from, once);
        run = vorrq_u64(run, onto(passable, run, once));
        run = vorrq_u64(run, onto(pairs, run, twice));
        run = vorrq_u64(run, onto(pairs, run, twice));
        beyond_runs = vorrq_u64(beyond_runs, vshlq_u64(run, once));
    }
    (vgetq_lane_u64::<0>(beyond_runs) | vgetq_lane_u64::<1>(beyond_runs)) & !(mover | opponent)
}

/// The flips along the four rays on which the nearest square is the lowest bit.
#[inline]
#[target_feature(enable = "neon")]
fn rising_flips((mover, opponent, square): (u64, u64, usize)) -> u64 {
    let (mover, opponent) = (vdupq_n_u64(mover), vdupq_n_u64(opponent));
    let along = |rays: &[u64]| {
        let rays = vsetq_lane_u64::<1>(rays[1], vdupq_n_u64(rays[0]));
        // Subtracting one clears the first square that is not the opponent's, and sets those before it.
        let borrowed = vsubq_u64(vbicq_u64(rays, opponent), vdupq_n_u64(1));
        let is_closed = vtstq_u64(vbicq_u64(rays, borrowed), mover);
        vandq_u64(vandq_u64(borrowed, vandq_u64(rays, opponent)), is_closed)
    };
    let rays = &RAYS.0[square % 64];
    // No square lies on two rays, so the sum is the union.
    vaddvq_u64(vorrq_u64(along(&rays[..2]), along(&rays[2..4])))
}
