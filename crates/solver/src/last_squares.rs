//! The last four empty squares, where most of the nodes are and bookkeeping no longer pays.
//!
//! Each function answers as [`Search::probe`](crate::search::Search::probe) does, and adds the
//! positions that it visits to `nodes`.

use flipside_rules::{Position, RAYS, Square, SquareSet};

use crate::instructions::Instructions;
use crate::ordering;

/// Lower than any margin: what a side without a move has found.
pub(crate) const NO_MOVE: i32 = -66;

/// For a place in a line that is otherwise full, and the mover's discs in it: how many flip.
static FLIPS_IN_LINE: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, discs) = (entry / 256, (entry % 256) as u8);
        let (above, below) = (discs >> place >> 1, discs << (7 - place) << 1);
        // With no disc to close the run, the count of zeros is 8.
        counts[place][discs as usize] =
            (above.trailing_zeros() % 8 + below.leading_zeros() % 8) as u8;
        entry += 1;
    }
    counts
};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut square = 0;
    while square < 64 {
        let rays = &RAYS.0[square];
        diagonals[square] = [rays[1] | rays[5], rays[3] | rays[7]];
        square += 1;
    }
    diagonals
};

/// How many discs the owner of `discs` flips by taking the only empty square.
#[inline(always)]
fn last_flips(discs: u64, square: Square) -> i32 {
    let (column, row) = (square.column(), square.row());
    // Each multiplication gathers the squares of a line in the top byte.
    let in_column = (discs >> column & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let [falling, rising] = DIAGONALS[square.index()];
    let by_column = |line: u64| FLIPS_IN_LINE[column][usize::from(line as u8)];
    i32::from(
        FLIPS_IN_LINE[row][in_column as usize]
            + by_column(discs >> (8 * row))
            + by_column((discs & falling).wrapping_mul(COLUMN_A) >> 56)
            + by_column((discs & rising).wrapping_mul(COLUMN_A) >> 56),
    )
}

/// The exact margin with one empty square.
#[inline(always)]
fn one(position: Position, square: Square, nodes: &mut u64) -> i32 {
    *nodes += 1;
    let lead = 2 * position.mover().len() as i32 - 63;
    match last_flips(position.mover().0, square) {
        0 => match last_flips(position.opponent().0, square) {
            0 => lead + lead.signum(),
            flips => lead - 2 * flips - 1,
        },
        flips => lead + 2 * flips + 1,
    }
}

/// Tries each of the squares in turn, with the call that finishes the game after it. If the mover
/// can take none, the opponent tries.
macro_rules! try_in_turn {
    ($cpu:ident, $position:ident, $gamma:ident, $nodes:ident, |$next:ident| $($square:ident => $rest:expr),+) => {{
        let (mut position, mut $gamma, mut sign) = ($position, $gamma, 1);
        loop {
            *$nodes += 1;
            let mut best = NO_MOVE;
            $(
                let flips = $cpu.flips(position, $square);
                if !flips.is_empty() {
                    let $next = position.place($square, flips);
                    best = best.max(-$rest);
                    if best > $gamma {
                        break sign * best;
                    }
                }
            )+
            if best != NO_MOVE {
                break sign * best;
            }
            if sign < 0 {
                break $position.margin();
            }
            (position, $gamma, sign) = (position.pass(), -$gamma, -1);
        }
    }};
}

#[inline(always)]
fn two(
    cpu: impl Instructions,
    position: Position,
    gamma: i32,
    [a, b]: [Square; 2],
    nodes: &mut u64,
) -> i32 {
    try_in_turn!(cpu, position, gamma, nodes, |next|
        a => one(next, b, nodes),
        b => one(next, a, nodes)
    )
}

#[inline(always)]
fn three(
    cpu: impl Instructions,
    position: Position,
    gamma: i32,
    [a, b, c]: [Square; 3],
    nodes: &mut u64,
) -> i32 {
    try_in_turn!(cpu, position, gamma, nodes, |next|
        a => two(cpu, next, -gamma, [b, c], nodes),
        b => two(cpu, next, -gamma, [a, c], nodes),
        c => two(cpu, next, -gamma, [a, b], nodes)
    )
}

/// Takes a position with exactly four empty squares, and its legal moves, of which it has some.
#[inline(always)]
pub(crate) fn four(
    cpu: impl Instructions,
    position: Position,
    mut moves: SquareSet,
    gamma: i32,
    nodes: &mut u64,
) -> i32 {
    let odd = ordering::odd_quadrants(position);
    let mut best = NO_MOVE;
    while let Some(square) = ordering::by_parity(moves, odd) {
        moves = moves ^ square.into();
        let next = position.place(square, cpu.flips(position, square));
        let squares = ordering::last_three(next.empty_squares(), odd ^ ordering::quadrant(square));
        best = best.max(-three(cpu, next, -gamma, squares, nodes));
        if best > gamma {
            break;
        }
    }
    best
}
