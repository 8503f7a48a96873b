//! A short search over rules of thumb, which orders moves far from the end when no guide does.

use flipside_rules::{Position, SquareSet};

use crate::instructions::Instructions;
use crate::lines::around;
use crate::ordering::X_SQUARES;

/// From this many empty squares, it is worth its time.
pub(crate) const FORESIGHT_EMPTIES: usize = 15;

/// What a short search adds to a move's promise. Far from the end, a wrong first move costs much more
/// than this does.
#[inline(always)]
pub(crate) fn presearch(cpu: impl Instructions, next: Position) -> i32 {
    let depth = (next.empties().min(21) - 11) / 2;
    -estimate(cpu, next, depth, -i32::MAX, i32::MAX)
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
    let exposed = position.mover() & SquareSet(around((empty & SquareSet::CORNERS).0));
    64 * count(position.mover() & SquareSet::CORNERS)
        + 16 * (count(moves) + count(moves & SquareSet::CORNERS))
        + 4 * count(SquareSet(around(position.opponent().0)) & empty)
        - 8 * count(exposed)
        - 24 * count(exposed & SquareSet(X_SQUARES))
}

#[inline(always)]
fn count(squares: SquareSet) -> i32 {
    squares.len() as i32
}
