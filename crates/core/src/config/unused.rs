//! Keys that other keys switch off.

use flipside_net::Method;

use super::{Config, RootSearch};

impl Config {
    /// If `key` has no effect on a run, the key whose value makes it so.
    pub fn switched_off_by(&self, key: &str) -> Option<&'static str> {
        let (section, name) = key.split_once('.')?;
        let is_puct = self.selfplay.search == RootSearch::Puct;
        let layout = self.net.layout();
        let (switch, is_off) = match (section, name) {
            ("net", "architecture") | ("monitor", "time_share") => return None,
            ("net", _) => ("net.architecture", !layout.keys().contains(&name)),
            ("optimizer", "embedding_rate") => {
                ("net.architecture", layout.tables(&self.net).is_empty())
            }
            ("optimizer", "momentum") => ("optimizer.method", self.optimizer.method != Method::Sgd),
            ("gumbel", _) => ("selfplay.search", is_puct),
            ("puct", _) if !is_puct => ("selfplay.search", true),
            ("puct", "alpha") => ("puct.noise_share", self.puct.noise.noise_share == 0.0),
            ("puct", "temperature_plies") => {
                ("puct.temperature", self.puct.noise.temperature == 0.0)
            }
            ("selfplay", "detour_temperature") => {
                ("selfplay.detour_share", self.selfplay.detour_share == 0.0)
            }
            ("selfplay", "first_simulations") => {
                ("selfplay.growth_generations", self.selfplay.growth_generations == 0)
            }
            ("gating", "threshold") => ("gating.games", self.gating.games == 0),
            ("monitor", _) if self.monitor.time_share == 0.0 => ("monitor.time_share", true),
            ("monitor", "self_simulations") => ("monitor.self_games", self.monitor.self_games == 0),
            _ => return None,
        };
        is_off.then_some(switch)
    }

    /// Refuses a key that was set on purpose, and has no effect.
    ///
    /// # Errors
    /// With the key that switches it off.
    pub fn check_effective(&self, key: &str) -> Result<(), super::ConfigError> {
        let Some(switch) = self.switched_off_by(key) else { return Ok(()) };
        let value = &self.values()[switch];
        Err(super::ConfigError::Value(format!("{key} has no effect while {switch} is {value}")))
    }
}
