//! What changes over a run: the size of a generation and of its searches, and the learning rate.

use crate::{ScheduleConfig, SelfPlayConfig};

/// The first generation's share of the full size.
const FIRST_SIZE: f64 = 0.1;

impl SelfPlayConfig {
    /// The games of a generation, counted from 1.
    pub fn games_in(&self, generation: u32) -> usize {
        if generation > self.growth_generations {
            return self.games;
        }
        let grown = f64::from(generation - 1) / f64::from(self.growth_generations);
        let share = FIRST_SIZE + (1.0 - FIRST_SIZE) * grown;
        ((self.games as f64 * share).round() as usize).max(1)
    }

    /// The simulations for each move of a generation, counted from 1.
    pub(crate) fn simulations_in(&self, generation: u32) -> u32 {
        if generation > self.growth_generations
            || !(1..self.simulations).contains(&self.first_simulations)
        {
            return self.simulations;
        }
        let grown = f64::from(generation - 1) / f64::from(self.growth_generations);
        self.first_simulations
            + (grown * f64::from(self.simulations - self.first_simulations)) as u32
    }
}

impl ScheduleConfig {
    /// The share of the peak rates at a step, counted from 0, with this share of the budget used:
    /// a short rise, a plateau, and a straight fall.
    pub(crate) fn rate_factor(&self, step: u64, budget_used: f64) -> f32 {
        let rise = (step + 1) as f32 / (self.warmup_steps + 1) as f32;
        let fall = (1.0 - budget_used as f32) / self.decay_share.max(f32::MIN_POSITIVE);
        rise.min(1.0) * (self.final_share + (1.0 - self.final_share) * fall.clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simulations_grow_from_the_first_and_never_pass_the_last() {
        let mut selfplay = crate::Config::default().selfplay;
        (selfplay.simulations, selfplay.growth_generations) = (8, 30);
        for (first, expected) in [(2, [2, 3, 7, 8]), (0, [8; 4]), (20, [8; 4])] {
            selfplay.first_simulations = first;
            assert_eq!([1, 7, 30, 31].map(|at| selfplay.simulations_in(at)), expected);
        }
    }

    #[test]
    fn generations_grow_to_their_full_size() {
        let mut selfplay = crate::Config::default().selfplay;
        (selfplay.games, selfplay.growth_generations) = (100, 3);
        assert_eq!([1, 2, 3, 4, 5].map(|at| selfplay.games_in(at)), [10, 40, 70, 100, 100]);
        selfplay.growth_generations = 0;
        assert_eq!(selfplay.games_in(1), 100);
    }

    #[test]
    fn rises_holds_and_falls() {
        let schedule = ScheduleConfig { warmup_steps: 3, decay_share: 0.5, final_share: 0.25 };
        let at = [(0, 0.0), (3, 0.1), (50, 0.5), (75, 0.75), (100, 1.0), (120, 1.2)];
        let factors = at.map(|(step, used)| schedule.rate_factor(step, used));
        assert_eq!(factors, [0.25, 1.0, 1.0, 0.625, 0.25, 0.25]);
    }
}
