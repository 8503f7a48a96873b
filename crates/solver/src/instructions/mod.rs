//! Compiling one search for several kinds of processor.
//!
//! A plain x86-64 build may not even count bits in one instruction, and has to look for AVX2 at
//! every move. So the search is generic over [`Instructions`], and chooses once for each probe.

mod lanes;
#[cfg(target_arch = "x86_64")]
mod quad;
#[cfg(target_arch = "x86_64")]
mod x86;

use flipside_rules::{Position, Square, SquareSet};

pub(crate) use self::lanes::Lanes;
#[cfg(target_arch = "x86_64")]
pub(crate) use self::x86::{Avx2, Avx512, prefetch};

/// Permission to use a set of instructions.
pub(crate) trait Instructions: Copy {
    /// A vector of zeros, from which others are made.
    fn lanes(self) -> impl Lanes;

    /// Runs `code` as a function of its own, in which whatever is inlined may use the set.
    fn run<T>(self, code: impl FnOnce() -> T) -> T;

    /// As [`Position::flips`].
    fn flips(self, position: Position, square: Square) -> SquareSet;
}

/// What every processor of the target has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Instructions for Baseline {
    #[inline(always)]
    fn lanes(self) -> impl Lanes {
        0
    }

    #[inline(never)]
    fn run<T>(self, code: impl FnOnce() -> T) -> T {
        code()
    }

    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> SquareSet {
        position.flips(square)
    }
}

/// Asks for a cache line that will be needed soon.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    let address = std::ptr::from_ref(place).addr();
    // SAFETY: a prefetch never faults, and changes no memory or register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags))
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) fn prefetch<T>(_: &T) {}
