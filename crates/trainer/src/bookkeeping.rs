//! Entering a finished generation in the run's state and its metrics.

use std::mem::take;

use crate::crew::Crew;
use crate::generation::Generation;
use crate::monitor::{Due, Rating};
use crate::selfplay::GameRecord;
use crate::workers::Intake;
use crate::{Error, Metrics, Trainer, WorkerGames};

/// The last net's matches are given up after this long, or after as long as its generation took.
const LAST_RATING_SECONDS: f64 = 10.0;

/// A generation's wall time.
pub(crate) struct Times {
    pub(crate) seconds: f64,
    pub(crate) serial_seconds: f64,
}

impl Trainer {
    pub(crate) fn record_generation(
        &mut self,
        Generation { played, candidate }: Generation,
        intake: &mut Intake,
        Times { seconds, serial_seconds }: Times,
        crew: &Crew<'_>,
    ) -> Result<(Vec<GameRecord>, Metrics, Option<Rating>), Error> {
        let (mut rating, mut self_rating, before) =
            (candidate.rating, candidate.self_rating, self.state.progress);
        let (state, update) = (&mut self.state, candidate.update);
        let generation = state.next_generation();
        // One long generation may be a machine that was busy, and must not end the run early.
        let longest = if generation == 1 { seconds } else { 1.5 * state.generation_seconds };
        state.generation_seconds = seconds.min(longest);
        state.progress.generation = generation;
        state.progress.games += if played.are_recorded { 0 } else { played.games.len() as u64 };
        state.progress.positions += self.buffer.newest_len() as u64;
        state.progress.seconds += seconds;
        state.milestones.add(generation, state.progress.positions);
        state.steps += update.steps;
        state.cursors = self.buffer.cursors();

        self.promote(update.learner, candidate.promoted);
        if self.is_finished() {
            intake.close()?;
            self.state.kept_for_good.push(generation);
            // The last net is the one that people use, so it is rated whatever time is left.
            let (state, net, config) =
                (&mut self.state, self.nets.learner.net(), &self.config.monitor);
            let due = Due::Now { seconds: seconds.max(LAST_RATING_SECONDS) };
            crew.lead(|| {
                rating = rating.or_else(|| state.monitor.rate(net, config, due, crew));
                self_rating = self_rating
                    .or_else(|| state.chain.rate(net, rating, config, before, due, crew));
            });
        }
        let metrics = Metrics {
            serial_seconds,
            policy_loss: update.policy_loss,
            value_loss: update.value_loss,
            learning_rate: update.rate_factor * self.config.optimizer.rate,
            rating: rating.map(|rating| rating.elo),
            rating_error: rating.map(|rating| rating.error),
            self_rating: self_rating.map(|rating| rating.elo),
            self_rating_error: self_rating.map(|rating| rating.error),
            promoted: candidate.promoted,
            games_by_worker: take(&mut intake.games_by_worker),
            worker_games: Some(intake.ledger.games)
                .filter(|games| *games != WorkerGames::default()),
            ..Metrics::of_games(self.state.progress, seconds, &played)
        };
        self.state.ledger = take(&mut intake.ledger);
        Ok((played.games, metrics, rating))
    }
}
