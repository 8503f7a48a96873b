//! The learning rate over a run: a short rise, a plateau, and a straight fall.

use crate::ScheduleConfig;

impl ScheduleConfig {
    /// The share of the peak rates at a step, counted from 0, with this share of the budget used.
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
    fn rises_holds_and_falls() {
        let schedule = ScheduleConfig { warmup_steps: 3, decay_share: 0.5, final_share: 0.25 };
        let at = [(0, 0.0), (3, 0.1), (50, 0.5), (75, 0.75), (100, 1.0), (120, 1.2)];
        let factors = at.map(|(step, used)| schedule.rate_factor(step, used));
        assert_eq!(factors, [0.25, 1.0, 1.0, 0.625, 0.25, 0.25]);
    }
}
