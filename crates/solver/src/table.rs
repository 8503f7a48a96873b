//! The hash table: what is known of positions that the search has met.

use std::ops::RangeInclusive;

use flipside_rules::{Position, Square};

/// From 1 KiB to 64 MiB.
const BUCKET_BITS: RangeInclusive<usize> = 4..=20;
/// Positions with fewer empty squares are solved in less time than a few misses of the cache take,
/// so they have a small region of their own.
const CHEAP_EMPTIES: u32 = 9;
const CHEAP_BUCKET_BITS: usize = 10;

/// Bounds on a position's margin, and the move that proved the lower one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knowledge {
    pub(crate) lower: i8,
    pub(crate) upper: i8,
    pub(crate) best: Option<Square>,
}

impl Knowledge {
    const NONE: Self = Self { lower: -64, upper: 64, best: None };
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The whole position, so that a collision can never give a wrong result.
    discs: [u64; 2],
    /// The solve that wrote this. To any other it is vacant.
    solve: u64,
    empties: u8,
    knowledge: Knowledge,
}

/// One cache line. The first entry keeps the costliest position, and the second the latest.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 2]);

#[derive(Default)]
pub(crate) struct Table {
    buckets: Vec<Bucket>,
    /// This solve uses the first `1 << bits` buckets, and the cheap positions' region after them.
    bits: usize,
    solve: u64,
}

impl Table {
    /// Forgets everything without touching it, and sizes the table for a solve of this depth.
    pub(crate) fn reset(&mut self, empties: usize) {
        self.bits = empties.saturating_sub(2).clamp(*BUCKET_BITS.start(), *BUCKET_BITS.end());
        self.solve += 1;
        let buckets = (1 << self.bits) + (1 << self.bits.min(CHEAP_BUCKET_BITS));
        if self.buckets.len() < buckets {
            self.buckets = vec![Bucket::default(); buckets];
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, position: Position) -> Knowledge {
        let discs = discs_of(position);
        let entries = &self.buckets[self.index(discs)].0;
        let found = entries.iter().find(|entry| entry.holds(discs, self.solve));
        found.map_or(Knowledge::NONE, |entry| entry.knowledge)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, position: Position, knowledge: Knowledge) {
        let (discs, solve, empties) = (discs_of(position), self.solve, position.empties() as u8);
        let index = self.index(discs);
        let [costliest, latest] = &mut self.buckets[index].0;
        let takes_first = (costliest.solve != solve) | (costliest.empties <= empties);
        if takes_first && !costliest.holds(discs, solve) {
            *latest = *costliest;
        }
        *(if takes_first { costliest } else { latest }) =
            Entry { discs, solve, empties, knowledge };
    }

    #[inline(always)]
    fn index(&self, [mover, opponent]: [u64; 2]) -> usize {
        let mixed = mover.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ opponent;
        let (first, bits) = match (mover | opponent).count_zeros() {
            ..CHEAP_EMPTIES => (1 << self.bits, self.bits.min(CHEAP_BUCKET_BITS)),
            _ => (0, self.bits),
        };
        first + (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (64 - bits)) as usize
    }
}

impl Entry {
    #[inline(always)]
    fn holds(&self, discs: [u64; 2], solve: u64) -> bool {
        (self.discs[0] ^ discs[0]) | (self.discs[1] ^ discs[1]) | (self.solve ^ solve) == 0
    }
}

#[inline]
fn discs_of(position: Position) -> [u64; 2] {
    [position.mover().0, position.opponent().0]
}
