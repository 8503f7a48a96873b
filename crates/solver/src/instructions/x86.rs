//! AVX2 and AVX-512. Both find flips along four rays at once, one in each 64-bit lane.

use std::arch::x86_64::*;

use flipside_rules::{Position, RAYS, Square, SquareSet};

use super::quad::Quad;
use super::{Instructions, Lanes};

/// AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn lanes(self) -> impl Lanes {
        Quad::<false>::zero(self)
    }

    #[inline(always)]
    fn run<T>(self, code: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T>(code: impl FnOnce() -> T) -> T {
            code()
        }
        // SAFETY: only `detect` makes an `Avx2`, after it has found each of these features.
        unsafe { with_features(code) }
    }

    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> SquareSet {
        // SAFETY: as in `run`.
        unsafe { flips_by_smearing(position, square) }
    }
}

/// AVX-512 as it is from Ice Lake and Zen 4 on, where it counts the bits of each lane.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().and(present.then_some(Self(())))
    }
}

impl Instructions for Avx512 {
    #[inline(always)]
    fn lanes(self) -> impl Lanes {
        Quad::<true>::zero(self)
    }

    #[inline(always)]
    fn run<T>(self, code: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512cd,avx512dq,avx512vl,avx512vpopcntdq")]
        fn with_features<T>(code: impl FnOnce() -> T) -> T {
            code()
        }
        // SAFETY: only `detect` makes an `Avx512`, after it has found each of these features.
        unsafe { with_features(code) }
    }

    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> SquareSet {
        // SAFETY: as in `run`.
        unsafe { flips_by_counting(position, square) }
    }
}

/// Asks for a cache line that will be needed soon.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    // SAFETY: every x86-64 processor has SSE, and the instruction changes no memory.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast()) }
}

/// Finds where a falling ray's run ends by smearing the mover's discs towards a1.
#[inline]
#[target_feature(enable = "avx2")]
fn flips_by_smearing(position: Position, square: Square) -> SquareSet {
    let [mover, opponent, rising, falling] = lanes(position, square);
    let own = _mm256_and_si256(mover, falling);
    let empty = _mm256_andnot_si256(_mm256_or_si256(mover, opponent), falling);
    // The greater set has the nearer square. No falling ray holds h8, the sign bit.
    let closed = _mm256_and_si256(_mm256_cmpgt_epi64(own, empty), falling);
    let smear = |bits, steps| _mm256_or_si256(bits, _mm256_srlv_epi64(bits, steps));
    let beyond = smear(own, _mm256_setr_epi64x(1, 7, 8, 9));
    let beyond = smear(beyond, _mm256_setr_epi64x(2, 14, 16, 18));
    let beyond = smear(beyond, _mm256_setr_epi64x(4, 28, 32, 36));
    union(rising_flips(mover, opponent, rising), _mm256_andnot_si256(beyond, closed))
}

/// Finds where a falling ray's run ends by counting leading zeros.
#[inline]
#[target_feature(enable = "avx512f,avx512cd,avx512vl")]
fn flips_by_counting(position: Position, square: Square) -> SquareSet {
    let [mover, opponent, rising, falling] = lanes(position, square);
    let stops = _mm256_andnot_si256(opponent, falling);
    let beyond = _mm256_srlv_epi64(_mm256_set1_epi64x(-1), _mm256_lzcnt_epi64(stops));
    // The greater set has the nearer square.
    let closed =
        _mm256_cmpgt_epu64_mask(_mm256_and_si256(mover, stops), _mm256_andnot_si256(mover, stops));
    union(rising_flips(mover, opponent, rising), _mm256_maskz_andnot_epi64(closed, beyond, falling))
}

/// Each side's discs in every lane, the rising rays and the falling rays.
#[inline]
#[target_feature(enable = "avx2")]
fn lanes(position: Position, square: Square) -> [__m256i; 4] {
    let [a, b, c, d, e, f, g, h] = RAYS.0[square.index()];
    [
        _mm256_set1_epi64x(position.mover().0 as i64),
        _mm256_set1_epi64x(position.opponent().0 as i64),
        _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64),
        _mm256_setr_epi64x(e as i64, f as i64, g as i64, h as i64),
    ]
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

#[inline]
#[target_feature(enable = "avx2")]
fn union(rising: __m256i, falling: __m256i) -> SquareSet {
    let lanes = _mm256_or_si256(rising, falling);
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    SquareSet(_mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64)
}
