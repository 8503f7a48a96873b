//! A generation's games, shared among threads.

mod game;
mod record;
mod targets;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use flipside_mcts::LeafBatch;
use flipside_net::Net;
use flipside_solver::Solver;

use self::game::GameInPlay;
pub(crate) use self::record::{GameRecord, WHOLE_SHARE};
use crate::Config;
use crate::seeds::{Purpose, generator};

/// The games that a thread plays at once, and so the size of its evaluation batches.
const GAMES_AT_ONCE: usize = 16;

/// The games still to play and those played. Any number of threads may [`work`](Self::work) on it.
pub(crate) struct SelfPlay<'a> {
    config: &'a Config,
    net: &'a Net,
    generation: u32,
    games: usize,
    next_game: AtomicUsize,
    played: Mutex<Played>,
}

#[derive(Default)]
pub(crate) struct Played {
    pub(crate) games: Vec<GameRecord>,
    pub(crate) simulations: u64,
    pub(crate) evaluations: u64,
}

impl<'a> SelfPlay<'a> {
    pub(crate) fn new(config: &'a Config, net: &'a Net, generation: u32) -> Self {
        let games = config.selfplay.games_in(generation);
        let played =
            Mutex::new(Played { games: vec![GameRecord::default(); games], ..Played::default() });
        Self { config, net, generation, games, next_game: AtomicUsize::new(0), played }
    }

    /// Runs `own_job` on this thread while `threads` − 1 others play, and then helps them.
    pub(crate) fn play_beside<T>(
        &self,
        threads: usize,
        stop: &AtomicBool,
        own_job: impl FnOnce() -> T,
    ) -> T {
        std::thread::scope(|scope| {
            for _ in 1..threads {
                // A system that refuses threads gets fewer.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || self.work(stop));
            }
            let result = own_job();
            self.work(stop);
            result
        })
    }

    /// The games in their order. After a stop, some are empty.
    pub(crate) fn finish(self) -> Played {
        self.played.into_inner().expect("no player panicked")
    }

    /// Plays games until none is left to begin.
    fn work(&self, stop: &AtomicBool) {
        let next_game = || {
            let index = self.next_game.fetch_add(1, Ordering::Relaxed);
            let rng = generator(self.config.seed, self.generation, Purpose::Game(index));
            (index < self.games).then_some((index, rng))
        };
        let begin = |(index, rng)| (Some(index), GameInPlay::new(self.config, rng));
        let mut boards: Vec<_> =
            std::iter::from_fn(next_game).take(GAMES_AT_ONCE).map(begin).collect();
        let (mut evaluator, mut solver) = (self.net.evaluator(), Solver::new());
        let (mut leaves, mut evaluations) = (LeafBatch::default(), 0);
        let played = || self.played.lock().expect("no player panicked");

        while boards.iter().any(|(index, _)| index.is_some()) {
            for (board, (playing, game)) in boards.iter_mut().enumerate() {
                while let Some(index) = *playing {
                    if stop.load(Ordering::Relaxed) {
                        return;
                    }
                    if let Some(leaf) = game.next_leaf(&mut solver) {
                        leaves.push(board, leaf);
                        break;
                    }
                    played().games[index] = game.finish();
                    *playing = next_game().map(|(index, rng)| {
                        game.restart(rng);
                        index
                    });
                }
            }
            evaluations +=
                leaves.evaluate(&mut evaluator, |board, found| boards[board].1.apply(found));
        }
        let mut played = played();
        played.simulations += boards.iter().map(|(_, game)| game.simulations).sum::<u64>();
        played.evaluations += evaluations as u64;
    }
}
