//! Fast inference for the pattern net and the lookahead net, in 8-bit integers.
//!
//! The instruction sets differ only in how they multiply by a matrix, which is exact, so all give
//! identical outputs.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod instructions;
mod layers;
mod lookahead;
mod matrix;
mod patterns;
mod prefetch;

pub use self::instructions::Kernel;
pub(crate) use self::layers::tanh;
pub(crate) use self::lookahead::{LookaheadEvaluator, QuantizedLookahead};
pub(crate) use self::patterns::{PatternEvaluator, QuantizedPatterns};
pub use self::prefetch::prefetch;
