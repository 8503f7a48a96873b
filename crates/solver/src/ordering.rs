//! Which move to try first. The order changes the work, never the result.

use flipside_rules::{Position, Square, SquareSet};

use crate::instructions::Instructions;

/// b2, g2, b7 and g7.
const X_SQUARES: SquareSet = SquareSet(0x0042_0000_0000_4200);
/// The squares that touch a corner, and so may give it away.
const BESIDE_CORNERS: SquareSet = SquareSet(0x42c3_0000_0000_c342);

/// The worth of taking a square in the top half, which the bottom half mirrors. These weights and
/// those of [`promise`] were fitted to make the fewest nodes at 11 and 14 empty squares.
const SQUARE_WORTH: [[i8; 8]; 4] = [
    [12, 4, 4, 6, 6, 4, 4, 12],
    [4, -8, -4, -6, -6, -4, -8, 4],
    [4, -4, -6, 14, 14, -6, -4, 4],
    [6, -6, 14, 14, 14, 14, -6, 6],
];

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

#[inline(always)]
fn count(squares: SquareSet) -> i32 {
    squares.len() as i32
}

/// The better of the squares if there are any, and else all of them.
#[inline(always)]
fn prefer(squares: SquareSet, better: SquareSet) -> SquareSet {
    std::hint::select_unpredictable((squares & better).is_empty(), squares, squares & better)
}

/// The square to try next where ranking would cost more than it saves.
#[inline(always)]
pub(crate) fn by_parity(moves: SquareSet, odd: SquareSet) -> Option<Square> {
    prefer(prefer(prefer(moves, odd), !BESIDE_CORNERS), SquareSet::CORNERS).next()
}

/// The empty squares if there are exactly three, led by one in an odd quadrant.
#[inline(always)]
pub(crate) fn last_three(empty: SquareSet, odd: SquareSet) -> Option<[Square; 3]> {
    if empty.len() != 3 {
        return None;
    }
    let first = prefer(empty, odd).next()?;
    let mut rest = empty ^ first.into();
    Some([first, rest.next()?, rest.next()?])
}

/// How promising the move to `next` looks. Above all it should leave few replies: such moves are
/// often good, and their subtrees are small.
#[inline(always)]
pub(crate) fn promise(square: Square, next: Position, odd: SquareSet) -> i32 {
    let (replies, empty) = (next.legal_moves(), next.empty_squares());
    let fills_a_hole = (around(square.into()) & empty).is_empty();
    i32::from(SQUARE_WORTH[square.row().min(7 - square.row())][square.column()])
        + 4 * i32::from(odd.contains(square))
        - 8 * i32::from(fills_a_hole)
        - 18 * count(replies)
        - 24 * count(replies & SquareSet::CORNERS)
        + 2 * count(replies & BESIDE_CORNERS)
        - 4 * count(around(empty) & next.opponent())
        - 2 * count(around(next.opponent()) & empty)
        + count(around(next.mover()) & empty)
}

/// What a short search adds to [`promise`]. Far from the end, a wrong first move costs much more
/// than this does.
#[inline(always)]
pub(crate) fn foresight(cpu: impl Instructions, next: Position) -> i32 {
    match next.empties() {
        ..14 => 0,
        empties => -estimate(cpu, next, (empties.min(21) - 11) / 2, -i32::MAX, i32::MAX),
    }
}

/// Alpha-beta over [`prospects`].
fn estimate(
    cpu: impl Instructions,
    position: Position,
    depth: usize,
    alpha: i32,
    beta: i32,
) -> i32 {
    cpu.run(
        #[inline(always)]
        move || {
            if depth == 0 {
                return prospects(position) - prospects(position.pass());
            }
            let moves = position.legal_moves();
            if moves.is_empty() {
                return -estimate(cpu, position.pass(), depth - 1, -beta, -alpha);
            }
            let mut best = alpha;
            for square in moves {
                best = best.max(-estimate(cpu, position.play(square), depth - 1, -beta, -best));
                if best >= beta {
                    break;
                }
            }
            best
        },
    )
}

/// The mover's corners and its moves, present and to come.
#[inline(always)]
fn prospects(position: Position) -> i32 {
    let (moves, empty) = (position.legal_moves(), position.empty_squares());
    let exposed = position.mover() & around(empty & SquareSet::CORNERS);
    64 * count(position.mover() & SquareSet::CORNERS)
        + 16 * (count(moves) + count(moves & SquareSet::CORNERS))
        + 4 * count(around(position.opponent()) & empty)
        - 8 * count(exposed)
        - 24 * count(exposed & X_SQUARES)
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
