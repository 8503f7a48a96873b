//! The search and the solver, made to stop on request.

use std::ops::ControlFlow;

use flipside_mcts::{Evaluator, Limit, Search, SearchConfig};
use flipside_rules::{Move, Position, Start};
use flipside_solver::{Progress, Solver};

use crate::Score;

/// How hard to look at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// When the search ends.
    pub limit: Limit,
    /// Positions with at most this many empty squares are solved exactly.
    pub solve_from: usize,
}

impl Effort {
    /// Enough for a hint or one analysis, in a fraction of a second.
    pub const ANALYSIS: Self = Self::new(Limit::Simulations(20_000), 18);
    /// Enough to review a whole game in a few seconds.
    pub const REVIEW: Self = Self::new(Limit::Simulations(8_000), 18);

    /// A search up to `limit`, or the solver from `solve_from` empty squares.
    pub const fn new(limit: Limit, solve_from: usize) -> Self {
        Self { limit, solve_from }
    }

    pub(crate) fn solves(self, position: Position) -> bool {
        position.empties() <= self.solve_from
    }
}

/// A position's best move and its worth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// The best move found, which may be a pass. There is none once the game is over.
    pub best: Option<Move>,
    /// The prospects of the side to move.
    pub score: Score,
}

/// An evaluator with a search and a solver. No answer depends on the questions before it.
#[derive(Debug)]
pub struct Analyst<E> {
    evaluator: E,
    pub(crate) search: Search,
    pub(crate) solver: Solver,
}

impl<E: Evaluator> Analyst<E> {
    /// An analyst whose opinions come from `evaluator`.
    pub fn new(evaluator: E) -> Self {
        let search = Search::new(SearchConfig::default(), Start::Standard.board().position());
        Self { evaluator, search, solver: Solver::new() }
    }

    /// Finds the best move, which is cheaper than to [`analyze`](Self::analyze) them all. If it is
    /// stopped, it gives the best so far.
    pub fn judge(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Judgement {
        if effort.solves(position)
            && let Ok(solution) = self.solver.solve_with_progress(position, watch(&stop))
        {
            return Judgement { best: solution.best, score: Score::exactly(solution.margin) };
        }
        self.think(position, effort.limit, &stop);
        let score = Score::searched(self.search.value(), self.search.bounds());
        Judgement { best: self.search.best_move(), score }
    }

    /// Grows a fresh tree, and returns the number of simulations.
    pub(crate) fn think(
        &mut self,
        position: Position,
        limit: Limit,
        stop: &dyn Fn() -> bool,
    ) -> u32 {
        self.search.reset(position);
        self.search.think_until(&mut self.evaluator, limit, stop);
        self.search.simulations()
    }
}

/// `stop` in the form that the solver takes.
pub(crate) fn watch(stop: &dyn Fn() -> bool) -> impl FnMut(Progress) -> ControlFlow<()> {
    move |_| if stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
