//! A layer's weights as bytes, and the portable multiplication that the SIMD ones must equal.

/// The outputs that the widest register sums at once.
pub(crate) const BLOCK: usize = 16;

/// The weights from four neighbouring inputs to [`BLOCK`] outputs: one dot-product instruction's
/// worth, and one cache line.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [[i8; 4]; BLOCK]);

/// The order in which a multiplication takes its outputs. The sums are the same in either.
///
/// The weights are a little too large for the first cache. Going forth and back in turn begins each
/// pass with those that the last one left there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forth,
    Back,
}

impl Direction {
    pub(crate) fn turn(&mut self) {
        *self = if *self == Self::Forth { Self::Back } else { Self::Forth };
    }

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn through(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |index| if self == Self::Forth { index } else { count - 1 - index })
    }
}

pub(crate) struct Matrix {
    /// A multiple of 4.
    pub(crate) inputs: usize,
    /// A multiple of [`BLOCK`].
    pub(crate) outputs: usize,
    /// One row for each output.
    rows: Vec<i8>,
    /// The same weights: all blocks of the first [`BLOCK`] outputs, then those of the next.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    pub(crate) blocks: Vec<Block>,
}

impl Matrix {
    pub(crate) fn new(rows: Vec<i8>, inputs: usize) -> Self {
        Self {
            inputs,
            outputs: rows.len() / inputs,
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "simd128"
            ))]
            blocks: blocks(rows.as_chunks().0, inputs / 4),
            rows,
        }
    }

    /// For each position's row of `inputs`, all below 128, writes its row of `sums`.
    pub(crate) fn multiply(&self, inputs: &[u8], sums: &mut [i32]) {
        let positions = inputs.chunks_exact(self.inputs).zip(sums.chunks_exact_mut(self.outputs));
        for (inputs, sums) in positions {
            for (sum, row) in sums.iter_mut().zip(self.rows.chunks_exact(self.inputs)) {
                // Two signed factors are the form that compilers turn into dot-product instructions.
                let product =
                    |(&input, &weight): (&u8, &i8)| i32::from(input as i8) * i32::from(weight);
                *sum = inputs.iter().zip(row).map(product).sum();
            }
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
fn blocks(quads: &[[i8; 4]], quads_a_row: usize) -> Vec<Block> {
    let blocks = quads.chunks_exact(BLOCK * quads_a_row).flat_map(|rows| {
        (0..quads_a_row)
            .map(|quad| Block(std::array::from_fn(|row| rows[row * quads_a_row + quad])))
    });
    blocks.collect()
}
