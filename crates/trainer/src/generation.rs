//! The method: one generation of self-play and learning.
//!
//! The newest net plays while the learner trains on the games of earlier generations. Neither half
//! needs the other's results, so all cores stay busy and the weights do not depend on timing.

use flipside_net::LearnerState;

use crate::crew::Crew;
use crate::learning::{Update, learn};
use crate::monitor::{Due, Rating, passes_gate};
use crate::replay::Replayed;
use crate::selfplay::{Played, SelfPlay};
use crate::workers::Intake;
use crate::{Error, Trainer};

pub(crate) struct Generation {
    pub(crate) played: Played,
    pub(crate) candidate: Candidate,
}

/// A new net, and how it did in its matches.
pub(crate) struct Candidate {
    pub(crate) update: Update,
    pub(crate) promoted: Option<bool>,
    pub(crate) rating: Option<Rating>,
    pub(crate) self_rating: Option<Rating>,
}

impl Trainer {
    pub(crate) fn generation(
        &mut self,
        crew: &Crew<'_>,
        intake: &mut Intake,
    ) -> Result<Generation, Error> {
        let (config, player) = (self.config.clone(), self.nets.player().clone());
        let selfplay = SelfPlay::new(&config, &player, self.state.next_generation());

        // Without earlier games, as at the start, a generation learns from its own.
        let has_games = self.buffer.newest_len() > 0;
        let trained_during_play =
            crew.play_beside(&selfplay, intake, || has_games.then(|| self.train_and_rate(crew)))?;
        let played = selfplay.finish().and(std::mem::take(&mut intake.played));
        crew.lead(|| self.add_to_buffer(crew, &played));
        let candidate =
            trained_during_play.unwrap_or_else(|| crew.lead(|| self.train_and_rate(crew)))?;
        Ok(Generation { played, candidate })
    }

    /// Trains on the buffer, and tries the resulting net in matches.
    pub(crate) fn train_and_rate(&mut self, crew: &Crew<'_>) -> Result<Candidate, Error> {
        let Self { config, state, nets, learner, buffer, folder, .. } = self;
        let generation = state.next_generation();
        let update = learn(learner, buffer, config, state, crew)
            .map_err(|_| Error::Diverged { generation, run: folder.path().to_owned() })?;
        let net = update.learner.net();
        // Quantise now, or every thread would wait for it at the next generation's start.
        drop(net.evaluator());

        let promoted = passes_gate(net, nets.player(), config, generation, crew);
        let due = Due::IfAffordable { seconds_trained: state.progress.seconds };
        let rating = state.monitor.rate(net, &config.monitor, due, crew);
        let self_rating = state.chain.rate(net, rating, &config.monitor, state.progress, due, crew);
        Ok(Candidate { update, promoted, rating, self_rating })
    }

    /// The new net takes over self-play, unless it has failed the gate.
    pub(crate) fn promote(&mut self, learner: LearnerState, promoted: Option<bool>) {
        self.nets.champion = (promoted == Some(false)).then(|| self.nets.player().clone());
        self.nets.learner = learner;
    }

    /// Adds the games to the buffer, and forgets those that are too old.
    pub(crate) fn add_to_buffer(&mut self, crew: &Crew<'_>, played: &Played) {
        let generation = self.state.next_generation();
        let segment = crew.in_parallel(|| Replayed::of(&played.games)).joined();
        self.buffer.push(segment.shuffled(self.config.seed, generation));
        self.buffer.keep_newest(self.config.replay.window(generation));
    }
}
