//! The questions that callers ask.

use std::fmt;
use std::ops::ControlFlow;

use flipside_evaluator::Evaluator;
use flipside_rules::{Move, Position, SquareSet};

use crate::Guided;
use crate::cache::Cache;
use crate::polling::Watcher;
use crate::root::Root;
use crate::search::Search;
use crate::table::Table;

const DEFAULT_MEMORY: usize = 64 << 20;

/// The outcome of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// A best move, which may be a pass. There is none once the game is over.
    pub best: Option<Move>,
    /// The final lead in discs of the side to move. Empty squares go to the winner.
    pub margin: i32,
    /// How many positions the search visited.
    pub nodes: u64,
}

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveProgress {
    /// How many positions it has visited.
    pub nodes: u64,
    /// The margin of the position is proven to be at least this.
    pub at_least: i32,
    /// The margin of the position is proven to be at most this.
    pub at_most: i32,
}

impl SolveProgress {
    pub(crate) const NONE: Self = Self { nodes: 0, at_least: -64, at_most: 64 };
}

/// The caller stopped a solve before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solve was cancelled")]
pub struct Cancelled;

/// Solves positions, one at a time. Keep one for each thread.
///
/// It owns only hash tables, which grow with the deepest position so far: 40 KiB at 12 empty
/// squares, and by default 64 MiB at most. No answer, not even a node count or the choice among
/// equal moves, depends on what was solved before.
pub struct Solver {
    table: Table,
    cache: Cache,
    memory: usize,
}

impl Solver {
    /// A solver that has allocated nothing yet.
    pub fn new() -> Self {
        Self { table: Table::default(), cache: Cache::default(), memory: DEFAULT_MEMORY }
    }

    /// Caps its tables at so many bytes, from the next solve on. Any cap gives exact results.
    pub fn set_memory(&mut self, bytes: usize) {
        self.memory = bytes;
    }

    /// The solver with a net to order its moves, which is faster on deep positions.
    /// Each of `helpers` is the net of one more thread. Shallow positions stay on the calling one.
    pub fn guided<'a>(
        &'a mut self,
        guide: &'a mut dyn Evaluator,
        helpers: Vec<&'a mut (dyn Evaluator + Send)>,
    ) -> Guided<'a> {
        Guided { solver: self, guide, helpers }
    }

    /// The exact margin for the side to move.
    pub fn margin(&mut self, position: Position) -> i32 {
        self.margin_near(position, 0)
    }

    /// As [`margin`](Self::margin), and the faster the closer `guess` is to it.
    pub fn margin_near(&mut self, position: Position, guess: i32) -> i32 {
        finished(self.ask(position, &mut carry_on, |root| root.margin(Some(guess))))
    }

    /// The exact margin and a move that reaches it.
    pub fn solve(&mut self, position: Position) -> Solution {
        finished(self.solve_with_progress(position, carry_on))
    }

    /// The exact margin and every square that reaches it, at a fraction of the cost of
    /// [`score_moves`](Self::score_moves). The set is empty if the mover has no square to take.
    pub fn best_moves(&mut self, position: Position) -> (i32, SquareSet) {
        finished(self.ask(position, &mut carry_on, |root| {
            let margin = root.margin(None)?;
            let moves = position.legal_moves();
            Ok((margin, moves.filter(|&square| finished(root.reaches(square, margin))).collect()))
        }))
    }

    /// The mover's exact margin after each legal move, from a1 to h8. A forced pass is listed as
    /// the only move, and a finished game has none.
    pub fn score_moves(&mut self, position: Position) -> Vec<(Move, i32)> {
        finished(self.score_moves_with_progress(position, carry_on))
    }

    /// As [`solve`](Self::solve), calling `watcher` several times a millisecond.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use flipside_rules::Start;
    /// use flipside_solver::{Cancelled, Solver};
    ///
    /// let hopeless = Start::Standard.board().position();
    /// let outcome = Solver::new().solve_with_progress(hopeless, |progress| {
    ///     if progress.nodes < 100_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(outcome, Err(Cancelled));
    /// ```
    ///
    /// # Errors
    /// If the watcher breaks.
    pub fn solve_with_progress(
        &mut self,
        position: Position,
        mut watcher: impl FnMut(SolveProgress) -> ControlFlow<()>,
    ) -> Result<Solution, Cancelled> {
        self.ask(position, &mut watcher, |root| root.solve(None))
    }

    /// As [`score_moves`](Self::score_moves), calling `watcher` several times a millisecond.
    ///
    /// # Errors
    /// If the watcher breaks.
    pub fn score_moves_with_progress(
        &mut self,
        position: Position,
        mut watcher: impl FnMut(SolveProgress) -> ControlFlow<()>,
    ) -> Result<Vec<(Move, i32)>, Cancelled> {
        self.ask(position, &mut watcher, |root| root.score_moves())
    }

    fn ask<T>(
        &mut self,
        position: Position,
        watcher: Watcher,
        question: impl FnOnce(&mut Root) -> Result<T, Cancelled>,
    ) -> Result<T, Cancelled> {
        let (table, cache, _) = self.prepare(position.empties(), 1, watcher)?;
        let search = Search::new(table, cache, None, None, watcher);
        question(&mut Root { position, search, shared: None })
    }

    /// Gives an empty table, the calling thread's empty cache, and the bytes for each other one's.
    pub(crate) fn prepare(
        &mut self,
        empties: usize,
        threads: usize,
        watcher: Watcher,
    ) -> Result<(&Table, &mut Cache, usize), Cancelled> {
        let cache_bytes = Cache::MAX_BYTES.min(self.memory / 4 / threads);
        self.cache.reset(empties, cache_bytes);
        let report = || watcher(SolveProgress::NONE).continue_value().ok_or(Cancelled);
        self.table.reset(empties, self.memory - threads * cache_bytes, report)?;
        Ok((&self.table, &mut self.cache, cache_bytes))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

/// The watcher that cancels a solve once `stop` is true.
pub fn cancel_when(stop: impl Fn() -> bool) -> impl FnMut(SolveProgress) -> ControlFlow<()> {
    move |_| if stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

fn carry_on(_: SolveProgress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn finished<T>(outcome: Result<T, Cancelled>) -> T {
    outcome.expect("`carry_on` never cancels")
}
