//! The players that an evaluator becomes: at an effort, or at a level.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flipside_analysis::LevelPlayer;
use flipside_mcts::{Evaluator, Limit, SearchConfig};
use flipside_player::{Budget, Settings, Thinker};
use flipside_rules::{Game, Move, Square};

use crate::{Contestant, Player, PlayerError};

/// The most simulations a move that a player's spelling may ask for.
pub const MAX_SIMULATIONS: u32 = 100_000_000;

/// How hard a player with an evaluator thinks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchSettings {
    /// The effort for one move. With no simulations, the move with the highest prior is played.
    pub limit: Limit,
    /// How the graph grows.
    pub config: SearchConfig,
    /// Play perfectly from this many empty squares, as far as a time limit allows. At 0 every move
    /// is searched.
    pub solve_from: usize,
    /// The most bytes for each player's search.
    pub memory: usize,
    /// The threads that share each player's search. With more than one, its moves do not repeat.
    pub threads: usize,
}

impl SearchSettings {
    /// The default search within `limit`, on one thread and to the end of the game.
    pub fn new(limit: Limit) -> Self {
        let Settings { config, memory, .. } = Settings::default();
        Self { limit, config, solve_from: 0, memory, threads: 1 }
    }

    /// The contestant that searches like this, without noise, and keeps its graph from move to
    /// move. Each thread gets an evaluator from `make`.
    pub fn contestant<E: Evaluator + Send + 'static>(
        self,
        name: impl Into<String>,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Contestant {
        let mut settings = Settings::with_memory(self.memory);
        settings.config = self.config;
        let budget = Budget::new(self.limit, self.solve_from);
        Contestant::new(name, move || SearchPlayer {
            thinker: Thinker::on_threads(self.threads, || Box::new(make()), settings),
            budget,
        })
        .with_effort(budget)
    }
}

struct SearchPlayer {
    thinker: Thinker<Box<dyn Evaluator + Send>>,
    budget: Budget,
}

impl Player for SearchPlayer {
    fn new_game(&mut self, _: u64) {
        self.thinker.forget();
    }

    fn set_move_time(&mut self, time: Duration) {
        self.budget.limit = Limit::Time(time);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let mut moves = game.position().legal_moves();
        if moves.len() <= 1 {
            return moves.next().ok_or_else(PlayerError::no_move);
        }
        let stop = || stop.load(Ordering::Relaxed);
        let finding = self.thinker.choose(game.position(), self.budget, stop);
        finding.best.and_then(Move::square).ok_or_else(PlayerError::no_move)
    }
}

impl<E: Evaluator + Send> Player for LevelPlayer<E> {
    fn new_game(&mut self, seed: u64) {
        self.restart(seed);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        self.play(game.position(), || stop.load(Ordering::Relaxed)).ok_or_else(PlayerError::no_move)
    }
}
