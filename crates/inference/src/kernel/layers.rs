//! Dense layers in bytes: quantising them, and running them.
//!
//! Activations get seven bits and weights eight. Each output has its own scale, so a unit with small
//! weights loses no precision to one with large weights. The result depends on the weights alone,
//! and is the same on every machine.
//!
//! What runs them is inlined into each instruction set's entry point, where the compiler vectorises
//! it for that set.

use super::instructions::Kernel;
use super::matrix::{BLOCK, Direction, Matrix};
use crate::bytes::round_to_byte;
use crate::positions::varied_positions;
use crate::weights::Layer;

/// About five microseconds a position.
pub(crate) const MAX_CHEAP_WEIGHTS: usize = 400_000;
/// Far above any sound activation. It keeps a diverging net's outputs finite.
const MAX_LEVEL: f32 = 1e6;

const MAX_ACTIVATION: f32 = 127.0;
const MAX_WEIGHT: f32 = 127.0;

/// Games whose positions show how large each unit's activation gets.
const CALIBRATION_GAMES: usize = 32;
/// Other positions may go further, so a unit's range is this much wider than what was seen.
const HEADROOM: f32 = 1.5;
const SMALLEST_RANGE: f32 = 0.25;

/// output = (input bytes × `matrix`) · `scales` + `biases`
pub(crate) struct Linear {
    pub(crate) matrix: Matrix,
    pub(crate) scales: Vec<f32>,
    pub(crate) biases: Vec<f32>,
}

pub(crate) struct Hidden {
    pub(crate) matrix: Matrix,
    pub(crate) units: Units,
}

/// activation = relu(sum · `scales` + `biases`), or its square
pub(crate) struct Units {
    pub(crate) scales: Vec<f32>,
    pub(crate) biases: Vec<f32>,
    pub(crate) is_squared: bool,
    /// What each unit's activation is multiplied by to become a byte.
    pub(crate) gains: Vec<f32>,
}

pub(crate) fn calibration_positions() -> Vec<flipside_rules::Position> {
    varied_positions(CALIBRATION_GAMES).collect()
}

impl Linear {
    /// `dense` for inputs that come as the bytes `zero` + number · gain.
    pub(crate) fn new(dense: &Layer, zero: u8, gains: &[f32]) -> Self {
        let (mut rows, mut scales, mut biases) = (Vec::new(), Vec::new(), Vec::new());
        for (output, bias) in dense.biases.iter().enumerate() {
            let column = dense.weights[output..].iter().step_by(dense.outputs());
            let per_byte = column.zip(gains).map(|(weight, gain)| weight / gain);
            let largest = per_byte.clone().fold(1e-12, |largest: f32, w| largest.max(w.abs()));
            let scale = largest / MAX_WEIGHT;
            let row = per_byte.map(|weight| round_to_byte(weight / scale) as i8);
            let row_sum: i32 = row.clone().map(i32::from).sum();
            rows.extend(row);
            scales.push(scale);
            biases.push(bias - scale * (row_sum * i32::from(zero)) as f32);
        }
        Self { matrix: Matrix::new(rows, dense.inputs()), scales, biases }
    }
}

impl Hidden {
    /// `layers` for inputs as [`Linear::new`] takes them, of which `bytes` holds some positions'.
    pub(crate) fn stack(
        layers: &[Layer],
        mut zero: u8,
        mut gains: Vec<f32>,
        mut is_squared: bool,
        bytes: &mut Vec<u8>,
    ) -> Vec<Self> {
        let layer = |dense| {
            let Linear { matrix, scales, biases } = Linear::new(dense, zero, &gains);
            let mut sums = vec![0; bytes.len() / matrix.inputs * matrix.outputs];
            Kernel::fastest().multiply(&matrix, Direction::Forth, bytes, &mut sums);
            let units = Units::calibrated(scales, biases, is_squared, &sums, bytes);
            (zero, gains, is_squared) = (0, units.gains.clone(), false);
            Self { matrix, units }
        };
        layers.iter().map(layer).collect()
    }

    pub(crate) fn weights_in(layers: &[Self]) -> usize {
        layers.iter().map(|layer| layer.matrix.inputs * layer.matrix.outputs).sum()
    }
}

