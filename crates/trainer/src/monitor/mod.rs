//! Short matches during training, which give two ratings to watch and never affect the weights.

mod allowance;
mod chain;

use flipside_arena::Tally;
use flipside_core::{Metrics, contestant};
use flipside_net::{Net, Progress};
use serde::{Deserialize, Serialize};

use self::allowance::Allowance;
pub(crate) use self::allowance::{Due, Matches};
pub(crate) use self::chain::{Chain, Rating};

/// A collapse is a gap this wide between two intervals. Among dozens of matches, a narrower one
/// comes by luck.
const COLLAPSE_ELO: f64 = 50.0;

/// What the matches against the baselines have cost and shown so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Monitor {
    allowance: Allowance,
    /// The highest rating that some earlier net surely had.
    assured: Option<f64>,
}

/// What one net's matches have shown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ratings {
    against_baselines: Option<Rating>,
    against_itself: Option<Rating>,
}

impl Ratings {
    /// Plays the matches that are due and missing, for the `net` that follows `before`.
    pub(crate) fn fill(
        &mut self,
        net: &Net,
        before: Progress,
        monitor: &mut Monitor,
        chain: &mut Chain,
        matches: &Matches<'_>,
    ) {
        let rating = self.against_baselines.or_else(|| monitor.rate(net, matches));
        self.against_baselines = rating;
        self.against_itself =
            self.against_itself.or_else(|| chain.rate(net, rating, before, matches));
    }

    pub(crate) fn enter_in(self, metrics: &mut Metrics) {
        let parts = |rating: Option<Rating>| rating.map(|it| (it.elo, it.error)).unzip();
        (metrics.rating, metrics.rating_error) = parts(self.against_baselines);
        (metrics.self_rating, metrics.self_rating_error) = parts(self.against_itself);
    }

    /// The rating, and a far higher one that an earlier net surely had.
    pub(crate) fn collapse(self) -> Option<(f64, f64)> {
        self.against_baselines.and_then(|rating| Some((rating.elo, rating.collapsed_from?)))
    }
}

impl Monitor {
    fn rate(&mut self, net: &Net, matches: &Matches<'_>) -> Option<Rating> {
        let config = matches.config;
        let baselines: Vec<_> =
            config.baselines.iter().map(|baseline| baseline.contestant()).collect();
        let (player, share) = (
            contestant(net, matches.device, config.simulations),
            config.time_share - chain::time_share(config),
        );
        let tally = self.allowance.spend(share, config.games, &player, &baselines, matches)?;
        self.judge(&tally)
    }

    fn judge(&mut self, tally: &Tally) -> Option<Rating> {
        let elo = tally.elo()?;
        let collapsed_from = self.assured.filter(|&assured| elo.high < assured - COLLAPSE_ELO);
        self.assured = Some(match self.assured {
            Some(assured) if collapsed_from.is_none() => assured.max(elo.low),
            _ => elo.low,
        })
        .filter(|assured| assured.is_finite());
        Some(Rating { elo: elo.value, error: elo.error(), collapsed_from })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;

    #[test]
    fn a_stored_time_that_makes_no_sense_does_no_harm() {
        let config = Config::default();
        let net = Net::random(&config.net, 1).unwrap();
        let (config, device, stop) = (&config.monitor, &<_>::default(), &false.into());
        let is_rated = |seconds_trained| {
            let due = Due::IfAffordable { seconds_trained };
            Monitor::default().rate(&net, &Matches { config, device, due, stop }).is_some()
        };
        assert_eq!(
            [f64::NAN, f64::INFINITY, -1.0, 5e20].map(is_rated),
            [false, false, false, true]
        );
    }

    #[test]
    fn a_collapse_is_reported_once_and_noise_is_not() {
        let mut monitor = Monitor::default();
        let collapses = [0, 40, 80, 70, 85, 72, 20, 22].map(|wins| {
            monitor.judge(&Tally::from_counts(wins, 0, 90 - wins)).unwrap().collapsed_from.is_some()
        });
        assert_eq!(collapses, [false, false, false, false, false, false, true, false]);
    }
}
