//! The lookahead net's learnt policy, which names the moves that are worth judging.
//!
//! Each pattern has a logit for each of its empty squares, and a move's is the sum of those of the
//! patterns that it lies in. For all moves together, that costs less than judging one of them.

use std::sync::Arc;

use flipside_rules::{Position, Square, SquareSet};

use crate::bytes::{INPUT_GAIN, INPUT_ZERO, embedding_to_byte};
use crate::kernel::{Kernel, with_lanes};
use crate::lookups::Lookups;
use crate::weights::Weights;

/// Stored logits stay within ±1, as embeddings do, and are multiplied by this.
pub const LOGIT_SCALE: f32 = 2.0;
/// A move is judged unless its logit is further than this below the favourite's.
pub(super) const MAX_DOUBT: f32 = 2.7;
/// Against so few discs every move is judged, since one may wipe them out.
pub(super) const FEW_DISCS: usize = 8;
/// A move's terms come in groups of this many, which spares the processor guesses at their number.
const GROUP: usize = 4;

/// One pattern's say on one square: the logit at `offset` + `squares` × the row that it looked up.
#[derive(Clone, Copy, Default)]
struct Term {
    lookup: u16,
    /// 0 in a term that only fills its group.
    squares: u16,
    offset: u32,
}

/// Where a move's logits are found, before mirror images share them.
pub struct MoveTerms {
    lookups: Arc<Lookups>,
    by_square: [Vec<[Term; GROUP]>; 64],
}

impl MoveTerms {
    /// `None` for a net without this policy.
    pub fn of(weights: &Weights) -> Option<Self> {
        let lookups =
            (!weights.move_logits.is_empty()).then(|| weights.config.lookups.compiled())?;
        let (mut terms, mut first): ([Vec<Term>; 64], usize) =
            (std::array::from_fn(|_| Vec::new()), 0);
        for (shape, table) in lookups.shapes.iter().zip(&lookups.tables) {
            let squares = shape.squares();
            for (lookup, placement) in table.lookups.clone().zip(&shape.placements) {
                for (place, square) in placement.iter().enumerate() {
                    let offset = (first + place).wrapping_sub(table.rows.start * squares) as u32;
                    terms[square.index()].push(Term {
                        lookup: lookup as u16,
                        squares: squares as u16,
                        offset,
                    });
                }
            }
            first += shape.numbers() * squares;
        }
        let by_square = terms.map(|mut terms| {
            let filler = Term { offset: first as u32, ..Term::default() };
            terms.resize(terms.len().next_multiple_of(GROUP), filler);
            terms.as_chunks().0.to_vec()
        });
        Some(Self { lookups, by_square })
    }

    /// A filler's is one past the last.
    #[inline(always)]
    fn for_each(&self, square: Square, rows: &[u32], mut take: impl FnMut(usize)) {
        for group in &self.by_square[square.index()] {
            for term in group {
                let row = rows[usize::from(term.lookup)];
                take(term.offset.wrapping_add(row * u32::from(term.squares)) as usize);
            }
        }
    }

    /// Lists each legal move with the index of each of its [`Weights::move_logits`].
    pub fn list(&self, position: Position, terms: &mut Vec<(Square, u32)>) {
        let rows = with_lanes!(Kernel::fastest(), cpu => self.lookups.rows_of(cpu, &[position]));
        let shared = &self.lookups.shared_logits().indices;
        terms.clear();
        for square in position.legal_moves() {
            self.for_each(square, &rows, |at| terms.extend(shared.get(at).map(|&it| (square, it))));
        }
    }
}

/// The policy in bytes. Sums of them are exact, so every device judges the same moves.
pub struct MovePolicy {
    terms: MoveTerms,
    logits: Vec<i8>,
}

impl MovePolicy {
    /// `None` for a net without one.
    pub fn of(weights: &Weights) -> Option<Self> {
        let terms = MoveTerms::of(weights)?;
        let signed = |&logit: &f32| embedding_to_byte(logit).wrapping_sub(INPUT_ZERO) as i8;
        let shared: Vec<_> = weights.move_logits.iter().map(signed).chain([0]).collect();
        let unshared = |&at: &u32| shared[(at as usize).min(shared.len() - 1)];
        let logits =
            terms.lookups.shared_logits().indices.iter().map(unshared).chain([0]).collect();
        Some(Self { terms, logits })
    }

    /// Writes the logit of each of the `moves`, from the position's `rows`.
    #[inline(always)]
    pub(super) fn write_logits(&self, moves: SquareSet, rows: &[u32], logits: &mut [f32; 64]) {
        for square in moves {
            let mut sum = 0;
            self.terms.for_each(square, rows, |at| sum += i32::from(self.logits[at]));
            logits[square.index()] = sum as f32 * (LOGIT_SCALE / INPUT_GAIN);
        }
    }
}

/// Those of a position's `moves` that are worth judging, and the highest logit.
#[inline(always)]
pub fn plausible(position: Position, moves: SquareSet, logits: &[f32; 64]) -> (SquareSet, f32) {
    let higher = |top, square: Square| {
        if logits[square.index()] > top { logits[square.index()] } else { top }
    };
    let top = moves.fold(f32::MIN, higher);
    let least = if position.opponent().len() > FEW_DISCS { top - MAX_DOUBT } else { f32::MIN };
    let bit = |square: Square| u64::from(logits[square.index()] >= least) << square.index();
    (SquareSet(moves.map(bit).sum()), top)
}
