//! Discs that can never flip, which cap the margin that the other side can reach.

use flipside_rules::Position;

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;
const SIDES: u64 = COLUMN_A | COLUMN_H;
const ENDS: u64 = ROW_1 | ROW_8;

/// The index step along each of the four lines, and the squares where a line starts and ends.
const LINES: [(u32, u64, u64); 4] = [
    (1, COLUMN_A, COLUMN_H),
    (8, ROW_1, ROW_8),
    (7, ROW_1 | COLUMN_H, ROW_8 | COLUMN_A),
    (9, ROW_1 | COLUMN_A, ROW_8 | COLUMN_H),
];

/// An upper bound under gamma, if the opponent's stable discs give one.
#[inline(always)]
pub(crate) fn ceiling_below(position: Position, gamma: i32) -> Option<i32> {
    // A guess, to spare the count: the more squares are empty, the more discs are unstable.
    let likely_stable = position.opponent().len() as i32 - position.empties() as i32 - 1;
    if 64 - 2 * likely_stable > gamma {
        return None;
    }
    let ceiling = ceiling(position);
    (ceiling < gamma).then_some(ceiling)
}

/// A margin that the mover cannot exceed.
#[inline(always)]
fn ceiling(position: Position) -> i32 {
    64 - 2 * stable_discs(position.opponent().0, position.empty_squares().0).count_ones() as i32
}

/// Those of `discs` that are safe along all four lines: the line is full, or the disc is next to
/// the border or to a stable disc of its colour.
#[inline(always)]
fn stable_discs(discs: u64, empty: u64) -> u64 {
    let safe = [
        SIDES | !lines_through(empty, LINES[0]),
        ENDS | !lines_through(empty, LINES[1]),
        SIDES | ENDS | !lines_through(empty, LINES[2]),
        SIDES | ENDS | !lines_through(empty, LINES[3]),
    ];
    let mut stable = 0;
    loop {
        let mut grown = discs;
        for (safe, (step, ..)) in safe.into_iter().zip(LINES) {
            // A shift that wraps round lands on the border, which is safe anyway.
            grown &= safe | stable << step | stable >> step;
        }
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The whole lines, in one direction, that hold any of `squares`.
#[inline(always)]
fn lines_through(squares: u64, (step, starts, ends): (u32, u64, u64)) -> u64 {
    let (mut rising, mut falling) = (squares, squares);
    let (mut may_rise, mut may_fall) = (!starts, !ends);
    for distance in [step, 2 * step, 4 * step] {
        rising |= may_rise & rising << distance;
        falling |= may_fall & falling >> distance;
        may_rise &= may_rise << distance;
        may_fall &= may_fall >> distance;
    }
    rising | falling
}

#[cfg(test)]
mod tests {
    use flipside_rules::Start;
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IteratorRandom;

    use super::*;

    #[test]
    fn stable_discs_never_flip_and_cover_a_full_board() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2_000 {
            let mut position = Start::Standard.board().position();
            let mut stable = 0;
            while !position.is_over() {
                stable |= stable_discs(position.opponent().0, position.empty_squares().0);
                let Some(square) = position.legal_moves().choose(&mut rng) else {
                    position = position.pass();
                    continue;
                };
                assert_eq!(position.flips(square).0 & stable, 0);
                position = position.play(square);
            }
            if position.empties() == 0 {
                assert_eq!(ceiling(position), position.margin());
            }
        }
    }
}
