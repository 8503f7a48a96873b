//! A process that plays games for a trainer.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use flipside_net::Device;
use flipside_store::FileError;

use super::shift::{Message, Shift};
use super::{Bulletin, Mailbox};
use crate::Error;

const STOP_LATENCY: Duration = Duration::from_millis(20);
/// A batch can take minutes, so the run's end is also looked for in between.
const END_LATENCY: Duration = Duration::from_secs(1);

/// Plays games with a run's newest net, and hands them to its trainer through the run folder. It
/// may start before the trainer, and may be killed at any moment.
#[derive(Clone, Debug)]
pub struct Worker {
    /// The run folder.
    pub folder: PathBuf,
    /// What the run's metrics call it.
    pub name: String,
    /// What evaluates the net.
    pub device: Device,
    /// How long to go on, waiting included, if not to the run's end.
    pub time: Option<Duration>,
}

/// What [`Worker::run`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerEvent {
    /// It has looked for a run, and found none.
    NoRunYet,
    /// It has looked at the games that wait for the trainer, and found enough.
    Paused,
    /// It has handed in a batch.
    HandedIn {
        /// The games in it.
        games: u32,
        /// The generation of the net that played them.
        generation: u32,
    },
    /// The run has ended, and so does the worker.
    RunEnded,
}

impl Worker {
    /// A worker on the CPU, for the whole of the run in `folder`.
    pub fn new(folder: impl Into<PathBuf>, name: impl Into<String>) -> Self {
        Self { folder: folder.into(), name: name.into(), device: Device::default(), time: None }
    }

    /// Plays until the run ends, the time is up or `stop` is set. It then hands in the games that
    /// it has finished.
    ///
    /// # Errors
    /// If the run's files cannot be read, a batch cannot be written, the device fails or a thread
    /// cannot start.
    pub fn run(
        &self,
        threads: usize,
        stop: &AtomicBool,
        mut report: impl FnMut(WorkerEvent),
    ) -> Result<(), Error> {
        let shift = Shift::new(self);
        std::thread::scope(|scope| {
            let (sender, messages) = mpsc::sync_channel(threads);
            let start = |_| {
                let (shift, sender) = (&shift, sender.clone());
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || shift.work(&sender))
                    .map(drop)
            };
            let started = (0..threads.max(1)).try_for_each(start).map_err(Error::Thread);
            drop(sender);
            let outcome = started.and_then(|()| self.attend(&shift, messages, stop, &mut report));
            shift.is_over.store(true, Ordering::Relaxed);
            outcome
        })?;
        if self.has_run_ended()? {
            report(WorkerEvent::RunEnded);
        }
        Ok(())
    }

    /// Writes the players' batches, so that they never wait for the disk, and ends their shift.
    fn attend(
        &self,
        shift: &Shift<'_>,
        messages: Receiver<Message>,
        stop: &AtomicBool,
        report: &mut impl FnMut(WorkerEvent),
    ) -> Result<(), Error> {
        let (mailbox, started) = (Mailbox::of(&self.folder), Instant::now());
        let mut looked_for_end = started;
        loop {
            match messages.recv_timeout(STOP_LATENCY) {
                Ok(Message::Played(batch)) => {
                    self.device.check()?;
                    let (games, generation) = (batch.name.games, batch.name.generation);
                    if games > 0 && mailbox.hand_in(&batch)? {
                        report(WorkerEvent::HandedIn { games, generation });
                    }
                }
                Ok(Message::Idle(event)) => report(event),
                Ok(Message::Failed(error)) => return Err(error.into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            let mut is_over = self.time.is_some_and(|time| started.elapsed() >= time);
            if looked_for_end.elapsed() >= END_LATENCY {
                looked_for_end = Instant::now();
                is_over |= self.has_run_ended()?;
            }
            shift.is_over.fetch_or(is_over || stop.load(Ordering::Relaxed), Ordering::Relaxed);
        }
    }

    fn has_run_ended(&self) -> Result<bool, FileError> {
        Ok(Bulletin::read(&self.folder)?.is_some_and(|bulletin| bulletin.has_ended))
    }
}
