//! The instruction sets, of which the fastest is chosen at run time.

use std::fmt;
use web_time::Instant;

use super::matrix::{Direction, Matrix};
#[cfg(target_arch = "aarch64")]
use super::neon::{DotProduct, Neon};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::lanes::Lanes;

#[cfg(target_arch = "x86_64")]
const PEAK_ROUNDS: u64 = 10_000_000;

/// As [`Kernel::widened`], for code that takes the kernel's [`Lanes`](crate::lanes::Lanes).
macro_rules! with_lanes {
    ($kernel:expr, $cpu:ident => $code:expr) => {{
        let kernel: $crate::Kernel = $kernel;
        match kernel.lanes() {
            Some($cpu) => kernel.widened(
                #[inline(always)]
                || $code,
            ),
            None => {
                let $cpu = $crate::lanes::Portable;
                $code
            }
        }
    }};
}
pub(crate) use with_lanes;

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    DotProduct(DotProduct),
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
    Portable,
}

impl Kernel {
    /// The kernels that this machine can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "aarch64")]
            DotProduct::detect().map(InstructionSet::DotProduct),
            #[cfg(target_arch = "aarch64")]
            Some(InstructionSet::Neon),
            #[cfg(target_feature = "simd128")]
            Some(InstructionSet::Simd128),
            Some(InstructionSet::Portable),
        ];
        detected.into_iter().flatten().map(Self)
    }

    /// The one that [`Net::evaluator`](crate::Net::evaluator) uses.
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self(InstructionSet::Portable))
    }

    /// Measures the most 8-bit multiply-adds that one core can do in a second with these
    /// instructions, on registers alone. It takes a few tenths of a second. Only the kernels for
    /// x86-64 have such a figure.
    pub fn peak_multiply_adds_per_second(self) -> Option<f64> {
        let measure = |_| {
            let started = Instant::now();
            let multiply_adds: u64 = match self.0 {
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512(cpu) => Some(cpu.spin(PEAK_ROUNDS)),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2(cpu) => Some(cpu.spin(PEAK_ROUNDS)),
                _ => None,
            }?;
            Some(multiply_adds as f64 / started.elapsed().as_secs_f64())
        };
        (0..10).filter_map(measure).reduce(f64::max)
    }

    /// Runs a closure that is marked `#[inline(always)]`, as is all that it calls, so that the compiler
    /// vectorises it for this instruction set. Floats round as they would without.
    #[inline(always)]
    pub fn widened<T>(self, job: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(cpu) => cpu.widened(job),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(cpu) => cpu.widened(job),
            _ => job(),
        }
    }

    /// `None` if it has no better ones than the portable.
    #[inline(always)]
    pub(crate) fn lanes(self) -> Option<impl Lanes> {
        #[cfg(target_arch = "x86_64")]
        return avx2::Avx2::detect().filter(|_| self.0 != InstructionSet::Portable);
        #[cfg(target_feature = "simd128")]
        return (self.0 != InstructionSet::Portable).then_some(super::simd128::Simd128);
        #[cfg(target_arch = "aarch64")]
        return (self.0 != InstructionSet::Portable).then_some(Neon);
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        )))]
        None::<crate::lanes::Portable>
    }

    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn multiply(self, matrix: &Matrix, way: Direction, inputs: &[u8], sums: &mut [i32]) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(cpu) => cpu.multiply(matrix, way, inputs, sums),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(cpu) => cpu.multiply(matrix, way, inputs, sums),
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => super::simd128::multiply(matrix, inputs, sums),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::DotProduct(cpu) => cpu.multiply(matrix, inputs, sums),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => Neon::multiply_matrix(matrix, inputs, sums),
            InstructionSet::Portable => matrix.multiply(inputs, sums),
        }
    }
}

impl fmt::Display for Kernel {
    /// `avx512`, `avx2`, `dotprod`, `neon`, `simd128` or `portable`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => "simd128",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::DotProduct(_) => "dotprod",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => "neon",
            InstructionSet::Portable => "portable",
        })
    }
}

#[cfg(test)]
mod tests {
    use flipside_evaluator::Evaluation;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::kernel::matrix::BLOCK;
    use crate::positions::varied_positions;
    use crate::weights::Weights;
    use crate::{Architecture, Net, NetConfig};

    #[test]
    fn every_kernel_gives_the_portable_ones_outputs_with_weights_that_are_all_in_use() {
        if let Ok(expected) = std::env::var("EXPECTED_KERNEL") {
            assert_eq!(Kernel::fastest().to_string(), expected);
        }
        let (mut rng, positions) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Vec::from_iter(varied_positions(2)));
        for (architecture, embedding_width) in [
            (Architecture::Patterns, 4),
            (Architecture::Lookahead, 16),
            (Architecture::Lookahead, 64),
        ] {
            let config = NetConfig {
                architecture,
                embedding_width,
                hidden: vec![32, 16],
                policy: true,
                ..<_>::default()
            };
            let mut weights = Weights::random(&config, 1);
            for number in weights.embeddings.iter_mut().chain(&mut weights.move_logits) {
                *number = rng.random_range(-0.5..0.5);
            }
            let net = Net::new(weights).unwrap();
            let outputs = |kernel| {
                let mut found = vec![Evaluation::flat(0.0); positions.len()];
                net.evaluator_on(kernel).evaluate(&positions, &mut found);
                found
            };
            let expected = outputs(Kernel(InstructionSet::Portable));
            assert_ne!(expected[10].value, expected[20].value);
            assert!(Kernel::available().all(|kernel| outputs(kernel) == expected), "{config}");
        }
    }

    #[test]
    fn no_sum_overflows_on_the_inputs_that_are_worst_for_its_weights() {
        let (inputs, mut rng) = (256, Xoshiro256PlusPlus::seed_from_u64(1));
        for largest in [1, 20, 50, 64, 127] {
            let extreme =
                (0..inputs * BLOCK).map(|_| *[-largest, largest].choose(&mut rng).unwrap());
            let mut rows: Vec<i8> = extreme.collect();
            rows.extend((0..inputs * BLOCK).map(|_| rng.random_range(-largest..=largest)));
            rows.extend(
                [largest, -largest].repeat(BLOCK / 2).iter().flat_map(|&w| vec![w; inputs]),
            );
            // For each output, the positions that make it largest and smallest.
            let worst =
                |sign: i8| rows.iter().map(move |w| if w.signum() == sign { 127 } else { 0 });
            let bytes: Vec<u8> = worst(1).chain(worst(-1)).collect();
            let matrix = Matrix::new(rows, inputs);
            let sums = |kernel: Kernel| {
                let mut sums = vec![0; bytes.len() / inputs * matrix.outputs];
                kernel.multiply(&matrix, Direction::Forth, &bytes, &mut sums);
                sums
            };
            let expected = sums(Kernel(InstructionSet::Portable));
            assert!(Kernel::available().all(|kernel| sums(kernel) == expected), "{largest}");
        }
    }
}
