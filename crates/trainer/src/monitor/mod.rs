//! Short matches during training: two ratings to watch, and the gate that a new net may have to pass.

mod allowance;
mod chain;
mod gate;
mod matches;

use flipside_arena::Tally;
use flipside_net::Net;
use serde::{Deserialize, Serialize};

use self::allowance::Allowance;
pub(crate) use self::allowance::Due;
pub(crate) use self::chain::Chain;
pub(crate) use self::gate::passes_gate;
use self::matches::{Results, contestant, play};
use crate::MonitorConfig;
use crate::crew::Crew;

/// A collapse is a gap this wide between two intervals. Among dozens of matches, a narrower one
/// comes by luck.
const COLLAPSE_ELO: f64 = 50.0;
/// The part of the time for matches that goes to those against earlier nets, if there are any.
const SELF_SHARE: f32 = 0.7;

/// What the matches against the baselines have cost and shown so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Monitor {
    allowance: Allowance,
    /// The highest rating that some earlier net surely had.
    assured: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Rating {
    pub(crate) elo: f64,
    /// Half of its 95% interval.
    pub(crate) error: f64,
    /// If the net is surely weaker than an earlier one, what that one surely had.
    pub(crate) collapsed_from: Option<f64>,
}

impl Monitor {
    /// Rates `net`, if that is due.
    pub(crate) fn rate(
        &mut self,
        net: &Net,
        config: &MonitorConfig,
        due: Due,
        crew: &Crew<'_>,
    ) -> Option<Rating> {
        let share = config.time_share * if config.self_games > 0 { 1.0 - SELF_SHARE } else { 1.0 };
        let tally = self.allowance.spend(due, share, config.games, crew, |openings, stop| {
            let player = contestant(net, config.simulations);
            let baselines = config.baselines.iter().map(|baseline| baseline.contestant());
            let results = baselines.map(|baseline| play(&player, &baseline, openings, stop));
            results.fold(Results::default(), Results::and)
        })?;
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
        let stop = false.into();
        let crew = Crew::new(1, &stop).unwrap();
        let is_rated = |seconds_trained| {
            let due = Due::IfAffordable { seconds_trained };
            crew.lead(|| Monitor::default().rate(&net, &config.monitor, due, &crew).is_some())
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
