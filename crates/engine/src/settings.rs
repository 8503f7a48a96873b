//! Where an engine's games begin, and how hard it thinks.

use flipside_book::Repertoire;
use flipside_evaluator::Limit;
use flipside_player::Effort;
use flipside_rules::{Board, Start};

/// Where an engine's games begin, and how hard it thinks.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where a new game begins. Both protocols assume the default, [`Start::Tournament`].
    pub start: Board,
    /// The search for a move, in place of the default and of what NBoard's `set depth` asks for.
    pub limit: Option<Limit>,
    /// The empty squares from which it plays perfectly, likewise. With a `limit`, the default is
    /// [what suits that](Effort::solve_from_for).
    pub solve_from: Option<usize>,
    /// The book that it plays from. By default it has none.
    pub book: Option<Repertoire>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { start: Start::Tournament.board(), limit: None, solve_from: None, book: None }
    }
}

impl Settings {
    /// The effort where neither the settings nor the controller ask for another.
    pub const DEFAULT_EFFORT: Effort = Effort::new(Limit::Simulations(100_000), 20);

    pub(crate) fn effort_or(&self, other: Effort) -> Effort {
        let solve_from = self.solve_from.or(self.limit.map(Effort::solve_from_for));
        Effort::new(self.limit.unwrap_or(other.limit), solve_from.unwrap_or(other.solve_from))
    }
}
