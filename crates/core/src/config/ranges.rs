//! The values that each key may take.

use std::time::Duration;

use toml::Value;

use super::{Config, ConfigError};

/// Each number's least and greatest value.
const RANGES: &[(&str, f64, f64)] = &[
    ("generations", 0.0, 1e8),
    ("selfplay.games", 1.0, 100_000.0),
    ("selfplay.growth_generations", 0.0, 1e8),
    ("selfplay.games_at_once", 1.0, 4096.0),
    ("selfplay.simulations", 1.0, 100_000.0),
    ("selfplay.first_simulations", 0.0, 100_000.0),
    ("selfplay.exploration", 0.0, 100.0),
    ("selfplay.prior_temperature", 0.1, 100.0),
    ("selfplay.first_play_penalty", 0.0, 2.0),
    ("selfplay.minimax_weight", 0.0, 1.0),
    ("selfplay.detour_share", 0.0, 1.0),
    ("selfplay.detour_temperature", 0.001, 100.0),
    ("selfplay.greedy_share", 0.0, 1.0),
    ("selfplay.random_plies", 0.0, 50.0),
    ("selfplay.parallel_share", 0.0, 1.0),
    ("selfplay.open_share", 0.0, 1.0),
    ("selfplay.solve_from", 0.0, 20.0),
    ("selfplay.lambda", 0.0, 1.0),
    ("gumbel.considered_moves", 1.0, 64.0),
    ("gumbel.value_scale", 0.0, 100.0),
    ("gumbel.prior_damping", 0.0, 1.0),
    ("puct.alpha", 0.001, 100.0),
    ("puct.noise_share", 0.0, 1.0),
    ("puct.temperature", 0.0, 100.0),
    ("puct.temperature_plies", 0.0, 128.0),
    ("replay.generations", 1.0, 10_000.0),
    ("replay.share_of_run", 0.0, 1.0),
    ("replay.reuse", 0.01, 1000.0),
    ("replay.batch_size", 1.0, 65_536.0),
    ("records.passes", 1.0, 1000.0),
    ("records.budget_share", 0.01, 1.0),
    ("optimizer.rate", 0.0, 10.0),
    ("optimizer.momentum", 0.0, 0.999),
    ("optimizer.embedding_rate", 0.0, 10.0),
    ("optimizer.weight_decay", 0.0, 1000.0),
    ("optimizer.value_weight", 0.0, 1000.0),
    ("optimizer.shards", 1.0, 1024.0),
    ("schedule.warmup_steps", 0.0, 1e8),
    ("schedule.decay_share", 0.0, 1.0),
    ("schedule.final_share", 0.0, 1.0),
    ("workers.batch_games", 1.0, 10_000.0),
    ("workers.max_age", 0.0, 10_000.0),
    ("workers.backlog", 0.01, 1000.0),
    ("monitor.time_share", 0.0, 0.05),
    ("monitor.games", 2.0, 10_000.0),
    ("monitor.simulations", 0.0, 100_000.0),
    ("monitor.self_games", 0.0, 10_000.0),
    ("monitor.self_simulations", 0.0, 100_000.0),
    ("gating.games", 0.0, 10_000.0),
    ("gating.threshold", 0.0, 1.0),
];

const MAX_TIME: Duration = Duration::from_secs(366 * 24 * 3600);
// `docs/limits.md` gives the memory that each of these takes.
const MAX_GAMES_IN_BUFFER: usize = 10_000_000;
const MAX_SIMULATIONS_AT_ONCE: usize = 4_000_000;
const MAX_PLANES_IN_BATCH: usize = 16_000_000;

impl Config {
    /// Checks every value's range.
    ///
    /// # Errors
    /// With the first key that is out of range.
    pub fn validate(&self) -> Result<(), ConfigError> {
        let refuse = |message: String| Err(ConfigError::Value(message));
        self.check_storable()?;
        let values = self.values();
        for &(key, least, most) in RANGES {
            let value = &values[key];
            if !number(value).is_some_and(|number| (least..=most).contains(&number)) {
                return refuse(format!("{key} is {value}, but must be from {least} to {most}"));
            }
        }
        if let Err(error) = self.net.validate() {
            return refuse(format!("net.{error}"));
        }
        if self.budget.time.is_zero() && self.budget.generations == 0 {
            return refuse("time and generations are both zero, so the run has no end".to_owned());
        }
        if self.selfplay.parallel_share + self.selfplay.open_share > 1.0 {
            return refuse("selfplay.parallel_share and open_share add up to over 1".to_owned());
        }
        if self.budget.time > MAX_TIME {
            return refuse("time must be at most a year".to_owned());
        }
        self.check_products()
    }

    /// Values that are fine one by one may together fill any memory.
    fn check_products(&self) -> Result<(), ConfigError> {
        let Self { net, selfplay, replay, .. } = self;
        let planes =
            if net.layout().keys().contains(&"channels") { net.blocks * net.channels } else { 0 };
        let products = [
            (
                "selfplay.games × replay.generations",
                selfplay.games,
                replay.generations as usize,
                MAX_GAMES_IN_BUFFER,
            ),
            (
                "selfplay.games_at_once × simulations",
                selfplay.games_at_once,
                selfplay.simulations as usize,
                MAX_SIMULATIONS_AT_ONCE,
            ),
            (
                "replay.batch_size × net.blocks × channels",
                replay.batch_size,
                planes,
                MAX_PLANES_IN_BATCH,
            ),
        ];
        for (keys, first, second, most) in products {
            let product = first * second;
            if product > most {
                return Err(ConfigError::Value(format!(
                    "{keys} is {product}, but must be at most {most}"
                )));
            }
        }
        Ok(())
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_has_a_range() {
        for (key, value) in Config::default().values() {
            let has_range = RANGES.iter().any(|range| range.0 == key);
            let needs_one = number(&value).is_some() && key != "seed" && !key.starts_with("net.");
            assert_eq!(has_range, needs_one, "{key}");
        }
    }
}