impl Units {
    /// Chooses gains with which each unit's range in some positions' `sums` fills seven bits, and
    /// leaves those positions' outputs in `bytes`.
    pub(crate) fn calibrated(
        scales: Vec<f32>,
        biases: Vec<f32>,
        is_squared: bool,
        sums: &[i32],
        bytes: &mut Vec<u8>,
    ) -> Self {
        let count = scales.len();
        let mut units = Self { scales, biases, is_squared, gains: vec![0.0; count] };
        let mut activations = vec![0.0; sums.len()];
        bytes.resize(sums.len(), 0);
        units.activate(sums, &mut activations, bytes);
        for (unit, gain) in units.gains.iter_mut().enumerate() {
            let seen = activations[unit..].iter().step_by(count).copied();
            *gain = MAX_ACTIVATION / (HEADROOM * seen.fold(SMALLEST_RANGE, f32::max));
        }
        units.activate(sums, &mut activations, bytes);
        units
    }
}

/// Room for the widest layer.
pub(crate) struct Scratch {
    pub(crate) bytes: Vec<u8>,
    pub(crate) sums: Vec<i32>,
    pub(crate) activations: Vec<f32>,
    pub(crate) direction: Direction,
}

impl Scratch {
    pub(crate) fn new(inputs: usize, hidden: &[Hidden], positions: usize) -> Self {
        let room =
            positions * hidden.iter().map(|layer| layer.matrix.outputs).fold(inputs, usize::max);
        let (bytes, sums, activations) = (vec![0; room], vec![0; room], vec![0.0; room]);
        Self { bytes, sums, activations, direction: Direction::Forth }
    }

    /// From so many positions' input `bytes` to the last layer's activations.
    #[inline(always)]
    pub(crate) fn pass_through(&mut self, hidden: &[Hidden], count: usize, kernel: Kernel) {
        let Self { bytes, sums, activations, direction } = self;
        direction.turn();
        for Hidden { matrix, units } in hidden {
            kernel.multiply(matrix, *direction, &bytes[..count * matrix.inputs], sums);
            units.activate(&sums[..count * matrix.outputs], activations, bytes);
        }
    }
}

impl Units {
    /// Turns each position's sums into its activations, both as floats and as bytes.
    #[inline(always)]
    pub(crate) fn activate(&self, sums: &[i32], activations: &mut [f32], bytes: &mut [u8]) {
        if self.gains.len().is_multiple_of(BLOCK) {
            self.activate_in_blocks::<BLOCK>(sums, activations, bytes);
        } else {
            self.activate_in_blocks::<4>(sums, activations, bytes);
        }
    }

    #[inline(always)]
    fn activate_in_blocks<const N: usize>(
        &self,
        sums: &[i32],
        activations: &mut [f32],
        bytes: &mut [u8],
    ) {
        let (sums, blocks) = (sums.as_chunks::<N>().0, self.gains.len() / N);
        let activations = &mut activations.as_chunks_mut::<N>().0[..sums.len()];
        let bytes = &mut bytes.as_chunks_mut::<N>().0[..sums.len()];
        for block in 0..blocks {
            let (scales, biases) =
                (self.scales.as_chunks::<N>().0[block], self.biases.as_chunks::<N>().0[block]);
            let (gains, mut at) = (self.gains.as_chunks::<N>().0[block], block);
            while at < sums.len() {
                let (mut found, mut rounded, sums) = ([0.0; N], [0; N], sums[at]);
                for unit in 0..N {
                    let level =
                        (sums[unit] as f32 * scales[unit] + biases[unit]).clamp(0.0, MAX_LEVEL);
                    found[unit] = level * if self.is_squared { level } else { 1.0 };
                    let scaled = found[unit] * gains[unit];
                    rounded[unit] = round_to_byte(if scaled < MAX_ACTIVATION {
                        scaled
                    } else {
                        MAX_ACTIVATION
                    });
                }
                (activations[at], bytes[at]) = (found, rounded);
                at += blocks;
            }
        }
    }
}

/// Summed in one fixed order that suits vector registers, so every kernel rounds alike.
#[inline(always)]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; BLOCK];
    for (left, right) in left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    let halves: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    (0..4).map(|lane| halves[lane] + halves[lane + 4]).sum()
}

/// Lambert's continued fraction, within 0.0002 of tanh. The system's tanh is slower, and its last
/// bit differs between platforms.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.9, 4.9);
    let square = x * x;
    let numerator = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    numerator / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_close_and_stays_in_range() {
        for x in (-2000..=2000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - x.tanh()).abs() < 2e-4, "at {x}");
            assert!(super::tanh(x).abs() <= 1.0, "at {x}");
        }
    }
}
