//! Which move to try first. The order changes the work, never the result.

use flipside_rules::{Position, Square, SquareSet};

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The quadrant that holds a square.
#[inline(always)]
pub(crate) fn quadrant(square: Square) -> SquareSet {
    SquareSet(QUADRANTS[square.column() / 4 + square.row() / 4 * 2])
}

/// The quadrants with an odd number of empty squares. Who moves there first tends to move there
/// last, and the last disc in a region stays.
#[inline(always)]
pub(crate) fn odd_quadrants(position: Position) -> SquareSet {
    let empty = position.empty_squares().0;
    let if_odd = |quadrant: u64| quadrant * u64::from((empty & quadrant).count_ones() % 2);
    SquareSet(QUADRANTS.into_iter().map(if_odd).sum())
}

/// The squares that touch any of these.
#[inline(always)]
fn around(squares: SquareSet) -> SquareSet {
    let bits = squares.0;
    let row = bits | (bits << 1 & 0xfefe_fefe_fefe_fefe) | (bits >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
    SquareSet(row | row << 8 | row >> 8)
}

/// How promising a move looks. Above all it should leave few replies: such moves are often good,
/// and their subtrees are small.
#[inline(always)]
pub(crate) fn promise(square: Square, next: Position, odd: SquareSet) -> i32 {
    let count = |squares: SquareSet| squares.len() as i32;
    let replies = next.legal_moves();
    let empty = next.empty_squares();
    4 * i32::from(SquareSet::CORNERS.contains(square)) + 2 * i32::from(odd.contains(square))
        - 4 * (count(replies) + count(replies & SquareSet::CORNERS))
        - count(around(next.opponent()) & empty)
}

/// Moves that come out by falling rank. It sorts lazily, as the first move usually settles a node.
pub(crate) struct Ranking {
    /// Each is a rank above six bits of square index.
    keys: [i32; 64],
    len: usize,
}

impl Ranking {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { keys: [0; 64], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, square: Square, rank: i32) {
        self.keys[self.len % 64] = rank << 6 | square.index() as i32;
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Square> {
        self.len = self.len.checked_sub(1)?;
        let mut best = self.keys[self.len];
        for key in &mut self.keys[..self.len] {
            (*key, best) = (best.min(*key), best.max(*key));
        }
        Square::from_index(best as usize % 64)
    }
}
