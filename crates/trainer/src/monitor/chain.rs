//! A rating that goes on rising once the baselines are beaten: against the run's own earlier nets.
//!
//! The first net that is level with the baselines becomes the anchor, at its rating against them.
//! Later nets play the anchor, and now and then one takes its place. Each link of that chain adds
//! its match's error to all later ratings, so there are few.

use flipside_core::{MonitorConfig, contestant};
use flipside_net::{Net, Progress};
use serde::{Deserialize, Serialize};

use super::allowance::{Allowance, Due, Matches};

/// The part of the time for matches that goes to those against earlier nets, if there are any.
const SELF_SHARE: f32 = 0.7;

/// A net plays the anchor once it has trained this many times as long, and replaces it at the second.
const FIRST_MATCH: f64 = 1.3;
const NEW_ANCHOR: f64 = 3.0;
/// About that of a first rating, for an anchor whose own is not in the metrics.
const UNKNOWN_ERROR: f64 = 75.0;

/// The share of the run's time for these matches.
pub(super) fn time_share(config: &MonitorConfig) -> f32 {
    if config.self_games > 0 { config.time_share * SELF_SHARE } else { 0.0 }
}

#[derive(Clone, Copy)]
pub(crate) struct Rating {
    pub(super) elo: f64,
    /// Half of its 95% interval.
    pub(super) error: f64,
    /// If the net is surely weaker than an earlier one, what that one surely had.
    pub(super) collapsed_from: Option<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Chain {
    allowance: Allowance,
    anchor: Option<Anchor>,
    /// Stored as its generation's checkpoint.
    #[serde(skip)]
    pub(crate) anchor_net: Option<Net>,
    /// Stored in its generation's metrics.
    #[serde(skip)]
    pub(crate) anchor_error: Option<f64>,
    latest: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Anchor {
    generation: u32,
    seconds: f64,
    elo: f64,
}

impl Chain {
    pub(crate) fn anchor_generation(&self) -> Option<u32> {
        self.anchor.map(|anchor| anchor.generation)
    }

    /// Rates the `net` that follows `progress`, if it is time to. `rating` is against the baselines.
    pub(crate) fn rate(
        &mut self,
        net: &Net,
        rating: Option<Rating>,
        progress: Progress,
        matches: &Matches<'_>,
    ) -> Option<Rating> {
        let &Matches { config, device, due, .. } = matches;
        if time_share(config) == 0.0 {
            return None;
        }
        let Progress { generation, seconds, .. } = progress;
        let (may_wait, anchor_error) =
            (!matches!(due, Due::Now { .. }), self.anchor_error.unwrap_or(UNKNOWN_ERROR));
        let is_lost = self.anchor.is_some() && self.anchor_net.is_none();
        let (elo, error, is_new_anchor) = match (self.anchor, &self.anchor_net) {
            (Some(anchor), _) if may_wait && seconds < FIRST_MATCH * anchor.seconds => return None,
            (Some(anchor), Some(anchor_net)) => {
                let [net, anchor_net] =
                    [net, anchor_net].map(|net| contestant(net, device, config.self_simulations));
                let lead = self
                    .allowance
                    .spend(time_share(config), config.self_games, &net, &[anchor_net], matches)?
                    .elo()?;
                (
                    anchor.elo + lead.value,
                    anchor_error.hypot(lead.error()),
                    seconds >= NEW_ANCHOR * anchor.seconds,
                )
            }
            // The anchor's checkpoint is lost. The chain goes on from where it was, which rates no net.
            (Some(_), None) => (self.latest?, anchor_error, true),
            (None, _) if config.baselines.is_empty() => (0.0, 0.0, true),
            (None, _) => rating
                .filter(|first| first.elo >= 0.0)
                .map(|first| (first.elo, first.error, true))?,
        };
        if is_new_anchor {
            self.anchor = Some(Anchor { generation: generation + 1, seconds, elo });
            (self.anchor_net, self.anchor_error) = (Some(net.clone()), Some(error));
        }
        self.latest = Some(elo);
        (!is_lost).then_some(Rating { elo, error, collapsed_from: None })
    }
}

#[cfg(test)]
mod tests {
    use flipside_net::Checkpoint;

    use super::*;
    use crate::Config;

    #[test]
    fn the_rating_follows_strength_along_the_chain() {
        let (mut config, stop) = (Config::default(), false.into());
        (config.monitor.self_games, config.monitor.self_simulations) = (20, 1);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../checkpoints/builtin.flip");
        let strong = Checkpoint::load(path.as_ref()).unwrap().net;
        let weak = Net::random(&config.net, 1).unwrap();
        let (mut chain, config, device, stop) =
            (Chain::default(), &config.monitor, &<_>::default(), &stop);
        let rate = |chain: &mut Chain, net: &Net, elo, generation: u32| {
            let mut progress = Progress::default();
            (progress.generation, progress.seconds) = (generation, 1e4 * f64::from(generation));
            let rating = Rating { elo, error: 70.0, collapsed_from: None };
            let due = Due::IfAffordable { seconds_trained: progress.seconds };
            let found =
                chain.rate(net, Some(rating), progress, &Matches { config, device, due, stop })?;
            assert!(found.error > 70.0 || generation == 10, "each match adds its error");
            Some(found.elo)
        };
        assert_eq!(rate(&mut chain, &weak, -50.0, 1), None);
        assert_eq!(rate(&mut chain, &weak, 30.0, 10), Some(30.0));
        assert_eq!(rate(&mut chain, &weak, 99.0, 11), None);
        assert_eq!(rate(&mut chain, &weak, 99.0, 20), Some(30.0));
        assert_eq!(chain.anchor_generation(), Some(11));

        let risen = rate(&mut chain, &strong, 99.0, 30).unwrap();
        assert!(risen > 300.0 && risen.is_finite(), "{risen}");
        assert_eq!(chain.anchor_generation(), Some(31));
        assert_eq!(rate(&mut chain, &strong, 99.0, 50), Some(risen));
        chain.anchor_net = None;
        assert_eq!(rate(&mut chain, &strong, 99.0, 60), None);
        assert!(rate(&mut chain, &weak, 99.0, 90).unwrap() < risen - 270.0);
    }
}
