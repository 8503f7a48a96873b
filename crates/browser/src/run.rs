//! A run in the browser, a generation at a time, and self-play in further workers.

use std::sync::{Arc, Mutex, PoisonError};

use flipside_arena::{Baseline, Estimate, generate_openings};
use flipside_core::{
    Config, GameRecord, Host, SelfPlay, Snapshot, Training, contestant, play_match,
};
use flipside_net::{Checkpoint, Device, LearnerState, Net, Progress};
use flipside_pages::Recipe;
use flipside_rules::Start;
use flipside_store::Format;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::{from_json, to_json};

const STATE_FORMAT: Format = Format::new("run of the site", *b"FLIPWEB\n", 1);
/// These only pass between workers.
const GAMES_FORMAT: Format = Format::new("batch of games", *b"FLIPWEG\n", 1);
/// A longer generation has been asleep.
const LONGEST_GENERATION: f64 = 20.0;

/// A stored run. Its replay buffer is a few seconds' games, and is left out.
#[derive(Serialize, Deserialize)]
struct State {
    config: String,
    progress: Progress,
    steps: u64,
    generation_seconds: f64,
    learner: LearnerState,
}

/// A net in training.
#[wasm_bindgen]
pub struct Run {
    /// `None` once it has diverged.
    training: Option<Training>,
    /// Games from other workers, each batch with its simulations.
    inbox: Mutex<Vec<(Vec<GameRecord>, u64)>>,
    counted_until: Instant,
    /// The training time that the rating matches so far have used up the allowance of.
    rated_until: f64,
}

#[wasm_bindgen]
impl Run {
    /// Begins with random weights.
    pub fn begin(recipe: &str, seed: u32) -> Result<Self, JsError> {
        Ok(Self::of(Training::new(&from_json::<Recipe>(recipe)?.config(seed)?, None)?))
    }

    /// Goes on from a [`state`](Self::state).
    pub fn resume(state: &[u8]) -> Result<Self, JsError> {
        let State { config, progress, steps, generation_seconds, learner } =
            STATE_FORMAT.decode(state)?;
        let (learner, (cursors, reading, champion)) = (Arc::new(learner), <_>::default());
        let state =
            Snapshot { progress, steps, generation_seconds, cursors, reading, learner, champion };
        Ok(Self::of(Training::resume(
            Config::from_stored(&config)?,
            state,
            <_>::default(),
            Vec::new(),
        )?))
    }

    fn of(training: Training) -> Self {
        let rated_until = training.state().progress.seconds;
        Self {
            training: Some(training),
            inbox: Mutex::default(),
            counted_until: Instant::now(),
            rated_until,
        }
    }

    fn training(&self) -> Result<&Training, JsError> {
        self.training.as_ref().ok_or_else(|| JsError::new("the run has diverged"))
    }

    /// Takes a [`Helper`]'s games for the next generation.
    pub fn take_in(&mut self, games: &[u8]) -> Result<(), JsError> {
        self.inbox
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .push(GAMES_FORMAT.decode(games)?);
        Ok(())
    }

    /// Plays one. It gives its `metrics`, the `games` of the next, and whether the run has `finished`.
    pub fn generation(&mut self) -> Result<String, JsError> {
        self.training()?;
        let before_game = &|selfplay: &SelfPlay<'_>| {
            let mut inbox = self.inbox.lock().unwrap_or_else(PoisonError::into_inner);
            inbox.drain(..).for_each(|(games, simulations)| selfplay.take_in(games, simulations));
        };
        let host = Host { before_game, ..Host::default() };
        let (mut training, mut generation) =
            self.training.take().expect("it was checked").generation(&host)?;
        let seconds =
            std::mem::replace(&mut self.counted_until, Instant::now()).elapsed().as_secs_f64();
        training.count_time(&mut generation, seconds.clamp(1e-3, LONGEST_GENERATION));

        let (mut metrics, finished) = (generation.metrics, training.is_finished());
        if finished || metrics.seconds >= self.rated_until {
            let rating = rate(&training);
            (metrics.rating, metrics.rating_error) =
                rating.map(|elo| (elo.value, elo.error())).unzip();
            let cost = self.counted_until.elapsed().as_secs_f64().min(1.0);
            self.rated_until =
                metrics.seconds + cost / f64::from(training.config().monitor.time_share);
        }
        let games = training.config().selfplay.games_in(metrics.generation + 1);
        self.training = Some(training);
        to_json(json!({ "metrics": metrics, "games": games, "finished": finished }))
    }

    /// Its settings, for a [`Helper`].
    pub fn config(&self) -> Result<String, JsError> {
        Ok(self.training()?.config().to_toml())
    }

    /// The bytes of a compact checkpoint.
    pub fn checkpoint(&self) -> Result<Vec<u8>, JsError> {
        let state = self.training()?.state();
        Ok(Checkpoint::new(state.net().compact(), state.progress).to_bytes()?)
    }

    /// All that it needs to go on.
    pub fn state(&self) -> Result<Vec<u8>, JsError> {
        let Snapshot { progress, steps, generation_seconds, ref learner, .. } =
            *self.training()?.state();
        let (config, learner) = (self.config()?, LearnerState::clone(learner));
        Ok(STATE_FORMAT.encode(&State { config, progress, steps, generation_seconds, learner })?)
    }
}

/// Elo above the config's baselines.
fn rate(training: &Training) -> Option<Estimate> {
    let (monitor, state) = (&training.config().monitor, training.state());
    let player = contestant(state.net(), training.device(), monitor.simulations);
    let baselines: Vec<_> = monitor.baselines.iter().copied().map(Baseline::contestant).collect();
    let openings =
        generate_openings(Start::Standard, monitor.games / 2, state.progress.generation.into());
    play_match(&player, &baselines, &openings, Host::default().stop)?.elo()
}

/// Self-play for a run in another worker.
#[wasm_bindgen]
pub struct Helper {
    config: Config,
    net: Net,
    generation: u32,
}

#[wasm_bindgen]
impl Helper {
    /// With the run's [`config`](Run::config) and its newest [`checkpoint`](Run::checkpoint).
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str, checkpoint: &[u8]) -> Result<Self, JsError> {
        let Checkpoint { net, progress, .. } = Checkpoint::from_bytes(checkpoint)?;
        Ok(Self { config: Config::from_stored(config)?, net, generation: progress.generation })
    }

    /// Plays so many games, for [`Run::take_in`].
    pub fn play(&mut self, games: usize, seed: u32) -> Result<Vec<u8>, JsError> {
        self.config.workers.batch_games = games;
        let device = Device::default();
        let selfplay =
            SelfPlay::batch(&self.config, &self.net, &device, self.generation, seed.into());
        selfplay.work(1, &Host::default(), || {});
        let played = selfplay.finish();
        Ok(GAMES_FORMAT.encode(&(played.games, played.simulations))?)
    }
}
