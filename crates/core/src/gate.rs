//! AlphaGo Zero's gate: a new net must beat the one that plays before it takes over self-play.

use std::sync::atomic::AtomicBool;

use flipside_arena::{Contestant, Match, SearchSettings, Tally, generate_openings};
use flipside_mcts::Limit;
use flipside_net::{Device, Net};
use flipside_rules::{Game, Start};
use rand::RngExt;
use rayon::prelude::*;

use crate::Training;
use crate::seeds::{Purpose, generator};
use crate::threads::Threads;

const OPENINGS_PER_TASK: usize = 5;

impl Training {
    /// `None` if the config has no gate.
    pub(crate) fn passes_gate(&self, candidate: &Net, threads: &Threads<'_>) -> Option<bool> {
        let Self { config, state, device, .. } = self;
        if config.gating.games == 0 {
            return None;
        }
        let seed = generator(config.seed, state.next_generation(), Purpose::Gating).random();
        let openings = generate_openings(Start::Standard, config.gating.games.div_ceil(2), seed);
        let [candidate, champion] = [candidate, state.player()]
            .map(|net| contestant(net, device, config.selfplay.simulations));
        let tally = threads
            .in_parallel(|| play_match(&candidate, &[champion], &openings, threads.host.stop));
        let score = tally.and_then(|tally| tally.score());
        Some(score.is_some_and(|score| score.value as f32 >= config.gating.threshold))
    }
}

/// A net that searches so many simulations a move, and has no solver.
pub fn contestant(net: &Net, device: &Device, simulations: u32) -> Contestant {
    let (net, device) = (net.clone(), device.clone());
    SearchSettings::new(Limit::Simulations(simulations))
        .contestant("net", move || device.evaluator(&net))
}

/// Plays each opening with both colours against each opponent, on the current pool. It is `None` if
/// the games were stopped.
pub fn play_match(
    player: &Contestant,
    opponents: &[Contestant],
    openings: &[Game],
    stop: &AtomicBool,
) -> Option<Tally> {
    let tasks = opponents.iter().flat_map(|opponent| {
        (0..).zip(openings.chunks(OPENINGS_PER_TASK)).map(move |task| (opponent, task))
    });
    let play = |(opponent, (seed, openings))| {
        let mut rules = Match::new(openings);
        rules.seed = seed;
        let result = rules.play(player, opponent, stop, |_, _| {});
        result.cut_short.is_none().then_some(result.tally)
    };
    let tallies: Vec<_> =
        Vec::from_iter(tasks).into_par_iter().with_max_len(1).map(play).collect::<Option<_>>()?;
    let total = |count: fn(&Tally) -> u64| tallies.iter().map(count).sum::<u64>() as u32;
    Some(Tally::from_counts(total(Tally::wins), total(Tally::draws), total(Tally::losses)))
}
