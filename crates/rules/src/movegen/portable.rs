//! Moves and flips in plain integer arithmetic.

use super::{INNER_COLUMNS, RAYS};
use crate::Square;

/// The empty squares from which the mover would flip something.
pub(crate) fn moves(mover: u64, opponent: u64) -> u64 {
    let inner = opponent & INNER_COLUMNS;
    let mut beyond_runs = 0;
    for (step, passable) in [(1, inner), (7, inner), (8, opponent), (9, inner)] {
        beyond_runs |= beyond_run(mover, passable, |bits| bits << step);
        beyond_runs |= beyond_run(mover, passable, |bits| bits >> step);
    }
    beyond_runs & !(mover | opponent)
}

/// The squares one step past each `passable` disc that an unbroken run joins to `from`.
#[inline(always)]
fn beyond_run(from: u64, passable: u64, step: impl Fn(u64) -> u64) -> u64 {
    // A run is at most six long: two single steps and two double ones.
    let pairs = passable & step(passable);
    let mut run = passable & step(from);
    run |= passable & step(run);
    run |= pairs & step(step(run));
    run |= pairs & step(step(run));
    step(run)
}

/// The discs that flip when the mover takes `square`.
pub(crate) fn flips(mover: u64, opponent: u64, square: Square) -> u64 {
    let (rising, falling) = RAYS.0[square.index()].split_at(4);
    let mut flips = 0;
    for ray in rising {
        let stops = ray & !opponent;
        let nearest = stops & stops.wrapping_neg();
        flips |= if nearest & mover == 0 { 0 } else { ray & (nearest - 1) };
    }
    for ray in falling {
        // With no stop on the ray this gives a1, which `& ray` and `& mover` then reject.
        let nearest = 1 << ((ray & !opponent) | 1).ilog2();
        flips |= if nearest & ray & mover == 0 { 0 } else { ray & !(nearest | (nearest - 1)) };
    }
    flips
}
