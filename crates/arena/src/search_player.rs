//! The player that a net becomes: tree search, and the solver near the end.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use flipside_mcts::{Evaluator, Limit, Search, SearchConfig};
use flipside_rules::{Game, Move, Position, Square, Start};
use flipside_solver::{Solution, Solver};

use crate::{Contestant, Player, PlayerError};

/// The most simulations a move that a player's spelling may ask for.
pub const MAX_SIMULATIONS: u32 = 100_000_000;

/// How hard a player with an evaluator thinks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchSettings {
    /// The effort for one move. With no simulations, the move with the highest prior is played.
    pub limit: Limit,
    /// How the tree grows.
    pub config: SearchConfig,
    /// Play perfectly from this many empty squares, however long that takes. At 0 the solver is off.
    pub solve_from: usize,
}

impl SearchSettings {
    /// The default search within `limit`, without the solver.
    pub fn new(limit: Limit) -> Self {
        Self { limit, config: SearchConfig::default(), solve_from: 0 }
    }

    /// The contestant that searches like this, without noise, and keeps its tree from move to
    /// move. Each thread gets an evaluator from `make`.
    pub fn contestant<E: Evaluator + Send + 'static>(
        self,
        name: impl Into<String>,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Contestant {
        Contestant::new(name, move || SearchPlayer {
            evaluator: Box::new(make()),
            settings: self,
            search: Search::new(self.config, Start::Standard.board().position()),
            solver: Solver::new(),
        })
    }
}

struct SearchPlayer {
    evaluator: Box<dyn Evaluator + Send>,
    settings: SearchSettings,
    search: Search,
    solver: Solver,
}

impl Player for SearchPlayer {
    fn new_game(&mut self, _: u64) {
        self.search.reset(self.search.position());
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let position = game.position();
        if position.empties() <= self.settings.solve_from && position.legal_moves().len() > 1 {
            let solution = solve(&mut self.solver, position, stop);
            let best = solution.ok_or_else(PlayerError::stopped)?.best;
            return best.and_then(Move::square).ok_or_else(PlayerError::no_move);
        }
        search_move(&mut self.search, &mut *self.evaluator, position, self.settings.limit, stop)
    }
}

/// The position's solution, unless `stop` is set first.
pub(crate) fn solve(
    solver: &mut Solver,
    position: Position,
    stop: &AtomicBool,
) -> Option<Solution> {
    let watch = |_| match stop.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    solver.solve_with_progress(position, watch).ok()
}

/// The best move that `search` finds within `limit`. A forced move is played at once.
pub(crate) fn search_move(
    search: &mut Search,
    evaluator: &mut (impl Evaluator + ?Sized),
    position: Position,
    limit: Limit,
    stop: &AtomicBool,
) -> Result<Square, PlayerError> {
    let mut moves = position.legal_moves();
    if moves.len() <= 1 {
        return moves.next().ok_or_else(PlayerError::no_move);
    }
    search.set_position(position);
    search.think_until(evaluator, limit, || stop.load(Ordering::Relaxed));
    search.best_move().and_then(Move::square).ok_or_else(PlayerError::no_move)
}
