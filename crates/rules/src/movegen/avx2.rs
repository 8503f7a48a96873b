//! The twin of [`portable`] that follows four directions at once, one in each 64-bit lane.

use std::arch::x86_64::*;

use super::{INNER_COLUMNS, portable};
use crate::Square;

#[inline]
pub(crate) fn moves(mover: u64, opponent: u64) -> u64 {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        unsafe { moves_in_lanes(mover, opponent) }
    } else {
        portable::moves(mover, opponent)
    }
}

#[inline]
pub(crate) fn flips(mover: u64, opponent: u64, square: Square) -> u64 {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        unsafe { flips_in_lanes(mover, opponent, square) }
    } else {
        portable::flips(mover, opponent, square)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves_in_lanes(mover: u64, opponent: u64) -> u64 {
    let rising = step::<true>(run::<true>(mover, opponent));
    let falling = step::<false>(run::<false>(mover, opponent));
    union_of_lanes(_mm256_or_si256(rising, falling)) & !(mover | opponent)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips_in_lanes(mover: u64, opponent: u64, square: Square) -> u64 {
    let [a, b, c, d, e, f, g, h] = super::RAYS.0[square.index()].map(|ray| ray as i64);
    let (mover, opponent) = (_mm256_set1_epi64x(mover as i64), _mm256_set1_epi64x(opponent as i64));
    let rising = rising_flips(mover, opponent, _mm256_setr_epi64x(a, b, c, d));
    let falling = falling_flips(mover, opponent, _mm256_setr_epi64x(e, f, g, h));
    union_of_lanes(_mm256_or_si256(rising, falling))
}

/// The flips along rays on which the nearest square is the lowest bit.
#[inline]
#[target_feature(enable = "avx2")]
fn rising_flips(mover: __m256i, opponent: __m256i, rays: __m256i) -> __m256i {
    // Subtracting one clears the first square that is not the opponent's, and sets those before it.
    let borrowed = _mm256_add_epi64(_mm256_andnot_si256(opponent, rays), _mm256_set1_epi64x(-1));
    let runs = _mm256_and_si256(borrowed, _mm256_and_si256(opponent, rays));
    let closers = _mm256_andnot_si256(borrowed, _mm256_and_si256(mover, rays));
    _mm256_andnot_si256(_mm256_cmpeq_epi64(closers, _mm256_setzero_si256()), runs)
}

/// The flips along rays on which the nearest square is the highest bit.
#[inline]
#[target_feature(enable = "avx2")]
fn falling_flips(mover: __m256i, opponent: __m256i, rays: __m256i) -> __m256i {
    let own = _mm256_and_si256(mover, rays);
    let empty = _mm256_andnot_si256(_mm256_or_si256(mover, opponent), rays);
    // The greater set has the nearer square. No falling ray holds h8, the sign bit.
    let closed = _mm256_and_si256(_mm256_cmpgt_epi64(own, empty), rays);
    let mut beyond = _mm256_or_si256(own, step::<false>(own));
    beyond = _mm256_or_si256(beyond, shift::<false>(beyond, _mm256_setr_epi64x(2, 14, 16, 18)));
    beyond = _mm256_or_si256(beyond, shift::<false>(beyond, _mm256_setr_epi64x(4, 28, 32, 36)));
    _mm256_andnot_si256(beyond, closed)
}

/// The opponent's discs that an unbroken run joins to `from`.
#[inline]
#[target_feature(enable = "avx2")]
fn run<const RISING: bool>(from: u64, opponent: u64) -> __m256i {
    let inner = INNER_COLUMNS as i64;
    let columns = _mm256_setr_epi64x(inner, inner, -1, inner);
    let passable = _mm256_and_si256(_mm256_set1_epi64x(opponent as i64), columns);
    let pairs = _mm256_and_si256(passable, step::<RISING>(passable));
    let mut run = _mm256_and_si256(passable, step::<RISING>(_mm256_set1_epi64x(from as i64)));
    run = _mm256_or_si256(run, _mm256_and_si256(passable, step::<RISING>(run)));
    for _ in 0..2 {
        let two_on = shift::<RISING>(run, _mm256_setr_epi64x(2, 14, 16, 18));
        run = _mm256_or_si256(run, _mm256_and_si256(pairs, two_on));
    }
    run
}

#[inline]
#[target_feature(enable = "avx2")]
fn step<const RISING: bool>(bits: __m256i) -> __m256i {
    shift::<RISING>(bits, _mm256_setr_epi64x(1, 7, 8, 9))
}

#[inline]
#[target_feature(enable = "avx2")]
fn shift<const RISING: bool>(bits: __m256i, by: __m256i) -> __m256i {
    if RISING { _mm256_sllv_epi64(bits, by) } else { _mm256_srlv_epi64(bits, by) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn union_of_lanes(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}
