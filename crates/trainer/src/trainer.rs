//! A run that can be trained: opening it, and its budget.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use flipside_core::Training;
use flipside_net::{Device, Net, Progress};
use flipside_store::FileError;

use crate::resume::{self, Found};
use crate::run::{RunWriter, State};
use crate::sitting::Sitting;
use crate::stopwatch::Stopwatch;
use crate::workers::Bulletin;
use crate::{Budget, Config, Difference, Ending, Error, Event, RecordedGame, memory, pool};

/// A run that is ready to train. It holds its folder's lock until it is dropped.
pub struct Trainer {
    folder: RunWriter,
    state: State,
    training: Training,
    damaged: Vec<FileError>,
    warnings: Vec<String>,
    is_config_edited: bool,
}

impl std::fmt::Debug for Trainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Trainer").field(&self.folder.path()).finish_non_exhaustive()
    }
}

impl Trainer {
    /// Starts a run in `folder`, or goes on with the one that is there, up to the config's budget.
    ///
    /// # Errors
    /// If the config is invalid, the folder's run has other settings, or it has files that a new run
    /// would replace. Otherwise as [`resume`](Self::resume).
    pub fn open(folder: &Path, config: &Config) -> Result<Self, Error> {
        Self::resume_or_start(folder, config, None)
    }

    /// Goes on with the run in `folder` under its own settings, unless there is none.
    ///
    /// # Errors
    /// If another trainer has the folder, it cannot be written, or none of its states can be read.
    pub fn resume(folder: &Path) -> Result<Option<Self>, Error> {
        if !RunWriter::has_begun(folder) {
            return Ok(None);
        }
        let folder = RunWriter::lock(folder)?;
        Ok(resume::newest(&folder)?.map(|found| Self::of(folder, found)))
    }

    fn of(folder: RunWriter, found: Found) -> Self {
        let Found { state, training, damaged, warnings, is_config_edited } = found;
        Self { folder, state, training, damaged, warnings, is_config_edited }
    }

    fn resume_or_start(folder: &Path, config: &Config, init: Option<&Net>) -> Result<Self, Error> {
        config.validate()?;
        let folder = RunWriter::lock(folder)?;
        let Some(found) = resume::newest(&folder)? else {
            return resume::start(&folder, config, init).map(|found| Self::of(folder, found));
        };
        let mut trainer = Self::of(folder, found);
        trainer.check_is(config, init)?;
        trainer.set_budget(config.budget).map(|()| trainer)
    }

    /// Checks that this run has these settings, whatever their budget, and began with `init` if
    /// that is given.
    ///
    /// # Errors
    /// With the first thing that differs.
    pub fn check_is(&self, config: &Config, init: Option<&Net>) -> Result<(), Error> {
        if init.is_some_and(|net| self.initial_weights() != Some(&net.weights_hash())) {
            return Err(self.other_run("other first weights", "those of this net"));
        }
        self.config().contradiction(config).map_or(Ok(()), |Difference { key, ours, theirs }| {
            Err(self.other_run(&format!("{key} = {ours}"), &theirs))
        })
    }

    /// Has a new run learn from `games` before it plays its own, and stores them in its folder.
    ///
    /// # Errors
    /// If the run has begun with other games or none, there are too many to store, or they cannot
    /// be written.
    pub fn begin_with(&mut self, mut games: Vec<RecordedGame>) -> Result<(), Error> {
        self.training.shuffle(&mut games);
        if games.is_empty() {
            return Ok(());
        }
        if self.progress().generation > 0 {
            let own = self.recorded_games();
            let are_same = own == games.len()
                && self.folder.load_recorded_games().map_or(true, |own| own == games);
            let other = || {
                self.other_run(&format!("{own} recorded games"), &format!("these {}", games.len()))
            };
            return are_same.then_some(()).ok_or_else(other);
        }
        self.folder.save_recorded_games(&games)?;
        self.training.begin_with(games);
        self.state.training = self.training.state().clone();
        Ok(())
    }

