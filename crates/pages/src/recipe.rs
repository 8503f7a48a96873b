//! The few settings of a run that a page may choose.

use std::time::Duration;

use flipside_core::{Budget, Config};
use serde::Deserialize;

use crate::CallError;

/// Changes to the preset `quick`. What is left out stays as it is.
#[derive(Debug, Deserialize)]
pub struct Recipe {
    seconds: u32,
    simulations: Option<u32>,
    /// The factor on both learning rates.
    rate: Option<f32>,
    detours: bool,
}

impl Recipe {
    /// The run's settings.
    ///
    /// # Errors
    /// If one is beyond what a page may ask for.
    pub fn config(&self, seed: u32) -> Result<Config, CallError> {
        let is_within = (1..=3600).contains(&self.seconds)
            && self.simulations.is_none_or(|count| (1..=100).contains(&count))
            && self.rate.is_none_or(|factor| (0.01..=100.0).contains(&factor));
        if !is_within {
            let limits = "an hour, 100 simulations, and from 0.01 to 100 times the usual rate";
            return Err(CallError::BadRequest(format!("a page may ask for up to {limits}")));
        }
        let mut config = Config::default();
        config.seed = seed.into();
        config.budget = Budget::new(Some(Duration::from_secs(self.seconds.into())), None);
        if let Some(simulations) = self.simulations {
            (config.selfplay.simulations, config.selfplay.first_simulations) = (simulations, 0);
        }
        config.optimizer.rate *= self.rate.unwrap_or(1.0);
        config.optimizer.embedding_rate *= self.rate.unwrap_or(1.0);
        if !self.detours {
            config.selfplay.detour_share = 0.0;
        }
        Ok(config)
    }

    /// A name that tells what was changed, with a number that no run in `taken` has.
    pub fn name<'a>(&self, taken: impl IntoIterator<Item = &'a str>) -> String {
        let number = |name: &str| name.strip_prefix("run-")?.split('-').next()?.parse::<u32>().ok();
        let next = taken.into_iter().filter_map(number).max().map_or(1, |last| u64::from(last) + 1);
        let parts = [
            Some(format!("run-{next}")),
            self.simulations.map(|count| format!("sims-{count}")),
            self.rate.map(|factor| format!("rate-x{factor}")),
            (!self.detours).then(|| "no-detours".to_owned()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("-")
    }
}
