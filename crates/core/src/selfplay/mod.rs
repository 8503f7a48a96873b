//! A generation's games, shared among threads.

mod game;
mod record;
mod targets;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use flipside_mcts::{Evaluator, LeafBatch};
use flipside_net::{Device, Net};
use flipside_solver::Solver;

use self::game::GameInPlay;
pub use self::record::GameRecord;
pub(crate) use self::record::{Example, PROBABILITY_ONE};
use crate::seeds::{Purpose, generator};
use crate::{Config, Host};

type MakeEvaluator<'a> = Box<dyn Fn() -> Box<dyn Evaluator + 'a> + Sync + 'a>;

/// The games still to play and those played. Any number of threads may [`work`](Self::work) on it.
pub struct SelfPlay<'a> {
    config: &'a Config,
    evaluator: MakeEvaluator<'a>,
    games_at_once: usize,
    simulations: u32,
    seed: u64,
    generation: u32,
    games: usize,
    next_game: AtomicUsize,
    games_over: AtomicUsize,
    played: Mutex<Played>,
}

/// Finished games, and what they took.
#[derive(Debug, Default)]
pub struct Played {
    /// In their order, and then those that were played elsewhere.
    pub games: Vec<GameRecord>,
    /// Descents from the root.
    pub simulations: u64,
    /// Net evaluations.
    pub evaluations: u64,
    /// Whether the games were read, in place of being played.
    pub(crate) are_recorded: bool,
}

impl<'a> SelfPlay<'a> {
    /// A generation's games.
    pub fn new(config: &'a Config, net: &'a Net, device: &'a Device, generation: u32) -> Self {
        Self {
            simulations: config.selfplay.simulations_in(generation),
            generation,
            ..Self::of_net(config, net, device, config.selfplay.games_in(generation))
        }
    }

    /// A worker's games, with the `net` of this `generation`. They are drawn as those of generation 0,
    /// which is never played, so they differ from all of the trainer's.
    pub fn batch(
        config: &'a Config,
        net: &'a Net,
        device: &'a Device,
        generation: u32,
        seed: u64,
    ) -> Self {
        Self {
            simulations: config.selfplay.simulations_in(generation.saturating_add(1)),
            seed,
            generation: 0,
            ..Self::of_net(config, net, device, config.workers.batch_games)
        }
    }

    /// The games that a thread plays at once. On the CPU, a net without a kernel evaluates one
    /// position at a time: more games would gain nothing, and a stop would wait for a leaf of each.
    pub fn games_at_once(config: &Config, net: &Net, device: &Device) -> usize {
        if device.is_cpu() && net.kernel().is_none() { 1 } else { config.selfplay.games_at_once }
    }

    fn of_net(config: &'a Config, net: &'a Net, device: &'a Device, games: usize) -> Self {
        let evaluator = Box::new(|| device.evaluator(net) as Box<dyn Evaluator>);
        Self {
            games_at_once: Self::games_at_once(config, net, device),
            ..Self::of(config, evaluator, games)
        }
    }

    /// A full generation's games, without a net.
    pub(crate) fn with_evaluator<E: Evaluator + 'a>(
        config: &'a Config,
        evaluator: impl Fn() -> E + Sync + 'a,
    ) -> Self {
        Self::of(config, Box::new(move || Box::new(evaluator())), config.selfplay.games)
    }

    fn of(config: &'a Config, evaluator: MakeEvaluator<'a>, games: usize) -> Self {
        let played = Played { games: vec![GameRecord::default(); games], ..Played::default() };
        Self {
            config,
            evaluator,
            games_at_once: config.selfplay.games_at_once,
            simulations: config.selfplay.simulations,
            seed: config.seed,
            generation: 1,
            games,
            next_game: AtomicUsize::new(0),
            games_over: AtomicUsize::new(0),
            played: Mutex::new(played),
        }
    }

    /// About the share of the games that are over or left out.
    pub(crate) fn share_played(&self) -> f32 {
        self.games_over.load(Ordering::Relaxed) as f32 / self.games as f32
    }

    /// Whether some game has yet to begin.
    pub fn has_games_to_begin(&self) -> bool {
        self.next_game.load(Ordering::Relaxed) < self.games
    }

    /// Takes games that were played elsewhere, in place of as many that have not begun.
    pub fn take_in(&self, games: Vec<GameRecord>, simulations: u64) {
        self.next_game.fetch_add(games.len(), Ordering::Relaxed);
        self.games_over.fetch_add(games.len(), Ordering::Relaxed);
        let mut played = self.played.lock().expect("no player panicked");
        played.simulations = played.simulations.saturating_add(simulations);
        played.games.extend(games);
    }

    /// The finished games, in their order.
    pub fn finish(self) -> Played {
        let mut played = self.played.into_inner().expect("no player panicked");
        played.games.retain(|game| !game.squares.is_empty());
        played
    }

    /// Plays games, as one of `threads`, until none is left to begin.
    pub fn work(&self, threads: usize, host: &Host<'_>, between_batches: impl Fn()) {
        let next_game = || {
            (host.before_game)(self);
            let index = self.next_game.fetch_add(1, Ordering::Relaxed);
            let rng = generator(self.seed, self.generation, Purpose::Game(index));
            (index < self.games).then_some((index, rng))
        };
        let begin =
            |(index, rng)| (Some(index), GameInPlay::new(self.config, self.simulations, rng));
        let at_once = self.games_at_once.min(self.games.div_ceil(threads));
        let first_games = std::iter::from_fn(next_game).take(at_once);
        let mut boards: Vec<_> = first_games.map(begin).collect();
        if boards.is_empty() {
            return;
        }
        let (mut evaluator, mut solver) = ((self.evaluator)(), Solver::new());
        let (mut leaves, mut evaluations) = (LeafBatch::default(), 0);
        let played = || self.played.lock().expect("no player panicked");

        'playing: while boards.iter().any(|(index, _)| index.is_some()) {
            for (board, (playing, game)) in boards.iter_mut().enumerate() {
                while let Some(index) = *playing {
                    if host.is_stopped() {
                        break 'playing;
                    }
                    if let Some(leaf) = game.next_leaf(&mut solver) {
                        leaves.push(board, leaf);
                        break;
                    }
                    played().games[index] = game.finish();
                    self.games_over.fetch_add(1, Ordering::Relaxed);
                    *playing = next_game().map(|(index, rng)| {
                        game.restart(rng);
                        index
                    });
                }
            }
            evaluations +=
                leaves.evaluate(&mut evaluator, |board, found| boards[board].1.apply(found));
            between_batches();
        }
        let mut played = played();
        let simulations = boards.iter().map(|(_, game)| game.simulations);
        played.simulations = simulations.fold(played.simulations, u64::saturating_add);
        played.evaluations += evaluations as u64;
    }
}
