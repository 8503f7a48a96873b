//! The players that an evaluator becomes: at an effort, or at a level.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flipside_analysis::LevelPlayer;
use flipside_evaluator::{Evaluator, Limit};
use flipside_player::{Clock, DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::{Game, Move, Square};

use crate::{Contestant, Player, PlayerError};

/// The most simulations a move that a player's spelling may ask for.
pub const MAX_SIMULATIONS: u32 = 100_000_000;

/// How hard a player with an evaluator thinks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchSettings {
    /// For one move. With no simulations, the move with the highest prior is played.
    pub effort: Effort,
    /// The most bytes for each player's search.
    pub memory: usize,
    /// The threads that share each player's search. With more than one, its moves do not repeat.
    pub threads: usize,
}

impl SearchSettings {
    /// The default search within `limit`, on one thread and to the end of the game.
    pub fn new(limit: Limit) -> Self {
        Self { effort: Effort::new(limit, 0), memory: DEFAULT_MEMORY, threads: 1 }
    }

    /// The contestant that searches like this, without noise, and keeps its graph from move to
    /// move. Each thread gets an evaluator from `make`.
    pub fn contestant<E: Evaluator + Send + 'static>(
        self,
        name: impl Into<String>,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Contestant {
        let effort = self.effort;
        Contestant::new(name, move || SearchPlayer {
            thinker: Thinker::on_threads(self.threads, || Box::new(make()), self.memory),
            effort,
        })
        .with_effort(effort)
    }
}

struct SearchPlayer {
    thinker: Thinker<Box<dyn Evaluator + Send>>,
    effort: Effort,
}

impl Player for SearchPlayer {
    fn new_game(&mut self, _: u64) {
        self.thinker.forget();
    }

    fn set_move_time(&mut self, time: Duration) {
        self.effort.limit = Limit::Time(time);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        self.search(game, self.effort, stop)
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        [own, _]: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        self.search(game, self.effort.on(Some(own)), stop)
    }
}

impl SearchPlayer {
    fn search(
        &mut self,
        game: &Game,
        effort: Effort,
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        let mut moves = game.position().legal_moves();
        if moves.len() <= 1 {
            return moves.next().ok_or_else(PlayerError::no_move);
        }
        let stop = || stop.load(Ordering::Relaxed);
        let finding = self.thinker.choose(game.position(), effort, stop);
        finding.best.and_then(Move::square).ok_or_else(PlayerError::no_move)
    }
}

impl<E: Evaluator + Send> Player for LevelPlayer<E> {
    fn new_game(&mut self, seed: u64) {
        self.restart(seed);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        self.play(game.position(), None, || stop.load(Ordering::Relaxed))
            .ok_or_else(PlayerError::no_move)
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        [own, _]: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        self.play(game.position(), Some(own), || stop.load(Ordering::Relaxed))
            .ok_or_else(PlayerError::no_move)
    }
}
