//! A training between two generations: beginning one, taking one up, and its budget.

use std::sync::Arc;

use flipside_net::{Device, InvalidNet, Learner, LearnerState, Net, Progress};

use crate::{Budget, Config, ConfigError, Generation, Reading, RecordedGame, ReplayBuffer};

/// A net in training, with its replay buffer.
#[derive(Debug)]
pub struct Training {
    pub(crate) config: Config,
    pub(crate) device: Device,
    pub(crate) state: Snapshot,
    pub(crate) learner: Learner,
    pub(crate) buffer: ReplayBuffer,
    /// While it has yet to read some of them.
    pub(crate) recorded: Vec<RecordedGame>,
}

/// With the config and the buffer's games, this decides all that follows.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The totals.
    pub progress: Progress,
    /// The optimiser's steps so far.
    pub steps: u64,
    /// How long the next generation should take.
    pub generation_seconds: f64,
    /// How far each generation in the buffer has been read. The last is the newest generation.
    pub cursors: Vec<usize>,
    /// How far it has come through its recorded games.
    pub reading: Reading,
    /// The newest net, with its optimiser.
    pub learner: Arc<LearnerState>,
    /// With gating, the net that plays while newer ones fail to beat it.
    pub champion: Option<Net>,
}

impl Snapshot {
    /// The newest net.
    pub fn net(&self) -> &Net {
        &self.learner.net
    }

    /// The number of the generation that follows, from 1.
    pub fn next_generation(&self) -> u32 {
        self.progress.generation + 1
    }

    /// The generations whose games are in the buffer.
    pub fn buffered(&self) -> std::ops::RangeInclusive<u32> {
        let newest = self.progress.generation;
        newest.saturating_sub(self.cursors.len() as u32) + 1..=newest
    }

    /// The net of self-play.
    pub(crate) fn player(&self) -> &Net {
        self.champion.as_ref().unwrap_or(self.net())
    }
}

impl Training {
    /// Begins on the CPU with `net`, or else with random weights of the config's sizes.
    ///
    /// # Errors
    /// If the config is invalid.
    pub fn new(config: &Config, net: Option<&Net>) -> Result<Self, ConfigError> {
        config.validate()?;
        let random = || Net::random(&config.net, config.seed).expect("the sizes are valid");
        let (config, device) = (config.clone(), Device::default());
        let net = net.map_or_else(random, Net::clone).learning(config.selfplay.tree.value_target);
        let learner = Learner::new(&net, &config.optimizer, &device);
        let state = Snapshot {
            progress: Progress::default(),
            steps: 0,
            generation_seconds: 0.0,
            cursors: Vec::new(),
            reading: Reading::default(),
            learner: Arc::new(learner.state().expect("a net's weights are finite")),
            champion: None,
        };
        Ok(Self {
            config,
            device,
            state,
            learner,
            buffer: ReplayBuffer::default(),
            recorded: Vec::new(),
        })
    }

    /// Goes on from `state`, on the CPU. `buffer` has the [generations that it names](Snapshot::buffered),
    /// and `recorded` the games that it [began with](Self::begin_with), if it is still reading them.
    ///
    /// # Errors
    /// If the optimiser's state does not fit the net.
    pub fn resume(
        config: Config,
        state: Snapshot,
        mut buffer: ReplayBuffer,
        recorded: Vec<RecordedGame>,
    ) -> Result<Self, InvalidNet> {
        let device = Device::default();
        let learner = Learner::resume(&state.learner, &config.optimizer, &device)?;
        buffer.read_from(&state.cursors);
        Ok(Self { config, device, state, learner, buffer, recorded })
    }

    /// Plays and learns on `device` from now on.
    pub fn set_device(&mut self, device: &Device) {
        self.learner.set_device(device);
        self.device = device.clone();
    }

    /// Where it plays and learns.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Its settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Its totals and its nets.
    pub fn state(&self) -> &Snapshot {
        &self.state
    }

    /// Gives it new totals. The rate schedule is then laid over them.
    ///
    /// # Errors
    /// If they set no limit.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), ConfigError> {
        let config = Config { budget, ..self.config.clone() };
        config.validate().map(|()| self.config = config)
    }

    /// Tells it how long its last generation took. A budget of time is used up by nothing else.
    pub fn count_time(&mut self, generation: &mut Generation, seconds: f64) {
        let (state, Generation { metrics, played, parallel_seconds }) =
            (&mut self.state, generation);
        // One long generation may be a machine that was busy, and must not end the run early.
        let longest =
            if metrics.generation == 1 { seconds } else { 1.5 * state.generation_seconds };
        state.generation_seconds = seconds.min(longest);
        state.progress.seconds += seconds;
        metrics.seconds = state.progress.seconds;
        metrics.serial_seconds = (seconds - *parallel_seconds).max(0.0);
        metrics.games_per_second = played.games.len() as f64 / seconds;
        metrics.simulations_per_second = played.simulations as f64 / seconds;
    }

    /// Whether the budget leaves no room for another generation.
    pub fn is_finished(&self) -> bool {
        let Snapshot { progress, generation_seconds, .. } = self.state;
        let seconds_after_next = progress.seconds + generation_seconds;
        self.config.budget.share_used(progress.generation.into(), seconds_after_next) >= 1.0
    }
}