    /// How many recorded games the run [began with](Self::begin_with).
    pub fn recorded_games(&self) -> usize {
        self.state.training.reading.games
    }

    fn other_run(&self, has: &str, asked: &str) -> Error {
        Error::OtherRun {
            run: self.folder.path().to_owned(),
            has: has.to_owned(),
            asked: asked.to_owned(),
        }
    }

    /// As [`open`](Self::open), but a new run begins with the weights and sizes of `net`, a fresh
    /// optimiser and an empty buffer. A trained net wants [other rates](Config::fit_to_trained_net).
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_from(folder: &Path, config: &Config, net: &Net) -> Result<Self, Error> {
        let mut config = config.clone();
        config.net = net.config().clone();
        Self::resume_or_start(folder, &config, Some(net))
    }

    /// The [hash](Net::weights_hash) of the weights that the run began with, unless they were random.
    pub fn initial_weights(&self) -> Option<&str> {
        self.state.initial_weights.as_deref()
    }

    /// Plays and learns on `device`. A run may change devices whenever it is resumed.
    pub fn set_device(&mut self, device: &Device) {
        self.training.set_device(device);
    }

    /// The run's settings.
    pub fn config(&self) -> &Config {
        self.training.config()
    }

    /// The run's totals.
    pub fn progress(&self) -> Progress {
        self.state.training.progress
    }

    /// The newest net.
    pub fn net(&self) -> &Net {
        self.state.training.net()
    }

    /// Why [`open`](Self::open) passed over newer states than the one it resumed.
    pub fn damaged_states(&self) -> &[FileError] {
        &self.damaged
    }

    /// Gives the run new totals. The rate schedule is then laid over them.
    ///
    /// # Errors
    /// If they set no limit.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), Error> {
        self.training.set_budget(budget)?;
        self.state.config = self.config().to_toml();
        Ok(())
    }

    /// Whether the budget leaves no room for another generation.
    pub fn is_finished(&self) -> bool {
        self.training.is_finished()
    }

    /// Saves the run as it stands and tells workers of it, so that another process can take it up.
    /// [`run`](Self::run) begins with this.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn prepare(&self) -> Result<(), Error> {
        self.folder.remove_unfinished_writes()?;
        if !self.is_finished() {
            self.folder.rewind(&self.state)?;
            return if self.is_config_edited {
                Ok(())
            } else {
                Ok(self.folder.save_config(&self.state)?)
            };
        }
        self.folder.save_checkpoint(&self.state)?;
        Ok(Bulletin::publish(&self.folder, &self.state, true)?)
    }

    /// Leaves of a finished run only its config, its metrics and a [compact](Net::compact) copy of
    /// its last net. It can then not be extended.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn shrink(self) -> Result<(), Error> {
        Ok(self.folder.shrink(&self.state)?)
    }

    /// Trains until the budget is used up or `stop` is set, and gives the newest net. A generation
    /// that is cut short is played again when the run is resumed.
    ///
    /// # Errors
    /// If memory is too small, a file cannot be written, the device fails or the loss is no longer
    /// finite. The folder then still holds the last good generation.
    pub fn run(
        self,
        threads: usize,
        stop: &AtomicBool,
        mut report: impl FnMut(Event<'_>),
    ) -> Result<(Ending, Net), Error> {
        // Before anything is written, so that a run that is too large leaves its folder free.
        if !self.is_finished() {
            memory::check_training(&self.training, threads)?;
        }
        let pool = pool::of(threads)?;
        self.prepare()?;
        let Self { folder, state, training, warnings, .. } = self;
        warnings.iter().for_each(|warning| report(Event::Warning(warning)));
        Stopwatch::during(|watch| {
            Sitting { folder, state, pool, stop, watch }.train(training, report)
        })
    }
}
