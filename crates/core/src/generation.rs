//! The loop's body: one generation.

use std::sync::Arc;

use flipside_net::Diverged;

use crate::learning::Update;
use crate::threads::Threads;
use crate::{Host, Metrics, Played, SelfPlay, Training};

impl Training {
    /// Plays, stores, learns and promotes, and gives the training that follows from that.
    ///
    /// # Errors
    /// If the host stops it, or the loss is no longer finite. The [state](Self::state) from before
    /// the call can then be [resumed](Self::resume).
    pub fn generation(mut self, host: &Host<'_>) -> Result<(Self, Generation), Halt> {
        let (config, threads) = (self.config.clone(), Threads::new(host));
        let (player, device) = (self.state.player().clone(), self.device.clone());
        let selfplay = SelfPlay::new(&config, &player, &device, self.state.next_generation());

        let (games, update) = if self.reads_recorded_games() || self.buffer.newest_len() == 0 {
            // At the start there are no earlier games, so a generation learns from its own.
            let games =
                self.read_recorded_games(&threads).unwrap_or_else(|| threads.play(selfplay));
            self.store(&games, &threads);
            (games, self.learn(&threads)?)
        } else {
            // From then on it learns from earlier games while it plays. Neither half needs the
            // other, so every core stays busy, and the weights do not depend on timing.
            let (games, update) = threads.play_beside(selfplay, || self.learn(&threads));
            self.store(&games, &threads);
            (games, update?)
        };
        let passed = self.passes_gate(&update.learner.net, &threads);
        if host.is_stopped() {
            return Err(Halt::Stopped);
        }
        let generation = self.sum_up(games, &update, passed, &threads);
        self.promote(update, passed);
        Ok((self, generation))
    }

    /// Adds the games to the replay buffer, and forgets those that are too old.
    fn store(&mut self, played: &Played, threads: &Threads<'_>) {
        let (seed, generation) = (self.config.seed, self.state.next_generation());
        threads.in_parallel(|| self.buffer.push(&played.games, seed, generation));
        self.buffer.keep_newest(self.config.replay.window(generation));
    }

    /// The new net takes over self-play, unless it has failed the gate.
    fn promote(&mut self, update: Update, passed: Option<bool>) {
        self.state.champion = (passed == Some(false)).then(|| self.state.player().clone());
        self.state.learner = Arc::new(update.learner);
    }

    /// Adds the generation to the totals.
    fn sum_up(
        &mut self,
        played: Played,
        update: &Update,
        passed: Option<bool>,
        threads: &Threads<'_>,
    ) -> Generation {
        let state = &mut self.state;
        state.progress.generation += 1;
        state.progress.games += if played.are_recorded { 0 } else { played.games.len() as u64 };
        state.progress.positions += self.buffer.newest_len() as u64;
        state.steps += update.steps;
        state.cursors = self.buffer.cursors();
        let metrics = Metrics {
            policy_loss: update.policy_loss,
            value_loss: update.value_loss,
            learning_rate: update.rate_factor * self.config.optimizer.rate,
            promoted: passed,
            ..Metrics::of_games(state.progress, &played)
        };
        Generation { metrics, played, parallel_seconds: threads.parallel_seconds() }
    }
}

/// What a generation has given, besides a new net.
#[derive(Debug)]
pub struct Generation {
    /// Those that depend on time are zero until it is [counted](Training::count_time).
    pub metrics: Metrics,
    /// Its games.
    pub played: Played,
    /// By the host's clock, how long there was work for every thread.
    pub parallel_seconds: f64,
}

/// Why a generation was not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The host's flag was set.
    #[error("training was stopped")]
    Stopped,
    /// The loss or a weight is no longer finite.
    #[error(transparent)]
    Diverged(#[from] Diverged),
}
