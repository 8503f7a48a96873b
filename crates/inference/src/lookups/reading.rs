//! Reading all placements' numbers from a position, sixteen at a time.
//!
//! A number is a sum over squares, of a digit times the square's worth. So it can be added up from the
//! board's rows, or from the number before a move and the few squares that the move changes.

use std::array::from_fn;

use flipside_rules::{Position, Square, SquareSet};

use super::Lookups;
use super::shape::Sight;
use crate::lanes::{LANES, Lanes, Numbers, Portable};

/// Most moves flip no more, and a fixed count spares the processor a guess.
const USUAL_FLIPS: usize = 4;

/// Sixteen placements.
pub(super) struct Group {
    /// Each square's worth, and a zero for no square.
    worths: [Numbers; 65],
    /// For each half of a row of the board and each set of its squares, the sum of their worths. Tables
    /// for whole rows would not stay in the first cache.
    half_row_worths: [[Numbers; 16]; 16],
    mover_digits: Numbers,
    opponent_digits: Numbers,
    /// 1 for each placement that sees moves, if any does.
    sees_moves: Option<Numbers>,
    first_rows: [u32; LANES],
}

/// A shape in one place on the board.
pub(crate) struct Placement {
    pub(crate) squares: Vec<Square>,
    pub(crate) sight: Sight,
    pub(crate) first_row: usize,
}

impl Group {
    pub(super) fn new(placements: &[Placement]) -> Self {
        let each = |number: fn(Sight) -> u16| {
            Numbers(from_fn(|lane| placements.get(lane).map_or(0, |it| number(it.sight))))
        };
        let mut worths = [Numbers::default(); 65];
        for (lane, placement) in placements.iter().enumerate() {
            for (place, square) in (0..).zip(&placement.squares) {
                worths[square.index()].0[lane] = placement.sight.base().pow(place) as u16;
            }
        }
        let in_half_row = |half: usize| {
            let squares = |set| SquareSet((set as u64) << (4 * half));
            let add = |sum: Numbers, square: Square| Portable.add(sum, worths[square.index()]);
            from_fn(|set| squares(set).fold(Numbers::default(), add))
        };
        let sees_moves = each(|sight| (sight == Sight::DiscsAndMoves).into());
        Self {
            half_row_worths: from_fn(in_half_row),
            worths,
            mover_digits: each(Sight::mover),
            opponent_digits: each(|sight| sight.mover() + 1),
            sees_moves: sees_moves.0.contains(&1).then_some(sees_moves),
            first_rows: from_fn(|lane| placements.get(lane).map_or(0, |it| it.first_row as u32)),
        }
    }

    #[inline(always)]
    fn worth_of(&self, cpu: impl Lanes, squares: SquareSet) -> Numbers {
        let mut sum = Numbers::default();
        for (half, worths) in self.half_row_worths.iter().enumerate() {
            sum = cpu.add(sum, worths[(squares.0 >> (4 * half)) as usize % 16]);
        }
        sum
    }

    #[inline(always)]
    fn of_discs(&self, cpu: impl Lanes, mover: Numbers, opponent: Numbers) -> Numbers {
        cpu.add(
            cpu.multiply(mover, self.mover_digits),
            cpu.multiply(opponent, self.opponent_digits),
        )
    }

    #[inline(always)]
    fn rows(
        &self,
        cpu: impl Lanes,
        mut numbers: Numbers,
        [own, other]: [SquareSet; 2],
    ) -> [u32; LANES] {
        if let Some(sees_moves) = self.sees_moves {
            let (own, other) = (self.worth_of(cpu, own), self.worth_of(cpu, other));
            numbers =
                cpu.add(numbers, cpu.multiply(cpu.add(own, cpu.add(other, other)), sees_moves));
        }
        cpu.add_wide(self.first_rows, numbers)
    }
}

impl Lookups {
    /// The room that reading one position takes. Its lookups' rows come first.
    pub(crate) fn stride(&self) -> usize {
        self.len().next_multiple_of(LANES)
    }

    /// How much [`read`](Self::read) leaves for [`read_child`](Self::read_child).
    pub(crate) fn groups(&self) -> usize {
        self.groups.len()
    }

