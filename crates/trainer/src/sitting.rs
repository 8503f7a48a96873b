//! One sitting of a run: generation after generation, each rated, saved and reported.

use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex};
use std::time::{Instant, SystemTime};

use flipside_core::{Generation, Halt, Host, Metrics, SelfPlay, Training};
use flipside_net::Net;
use flipside_store::FileError;
use rayon::ThreadPool;

use crate::monitor::{Due, Matches, Ratings};
use crate::run::{RunWriter, Saver, State};
use crate::stopwatch::Stopwatch;
use crate::workers::{Bulletin, Intake};
use crate::{Error, memory};

/// The last net's matches are given up after this long, or after as long as its generation took.
const LAST_RATING_SECONDS: f64 = 10.0;

static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);

/// What [`Trainer::run`](crate::Trainer::run) reports.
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

/// Why [`Trainer::run`](crate::Trainer::run) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The budget is used up.
    Finished,
    /// The stop flag was set. Every finished generation is saved.
    Stopped,
}

pub(crate) struct Sitting<'a> {
    pub(crate) folder: RunWriter,
    pub(crate) state: State,
    pub(crate) pool: ThreadPool,
    pub(crate) stop: &'a AtomicBool,
    pub(crate) watch: &'a Stopwatch,
}

impl Sitting<'_> {
    pub(crate) fn train(
        mut self,
        mut training: Training,
        mut report: impl FnMut(Event<'_>),
    ) -> Result<(Ending, Net), Error> {
        let mut saver = Saver::new(self.folder.clone(), &self.state);
        while !training.is_finished() {
            // The caller's time over a report is no training, and lies between two generations.
            let (started, device) = (self.watch.seconds(), training.device().clone());
            let fits = memory::check_training(&training, self.pool.current_num_threads());
            let (played, mut intake) = match fits {
                Ok(()) => self.generation(training),
                Err(error) => return saver.wait().map_err(Error::from).and(Err(error)),
            };
            intake.set_aside.drain(..).for_each(|reason| report(Event::SetAside(&reason)));
            saver.wait()?;
            device.check()?;
            intake.check()?;
            let mut generation;
            (training, generation) = match played {
                Ok(played) => played,
                Err(Halt::Stopped) => {
                    return Ok((Ending::Stopped, self.state.training.net().clone()));
                }
                Err(Halt::Diverged(_)) => return Err(self.give_up()),
            };

            let ratings = self.rate_and_time(&mut training, &mut generation, started);
            let metrics = self.record(&training, generation.metrics, ratings, &mut intake)?;
            saver.save(
                &self.state,
                generation.played.games,
                metrics.clone(),
                training.is_finished(),
            )?;
            intake.set_aside.iter().for_each(|reason| report(Event::SetAside(reason)));
            report(Event::Generation(&metrics));
            if let Some((rating, earlier)) = ratings.collapse() {
                report(Event::Collapse { rating, earlier });
            }
        }
        saver.wait()?;
        Ok((Ending::Finished, training.state().net().clone()))
    }

    /// With the games that workers hand in meanwhile.
    fn generation(&self, training: Training) -> (Result<(Training, Generation), Halt>, Intake) {
        let intake = Mutex::new(Intake::new(&self.folder, &self.state, training.config()));
        let before_game = &|selfplay: &SelfPlay<'_>| {
            intake.lock().expect("no sweep panicked").sweep_if_due(selfplay)
        };
        let host = Host { stop: self.stop, clock: || FIRST_LOOK.elapsed(), before_game };
        let played = self.pool.install(|| training.generation(&host));
        (played, intake.into_inner().expect("no sweep panicked"))
    }

    /// Matches count in their generation's time, but the last net is rated whatever time is left.
    fn rate_and_time(
        &mut self,
        training: &mut Training,
        generation: &mut Generation,
        started: f64,
    ) -> Ratings {
        let (before, mut ratings) = (self.state.training.progress, Ratings::default());
        let mut rate = |training: &Training, due| {
            let (config, device) = (&training.config().monitor, training.device());
            let matches = Matches { config, device, due, stop: self.stop };
            let (net, log) = (training.state().net(), &mut self.state.logbook);
            self.pool
                .install(|| ratings.fill(net, before, &mut log.monitor, &mut log.chain, &matches));
        };
        let rating_began = self.watch.seconds();
        rate(training, Due::IfAffordable { seconds_trained: before.seconds });
        let now = self.watch.seconds();
        generation.parallel_seconds += now - rating_began;
        training.count_time(generation, now - started);
        if training.is_finished() {
            rate(training, Due::Now { seconds: LAST_RATING_SECONDS.max(now - started) });
        }
        ratings
    }

    /// Enters a generation in the run's state, and completes its metrics.
    fn record(
        &mut self,
        training: &Training,
        mut metrics: Metrics,
        ratings: Ratings,
        intake: &mut Intake,
    ) -> Result<Metrics, Error> {
        self.state.training = training.state().clone();
        self.state.logbook.milestones.add(metrics.generation, metrics.positions);
        if training.is_finished() {
            intake.close()?;
            self.state.logbook.kept_for_good.push(metrics.generation);
        }
        self.state.logbook.receipts = std::mem::take(&mut intake.receipts);
        ratings.enter_in(&mut metrics);
        metrics.unix_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        metrics.games_by_worker = std::mem::take(&mut intake.games_by_worker);
        metrics.worker_games =
            Some(self.state.logbook.receipts.games).filter(|games| *games != <_>::default());
        Ok(metrics)
    }

    /// Sends the workers home from a run that has diverged.
    fn give_up(&self) -> Error {
        let (generation, run) =
            (self.state.training.next_generation(), self.folder.path().to_owned());
        let published = Bulletin::publish(&self.folder, &self.state, true);
        published.map_or_else(Error::from, |()| Error::Diverged { generation, run })
    }
}
