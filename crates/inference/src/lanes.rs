//! Sixteen numbers of 16 bits at a time. Compilers split such loops badly, so a kernel may spell them out.

use std::array::from_fn;

pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Numbers(pub(crate) [u16; LANES]);

/// Sums and products wrap.
pub(crate) trait Lanes: Copy {
    #[inline(always)]
    fn add(self, left: Numbers, right: Numbers) -> Numbers {
        Numbers(from_fn(|lane| left.0[lane].wrapping_add(right.0[lane])))
    }

    #[inline(always)]
    fn multiply(self, left: Numbers, right: Numbers) -> Numbers {
        Numbers(from_fn(|lane| left.0[lane].wrapping_mul(right.0[lane])))
    }

    #[inline(always)]
    fn high_bytes(self, numbers: Numbers) -> Numbers {
        Numbers(numbers.0.map(|number| number >> 8))
    }

    #[inline(always)]
    fn add_wide(self, wide: [u32; LANES], numbers: Numbers) -> [u32; LANES] {
        from_fn(|lane| wide[lane].wrapping_add(numbers.0[lane].into()))
    }
}

/// The safe twin of every other.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Lanes for Portable {}
