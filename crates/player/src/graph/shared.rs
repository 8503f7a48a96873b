//! A value that threads read and write without a lock.

use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, Ordering};

use flipside_evaluator::Bounds;
use flipside_rules::SquareSet;

/// A [`Cell`](std::cell::Cell) for threads. Of two writes at once, one is lost.
pub(super) struct Shared<T: Bits>(T::Atomic);

impl<T: Bits> Default for Shared<T> {
    fn default() -> Self {
        Self(T::Atomic::default())
    }
}

impl<T: Bits> Shared<T> {
    #[inline]
    pub(super) fn get(&self) -> T {
        T::load(&self.0)
    }

    /// A thread that reads this value also sees all that was set before it.
    #[inline]
    pub(super) fn set(&self, value: T) {
        value.store(&self.0);
    }
}

impl Shared<Bounds> {
    /// Adds a proof to what is known, whatever other threads add meanwhile, and returns the sum.
    #[inline]
    pub(super) fn tighten(&self, proof: Bounds) -> Bounds {
        let both = |known: Bounds| {
            Bounds::between(known.lower().max(proof.lower()), known.upper().min(proof.upper()))
        };
        let known = self.get();
        if both(known) == known {
            return known;
        }
        let tightened = |bits| bounds_to_bits(both(bounds_from_bits(bits)));
        both(bounds_from_bits(self.0.update(Ordering::AcqRel, Ordering::Acquire, tightened)))
    }
}

/// A value that fits in one atomic integer.
pub(super) trait Bits: Copy {
    type Atomic: Default;

    fn load(atomic: &Self::Atomic) -> Self;
    fn store(self, atomic: &Self::Atomic);
}

macro_rules! bits {
    ($type:ty, $atomic:ty, $to_bits:expr, $from_bits:expr) => {
        impl Bits for $type {
            type Atomic = $atomic;

            #[inline]
            fn load(atomic: &$atomic) -> Self {
                $from_bits(atomic.load(Ordering::Acquire))
            }

            #[inline]
            fn store(self, atomic: &$atomic) {
                atomic.store($to_bits(self), Ordering::Release);
            }
        }
    };
}

bits!(u16, AtomicU16, u16::from, u16::from);
bits!(u32, AtomicU32, u32::from, u32::from);
bits!(f32, AtomicU32, f32::to_bits, f32::from_bits);
bits!(SquareSet, AtomicU64, |set: SquareSet| set.0, SquareSet);
bits!(Bounds, AtomicU16, bounds_to_bits, bounds_from_bits);

#[inline]
fn bounds_to_bits(bounds: Bounds) -> u16 {
    u16::from_le_bytes([bounds.lower() as u8, bounds.upper() as u8])
}

#[inline]
fn bounds_from_bits(bits: u16) -> Bounds {
    let [lower, upper] = bits.to_le_bytes().map(|byte| i32::from(byte as i8));
    Bounds::between(lower, upper)
}
