//! The learner with its replay buffer.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_net::{Diverged, Learner, LearnerState};

use crate::Config;
use crate::replay::ReplayBuffer;
use crate::run::State;
use crate::seeds::{Purpose, generator};
use crate::selfplay::GameRecord;

pub(crate) struct Student {
    pub(crate) learner: Learner,
    pub(crate) buffer: ReplayBuffer,
}

/// What a generation's steps led to.
pub(crate) struct Lessons {
    pub(crate) learner: LearnerState,
    pub(crate) steps: u64,
    pub(crate) policy_loss: f32,
    pub(crate) value_loss: f32,
    /// At the last step.
    pub(crate) rate_factor: f32,
}

impl Student {
    /// Adds a generation's games, forgets those that are too old, and returns the positions added.
    pub(crate) fn remember(
        &mut self,
        config: &Config,
        generation: u32,
        games: &[GameRecord],
    ) -> usize {
        self.buffer.push(config.seed, generation, games, 0);
        self.buffer.keep_newest(config.replay.window(generation));
        self.buffer.newest_len()
    }

    pub(crate) fn cursors(&self) -> Vec<usize> {
        self.buffer.cursors()
    }

    /// Takes the steps of the generation that follows `state`.
    pub(crate) fn study(
        &mut self,
        config: &Config,
        state: &State,
        stop: &AtomicBool,
    ) -> Result<Lessons, Diverged> {
        let samples = self.buffer.newest_len() as f32 * config.replay.reuse;
        let steps = (samples / config.replay.batch_size as f32).ceil().max(1.0) as u64;
        let mut rng = generator(config.seed, state.progress.generation + 1, Purpose::Batches);
        let mut batch = Vec::new();
        let (mut policy_loss, mut value_loss, mut rate_factor) = (0.0, 0.0, 0.0);
        for step in (0..steps).take_while(|_| !stop.load(Ordering::Relaxed)) {
            let part = step as f64 / steps as f64;
            let budget_used = config.budget.share_used(
                f64::from(state.progress.generation) + part,
                state.progress.seconds + part * state.generation_seconds,
            );
            rate_factor = config.schedule.rate_factor(state.steps + step, budget_used);
            self.buffer.fill(&mut batch, config.replay.batch_size, &mut rng);
            let losses = self.learner.step(&batch, rate_factor)?;
            policy_loss += losses.policy / steps as f32;
            value_loss += losses.value / steps as f32;
        }
        Ok(Lessons { learner: self.learner.state()?, steps, policy_loss, value_loss, rate_factor })
    }
}
