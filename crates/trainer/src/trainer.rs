//! A run that can be trained: opening it, its budget, and the loop over its generations.

use std::cell::Cell;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use flipside_net::{Device, Learner, Net, Progress};
use flipside_store::FileError;

use crate::bookkeeping::Times;
use crate::crew::Crew;
use crate::monitor::Rating;
use crate::replay::ReplayBuffer;
use crate::run::{Nets, RunWriter, Saver, State};
use crate::stopwatch::Stopwatch;
use crate::workers::{Bulletin, Intake};
use crate::{Budget, Config, Difference, Error, Metrics, RecordedGame, memory, resume};

/// A run that is ready to train. It holds its folder's lock until it is dropped.
pub struct Trainer {
    pub(crate) folder: RunWriter,
    pub(crate) config: Config,
    pub(crate) state: State,
    pub(crate) nets: Nets,
    pub(crate) learner: Learner,
    pub(crate) buffer: ReplayBuffer,
    /// While it has yet to read some of them.
    pub(crate) recorded: Vec<RecordedGame>,
    pub(crate) damaged: Vec<FileError>,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_config_edited: bool,
}

impl std::fmt::Debug for Trainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Trainer").field(&self.folder.path()).finish_non_exhaustive()
    }
}

/// What [`Trainer::run`] reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A generation has ended.
    Generation(&'a Metrics),
    /// A file among the workers' batches is of no use, and is now at this path. Training goes on.
    SetAside(&'a FileError),
    /// A file of the run is damaged or missing, as this says. Training goes on.
    Warning(&'a str),
    /// The net has become much weaker than it was.
    #[non_exhaustive]
    Collapse {
        /// Its rating now.
        rating: f64,
        /// A rating that an earlier net surely had.
        earlier: f64,
    },
}

/// Why [`Trainer::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The budget is used up.
    Finished,
    /// The stop flag was set. Every finished generation is saved.
    Stopped,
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
        resume::newest(&RunWriter::lock(folder)?)
    }

    fn resume_or_start(folder: &Path, config: &Config, init: Option<&Net>) -> Result<Self, Error> {
        config.validate()?;
        let folder = RunWriter::lock(folder)?;
        let Some(mut trainer) = resume::newest(&folder)? else {
            return resume::start(folder, config, init);
        };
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
        self.config.contradiction(config).map_or(Ok(()), |Difference { key, ours, theirs }| {
            Err(self.other_run(&format!("{key} = {ours}"), &theirs))
        })
    }

    pub(crate) fn other_run(&self, has: &str, asked: &str) -> Error {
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
        let config = Config { net: net.config().clone(), ..config.clone() };
        Self::resume_or_start(folder, &config, Some(net))
    }

    /// The [hash](Net::weights_hash) of the weights that the run began with, unless they were random.
    pub fn initial_weights(&self) -> Option<&str> {
        self.state.initial_weights.as_deref()
    }

    /// Plays and learns on `device`. A run may change devices whenever it is resumed.
    pub fn set_device(&mut self, device: &Device) {
        if self.net().device().name() == device.name() {
            return;
        }
        self.nets = self.nets.on(device);
        let anchor = &mut self.state.chain.anchor_net;
        *anchor = anchor.as_ref().map(|net| net.on(device));
        self.learner = Learner::resume(&self.nets.learner, &self.config.optimizer)
            .expect("the state was checked when it was opened");
    }

    /// The run's settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The run's totals.
    pub fn progress(&self) -> Progress {
        self.state.progress
    }

    /// The newest net.
    pub fn net(&self) -> &Net {
        self.nets.learner.net()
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
        let config = Config { budget, ..self.config.clone() };
        config.validate()?;
        (self.state.config, self.config) = (config.to_toml(), config);
        Ok(())
    }

    /// Whether the budget leaves no room for another generation.
    pub fn is_finished(&self) -> bool {
        let State { progress, generation_seconds, .. } = self.state;
        let seconds_after_next = progress.seconds + generation_seconds;
        self.config.budget.share_used(progress.generation.into(), seconds_after_next) >= 1.0
    }

    /// Saves the run as it stands and tells workers of it, so that another process can take it up.
    /// [`run`](Self::run) begins with this.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn prepare(&self) -> Result<(), Error> {
        self.folder.remove_unfinished_writes()?;
        if !self.is_finished() {
            self.folder.rewind(&self.state, &self.nets)?;
            return if self.is_config_edited {
                Ok(())
            } else {
                Ok(self.folder.save_config(&self.state)?)
            };
        }
        self.folder.save_checkpoint(&self.state, &self.nets)?;
        self.dismiss_workers()
    }

    /// Leaves of a finished run only its config, its metrics and a [compact](Net::compact) copy of
    /// its last net. It can then not be extended.
    ///
    /// # Errors
    /// If a file cannot be written.
    #[doc(hidden)]
    pub fn shrink(self) -> Result<(), Error> {
        Ok(self.folder.shrink(&self.state, &self.nets)?)
    }

    fn dismiss_workers(&self) -> Result<(), Error> {
        Ok(Bulletin::publish(&self.folder, &self.state, &self.nets, true)?)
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
    ) -> Result<(Outcome, Net), Error> {
        if !self.is_finished() {
            memory::check_training(
                &self.config,
                self.net(),
                self.state.next_generation(),
                threads,
            )?;
        }
        let (crew, seconds_before) = (Crew::new(threads, stop)?, self.state.progress.seconds);
        Stopwatch::during(|watch| {
            // The time that the caller takes over a report is no training.
            let reporting = Cell::new(0.0);
            let report = |event: Event<'_>| {
                let started = watch.seconds();
                report(event);
                reporting.update(|seconds| seconds + watch.seconds() - started);
            };
            self.train(&crew, || seconds_before + watch.seconds() - reporting.get(), report)
        })
    }

    /// `clock` gives the run's working time, over all its sittings.
    fn train(
        mut self,
        crew: &Crew<'_>,
        clock: impl Fn() -> f64,
        mut report: impl FnMut(Event<'_>),
    ) -> Result<(Outcome, Net), Error> {
        self.prepare()?;
        self.warnings.iter().for_each(|warning| report(Event::Warning(warning)));

        let mut saver = Saver::new(self.folder.clone(), &self.state);
        while !self.is_finished() {
            let mut intake = Intake::new(&self.folder, &self.state, &self.config);
            let generation = self
                .recorded_generation(crew)
                .unwrap_or_else(|| self.generation(crew, &mut intake));
            intake.set_aside.drain(..).for_each(|reason| report(Event::SetAside(&reason)));
            saver.wait()?;
            self.net().device().check()?;
            if matches!(generation, Err(Error::Diverged { .. })) {
                self.dismiss_workers()?;
            }
            let generation = generation?;
            if crew.is_stopped() {
                return Ok((Outcome::Stopped, self.net().clone()));
            }

            let seconds = clock() - self.state.progress.seconds;
            let times = Times { seconds, serial_seconds: crew.take_serial_seconds(seconds) };
            let (games, metrics, rating) =
                self.record_generation(generation, &mut intake, times, crew)?;
            intake.set_aside.iter().for_each(|reason| report(Event::SetAside(reason)));
            saver.save(&self.state, &self.nets, games, metrics.clone(), self.is_finished())?;
            report(Event::Generation(&metrics));
            if let Some(Rating { elo, collapsed_from: Some(earlier), .. }) = rating {
                report(Event::Collapse { rating: elo, earlier });
            }
        }
        saver.wait()?;
        Ok((Outcome::Finished, self.net().clone()))
    }
}