    /// Writes each lookup's row, and returns both sides' legal moves. As far as it reaches, `turned`
    /// gets the numbers that the discs would give if the other side were to move.
    #[inline(always)]
    pub(crate) fn read(
        &self,
        cpu: impl Lanes,
        position: Position,
        rows: &mut [u32],
        turned: &mut [Numbers],
    ) -> [SquareSet; 2] {
        let moves = position.moves_of_both();
        for (at, (group, rows)) in self.groups.iter().zip(rows.as_chunks_mut().0).enumerate() {
            let (mover, opponent) =
                (group.worth_of(cpu, position.mover()), group.worth_of(cpu, position.opponent()));
            *rows = group.rows(cpu, group.of_discs(cpu, mover, opponent), moves);
            if let Some(turned) = turned.get_mut(at) {
                *turned = group.of_discs(cpu, opponent, mover);
            }
        }
        self.count(position, moves, rows);
        moves
    }

    /// As [`read`](Self::read), for the `child` that comes of taking `square` and these `flips`.
    #[inline(always)]
    pub(crate) fn read_child(
        &self,
        cpu: impl Lanes,
        child: Position,
        (square, flips): (Square, SquareSet),
        turned: &[Numbers],
        rows: &mut [u32],
    ) -> [SquareSet; 2] {
        let (moves, mut further) = (child.moves_of_both(), flips.0);
        let usual: [usize; USUAL_FLIPS] = from_fn(|_| {
            let next = further.trailing_zeros() as usize;
            further &= further.wrapping_sub(1);
            next
        });
        for ((group, turned), rows) in self.groups.iter().zip(turned).zip(rows.as_chunks_mut().0) {
            let mut numbers =
                cpu.add(*turned, cpu.multiply(group.worths[square.index()], group.opponent_digits));
            // A flip raises a digit by one.
            for flipped in usual {
                numbers = cpu.add(numbers, group.worths[flipped]);
            }
            for flipped in SquareSet(further) {
                numbers = cpu.add(numbers, group.worths[flipped.index()]);
            }
            *rows = group.rows(cpu, numbers, moves);
        }
        self.count(child, moves, rows);
        moves
    }

    #[inline(always)]
    fn count(&self, position: Position, moves: [SquareSet; 2], rows: &mut [u32]) {
        for (count, table) in self.spec.counts.iter().zip(&self.tables[self.shapes.len()..]) {
            count.read(position, moves, table.rows.start, &mut rows[table.lookups.start..]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lookups::LookupConfig;
    use crate::positions::varied_positions;

    #[test]
    fn rows_agree_with_reading_each_square_from_scratch_or_from_the_parent() {
        let lookups = LookupConfig::of_presets().compiled();
        let (mut rows, mut turned) =
            (vec![0; lookups.stride()], vec![Numbers::default(); lookups.groups()]);
        let naive = |position: Position| {
            let has = |set: SquareSet, square| usize::from(set.contains(square));
            let digit = |sight, square| match sight {
                Sight::Discs => {
                    has(position.mover(), square) + 2 * has(position.opponent(), square)
                }
                Sight::DiscsAndMoves => {
                    has(position.legal_moves(), square)
                        + 2 * has(position.pass().legal_moves(), square)
                        + 4 * has(position.mover(), square)
                        + 5 * has(position.opponent(), square)
                }
            };
            let row = |Placement { squares, sight, first_row }: &Placement| {
                let digits = squares.iter().rev().map(|&square| digit(*sight, square));
                (first_row + digits.fold(0, |sum, digit| sight.base() * sum + digit)) as u32
            };
            lookups.placements.iter().map(row).collect::<Vec<_>>()
        };
        let mut most_flips = 0;
        for position in varied_positions(4) {
            lookups.read(Portable, position, &mut rows, &mut turned);
            assert!(rows.starts_with(&naive(position)));
            for square in position.legal_moves() {
                let (child, flips) = (position.play(square), position.flips(square));
                lookups.read_child(Portable, child, (square, flips), &turned, &mut rows);
                assert!(rows.starts_with(&naive(child)));
                most_flips = most_flips.max(flips.len());
            }
        }
        assert!(most_flips > USUAL_FLIPS);
    }
}
