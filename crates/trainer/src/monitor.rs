//! Short matches during training: a rating to watch, and the gate that a new net may have to pass.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use flipside_arena::{Contestant, Match, SearchSettings, Tally, generate_openings};
use flipside_mcts::Limit;
use flipside_net::Net;
use flipside_rules::Start;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::seeds::{Purpose, generator};
use crate::{Config, MonitorConfig};

/// A collapse is a gap this wide between two intervals. Among dozens of matches, a narrower one
/// comes by luck.
const COLLAPSE_ELO: f64 = 50.0;

/// What the rating matches so far have cost and shown.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Monitor {
    seconds_spent: f64,
    last_cost: f64,
    /// The highest rating that some earlier net surely had.
    assured: Option<f64>,
}

pub(crate) struct Rating {
    pub(crate) elo: f64,
    /// If the net is surely weaker than an earlier one, what that one surely had.
    pub(crate) collapsed_from: Option<f64>,
}

impl Monitor {
    /// Rates `net`, if the time allowed for that after `seconds` of training covers another match.
    pub(crate) fn rate(
        &mut self,
        net: &Net,
        config: &MonitorConfig,
        seconds: f64,
        stop: &AtomicBool,
    ) -> Option<Rating> {
        if self.seconds_spent + self.last_cost >= seconds * f64::from(config.time_share) {
            return None;
        }
        let started = Instant::now();
        // The same openings every time, so that ratings differ by the net alone.
        let openings = generate_openings(Start::Standard, config.games.div_ceil(2), 0);
        let (player, mut counts) = (contestant(net, config.simulations), [0; 3]);
        for baseline in &config.baselines {
            let result =
                Match::new(&openings).play(&player, &baseline.contestant(), stop, |_, _| {});
            let outcomes = [result.tally.wins(), result.tally.draws(), result.tally.losses()];
            counts = std::array::from_fn(|kind| counts[kind] + outcomes[kind] as u32);
        }
        self.last_cost = started.elapsed().as_secs_f64();
        self.seconds_spent += self.last_cost;
        self.judge(&Tally::from_counts(counts[0], counts[1], counts[2]))
    }

    fn judge(&mut self, tally: &Tally) -> Option<Rating> {
        let elo = tally.elo()?;
        let collapsed_from = self.assured.filter(|&assured| elo.high < assured - COLLAPSE_ELO);
        self.assured = Some(match self.assured {
            Some(assured) if collapsed_from.is_none() => assured.max(elo.low),
            _ => elo.low,
        })
        .filter(|assured| assured.is_finite());
        Some(Rating { elo: elo.value, collapsed_from })
    }
}

/// Whether `candidate` scores enough against `champion` to take over self-play.
pub(crate) fn passes_gate(
    candidate: &Net,
    champion: &Net,
    config: &Config,
    generation: u32,
    stop: &AtomicBool,
) -> bool {
    let seed = generator(config.seed, generation, Purpose::Gating).random();
    let openings = generate_openings(Start::Standard, config.gating.games.div_ceil(2), seed);
    let [candidate, champion] =
        [candidate, champion].map(|net| contestant(net, config.selfplay.simulations));
    let result = Match::new(&openings).play(&candidate, &champion, stop, |_, _| {});
    result.tally.score().is_some_and(|score| score.value as f32 >= config.gating.threshold)
}

fn contestant(net: &Net, simulations: u32) -> Contestant {
    let net = net.clone();
    SearchSettings::new(Limit::Simulations(simulations))
        .contestant("net", Arc::new(move || net.evaluator()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collapse_is_reported_once_and_noise_is_not() {
        let mut monitor = Monitor::default();
        let collapses = [0, 40, 80, 70, 85, 72, 20, 22].map(|wins| {
            monitor.judge(&Tally::from_counts(wins, 0, 90 - wins)).unwrap().collapsed_from.is_some()
        });
        assert_eq!(collapses, [false, false, false, false, false, false, true, false]);
    }
}
