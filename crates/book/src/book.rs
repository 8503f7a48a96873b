//! What a book holds, and looking things up in it.

use std::collections::BTreeMap;

use flipside_evaluator::ValueTarget;
use flipside_rules::{Position, Square, Start, Symmetry};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// Margins are kept as whole numbers, with so many to a disc.
pub(crate) const PER_DISC: f32 = 100.0;
/// The first four moves are played from at least so many empty squares.
pub(crate) const EARLY_EMPTIES: usize = 57;

/// Positions of the opening, with a margin for each of their moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Book {
    pub(crate) source: Source,
    /// By canonical position, in the order of its legal moves, of which it has at least one.
    pub(crate) margins: BTreeMap<Position, Box<[i16]>>,
    /// What is left of the round that it is growing by.
    pub(crate) planned: Vec<Position>,
}

/// What a book is grown from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// What tells the evaluator from others, such as the hash of a net's weights.
    pub net: String,
    /// Under [`ValueTarget::Outcome`], margins only rank the moves.
    pub value_target: ValueTarget,
    /// The search of each position.
    pub simulations: u32,
    /// Where its lines begin.
    pub start: Start,
}

impl Source {
    /// A search that takes about a tenth of a second, and outdoes a player's in a fast game.
    pub const DEFAULT_SIMULATIONS: u32 = 20_000;
}

/// What a book knows of a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BookMove {
    /// The move.
    pub square: Square,
    /// The final lead in discs that it promises the mover.
    pub margin: f32,
    /// Whether the position after it is in the book too.
    pub goes_on: bool,
}

impl Book {
    /// Moves that give away less than so many discs are about equal to the best.
    pub const ABOUT_EQUAL: f32 = 1.0;

    /// A book with no positions yet.
    pub fn new(source: Source) -> Self {
        Self { source, margins: BTreeMap::new(), planned: Vec::new() }
    }

    /// What it is grown from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// How many positions it holds.
    pub fn len(&self) -> usize {
        self.margins.len()
    }

    /// Whether it holds no position.
    pub fn is_empty(&self) -> bool {
        self.margins.is_empty()
    }

    /// Every legal move of a position, the best first. Outside the book there is none.
    pub fn moves(&self, position: Position) -> Vec<BookMove> {
        let images = Symmetry::ALL.map(|symmetry| (position.transformed(symmetry), symmetry));
        let (canonical, symmetry) =
            images.into_iter().min_by_key(|&(image, _)| image).expect("there are eight");
        let Some(margins) = self.margins.get(&canonical) else { return Vec::new() };
        let describe = |square| {
            let place = canonical.legal_moves().position(|it| it == symmetry.square(square))?;
            let goes_on = self.margins.contains_key(&successor(position, square).0);
            Some(BookMove { square, margin: f32::from(margins[place]) / PER_DISC, goes_on })
        };
        let mut moves = Vec::from_iter(position.legal_moves().filter_map(describe));
        moves.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        moves
    }

    /// A move to play: the best, or now and then one that is [about equal](Self::ABOUT_EQUAL). The
    /// first four moves stray twice as far. All of its chance comes from `seed`.
    ///
    /// There is none unless the book goes on after its best move. Such a move rests on one search,
    /// which a player may well outdo.
    pub fn choose(&self, position: Position, seed: u64) -> Option<BookMove> {
        let (moves, mut rng) = (self.moves(position), Xoshiro256PlusPlus::seed_from_u64(seed));
        moves.first().filter(|best| best.goes_on)?;
        let leeway =
            Self::ABOUT_EQUAL * if position.empties() >= EARLY_EMPTIES { 2.0 } else { 1.0 };
        let misjudge = |one: BookMove| (one, one.margin + rng.random_range(0.0..leeway));
        let misjudged = moves.into_iter().filter(|one| one.goes_on).map(misjudge);
        misjudged.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(one, _)| one)
    }
}

/// The canonical position after a move and any pass that it forces, and the sign that turns a
/// margin there into the mover's.
pub(crate) fn successor(position: Position, square: Square) -> (Position, i16) {
    let next = position.play(square);
    if next.must_pass() { (next.pass().canonical(), 1) } else { (next.canonical(), -1) }
}
