//! Cutting a dot product into spans whose sums fit 16 bits.
//!
//! AVX2 multiplies bytes into 16-bit sums, and widening those takes a second multiplication. Most
//! weights are far below the largest, so several sums can be added before one widening, with no
//! chance of overflow whatever the inputs are.

use super::matrix::{BLOCK, Block};

/// Inputs run from 0 to 127, and so lie within this of it.
const MIDDLE: i32 = 64;

/// Neighbouring blocks of one column.
pub(super) struct Span {
    /// The first block after it.
    pub(super) end: usize,
    /// Where each 16-bit sum starts: at minus what inputs of [`MIDDLE`] would add. A sum may wrap
    /// on the way, but ends in range.
    pub(super) start: [[i16; 2]; BLOCK],
}

/// The spans of [`BLOCK`] outputs.
pub(super) struct Column {
    pub(super) spans: Vec<Span>,
    /// Gives back what the spans' starts took.
    pub(super) start: [i32; BLOCK],
}

impl Column {
    pub(super) fn new(mut blocks: &[Block]) -> Self {
        let mut column = Self { spans: Vec::new(), start: [0; BLOCK] };
        let mut end = 0;
        while !blocks.is_empty() {
            let mut reach = [0; 2 * BLOCK];
            let mut fits = |block: &&Block| {
                for (reach, pair) in reach.iter_mut().zip(pairs(block)) {
                    *reach += MIDDLE * (pair[0].abs() + pair[1].abs());
                }
                reach.iter().all(|&reach| reach <= i16::MAX.into())
            };
            let (taken, rest) = blocks.split_at(blocks.iter().take_while(&mut fits).count());
            end += taken.len();
            let mut span = Span { end, start: [[0; 2]; BLOCK] };
            for (lane, [first, second]) in taken.iter().flat_map(|block| pairs(block).enumerate()) {
                span.start[lane / 2][lane % 2] -= (MIDDLE * (first + second)) as i16;
                column.start[lane / 2] += MIDDLE * (first + second);
            }
            column.spans.push(span);
            blocks = rest;
        }
        column
    }
}

/// The two weights of each 16-bit sum.
fn pairs(block: &Block) -> impl Iterator<Item = [i32; 2]> {
    block.0.as_flattened().as_chunks().0.iter().map(|pair: &[i8; 2]| pair.map(i32::from))
}
