//! Dense layers in 8-bit integers, for the pattern net and the lookahead net.
//!
//! The instruction sets differ only in arithmetic on integers, which is exact, so all give
//! identical outputs.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod instructions;
pub(crate) mod layers;
pub(crate) mod matrix;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod prefetch;
#[cfg(target_feature = "simd128")]
mod simd128;

pub use self::instructions::Kernel;
pub(crate) use self::instructions::with_lanes;
pub(crate) use self::layers::tanh;
pub use self::prefetch::prefetch;
