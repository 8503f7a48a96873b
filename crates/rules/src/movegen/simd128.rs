//! Both sides' moves at once in WebAssembly, whose shifts move all lanes alike.

use std::arch::wasm32::{
    u64x2, u64x2_extract_lane, u64x2_shl, u64x2_shr, u64x2_splat, v128, v128_and, v128_or,
};

use super::INNER_COLUMNS;

#[inline(always)]
pub(crate) fn moves_of_both(mover: u64, opponent: u64) -> [u64; 2] {
    let (own, other) = (u64x2(mover, opponent), u64x2(opponent, mover));
    let (inner, mut found) = (v128_and(other, u64x2_splat(INNER_COLUMNS)), u64x2_splat(0));
    for (step, passable) in [(1, inner), (7, inner), (8, other), (9, inner)] {
        found = v128_or(found, beyond_run(own, passable, step, |bits, by| u64x2_shl(bits, by)));
        found = v128_or(found, beyond_run(own, passable, step, |bits, by| u64x2_shr(bits, by)));
    }
    let empty = !(mover | opponent);
    [u64x2_extract_lane::<0>(found) & empty, u64x2_extract_lane::<1>(found) & empty]
}

/// As its portable twin.
#[inline(always)]
fn beyond_run(from: v128, passable: v128, step: u32, shift: impl Fn(v128, u32) -> v128) -> v128 {
    let pairs = v128_and(passable, shift(passable, step));
    let mut run = v128_and(passable, shift(from, step));
    run = v128_or(run, v128_and(passable, shift(run, step)));
    run = v128_or(run, v128_and(pairs, shift(run, 2 * step)));
    run = v128_or(run, v128_and(pairs, shift(run, 2 * step)));
    shift(run, step)
}
