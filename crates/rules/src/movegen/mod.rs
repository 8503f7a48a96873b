//! Finding moves and flips, with the fastest code that the processor runs.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
#[cfg(any(test, not(target_arch = "aarch64")))]
mod portable;
mod rays;
#[cfg(target_feature = "simd128")]
mod simd128;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::{flips, moves};
#[cfg(target_arch = "aarch64")]
pub(crate) use neon::{flips, moves};
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) use portable::{flips, moves};
pub use rays::{RAYS, Rays};
#[cfg(target_feature = "simd128")]
pub(crate) use simd128::moves_of_both;

#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
pub(crate) fn moves_of_both(mover: u64, opponent: u64) -> [u64; 2] {
    [moves(mover, opponent), moves(opponent, mover)]
}

/// Columns b to g. A run of discs to flip never touches a side, so this stops shifts from wrapping.
pub const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use crate::SquareSet;

    #[test]
    fn the_chosen_code_agrees_with_its_portable_twin() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..20_000 {
            let occupied = rng.random::<u64>() | rng.random::<u64>();
            let mover = occupied & rng.random::<u64>() & rng.random::<u64>();
            let opponent = occupied ^ mover;
            assert_eq!(super::moves(mover, opponent), super::portable::moves(mover, opponent));
            for square in SquareSet(!occupied) {
                let expected = super::portable::flips(mover, opponent, square);
                assert_eq!(super::flips(mover, opponent, square), expected);
            }
        }
    }
}
