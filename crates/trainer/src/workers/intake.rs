//! The trainer's side: taking each batch in exactly once.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use flipside_store::{Fault, FileError};
use serde::{Deserialize, Serialize};

use super::Mailbox;
use super::batch::{Batch, BatchName};
use crate::Config;
use crate::run::{RunWriter, State};
use flipside_core::{SelfPlay, WorkerGames};

const SWEEP_PERIOD: Duration = Duration::from_millis(20);
/// An inbox that will not go, because of a hidden file in it, is left open after this many tries.
const CLOSING_ATTEMPTS: usize = 100;

/// The part of a run's state that says which batches it includes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Receipts {
    pub(crate) games: WorkerGames,
    /// Recent batches, each with the generation that dealt with it.
    settled: BTreeMap<BatchName, u32>,
}

impl Receipts {
    pub(super) fn settled_in(&self, name: BatchName) -> Option<u32> {
        self.settled.get(&name).copied()
    }
}

/// What workers add to one generation. It counts only once that generation's state is saved.
pub(crate) struct Intake {
    folder: RunWriter,
    mailbox: Mailbox,
    run_id: u64,
    generation: u32,
    /// Games by an earlier net are stale.
    oldest_net: u32,
    pub(crate) receipts: Receipts,
    /// When it last looked in the inbox.
    swept: Option<Instant>,
    failure: Option<FileError>,
    pub(crate) games_by_worker: BTreeMap<String, u64>,
    /// Why each file was set aside, and where it is now.
    pub(crate) set_aside: Vec<FileError>,
}

impl Intake {
    /// For the generation that follows `state`.
    pub(crate) fn new(folder: &RunWriter, state: &State, config: &Config) -> Self {
        let newest = state.training.progress.generation;
        let oldest_net = newest.saturating_sub(config.workers.max_age);
        let mut receipts = state.logbook.receipts.clone();
        // By then a batch is deleted, and a copy that turned up would be too old to be taken in.
        receipts
            .settled
            .retain(|name, settled| name.generation >= oldest_net || *settled + 3 > newest);
        Self {
            folder: folder.clone(),
            mailbox: Mailbox::of(folder.path()),
            run_id: state.run_id,
            generation: newest + 1,
            oldest_net,
            receipts,
            swept: None,
            failure: None,
            games_by_worker: BTreeMap::new(),
            set_aside: Vec::new(),
        }
    }

    /// Sweeps, unless it has just done so. A failure is kept for [`check`](Self::check).
    pub(crate) fn sweep_if_due(&mut self, selfplay: &SelfPlay<'_>) {
        let is_due = self.swept.is_none_or(|swept| swept.elapsed() >= SWEEP_PERIOD);
        if is_due && self.failure.is_none() && selfplay.has_games_to_begin() {
            self.failure = self.sweep(selfplay).err();
            self.swept = Some(Instant::now());
        }
    }

    pub(crate) fn check(&mut self) -> Result<(), FileError> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Takes in the batches that wait, in place of games that `selfplay` has yet to begin.
    pub(crate) fn sweep(&mut self, selfplay: &SelfPlay<'_>) -> Result<(), FileError> {
        for name in self.waiting()?.into_iter().take_while(|_| selfplay.has_games_to_begin()) {
            let Some(batch) = self.settle(name)? else { continue };
            selfplay.take_in(batch.games, batch.simulations);
            *self.games_by_worker.entry(batch.worker).or_default() += u64::from(name.games);
        }
        Ok(())
    }

    /// Ends the run's intake. What still waits has come too late, and is stale.
    pub(crate) fn close(&mut self) -> Result<(), FileError> {
        self.oldest_net = u32::MAX;
        for _ in 0..CLOSING_ATTEMPTS {
            self.waiting()?.into_iter().try_for_each(|name| self.settle(name).map(drop))?;
            self.folder.check_owned()?;
            if self.mailbox.close() {
                break;
            }
            std::thread::sleep(SWEEP_PERIOD / 4);
        }
        Ok(())
    }

    /// The batches in the inbox. Anything else there is set aside.
    fn waiting(&mut self) -> Result<Vec<BatchName>, FileError> {
        let listing = self.mailbox.waiting()?;
        self.folder.check_owned()?;
        let Some(listing) = listing else {
            return self.mailbox.open().map(|()| Vec::new());
        };
        for path in listing.foreign {
            self.refuse(&path, Fault::Foreign("batch of games"))?;
        }
        Ok(listing.batches)
    }

    /// Sets aside a file that stands for no games.
    fn refuse(&mut self, path: &Path, fault: Fault) -> Result<(), FileError> {
        self.set_aside.extend(self.mailbox.move_aside(path)?.map(|path| fault.at(&path)));
        Ok(())
    }

    /// Counts a batch, and returns it if it is to be learnt from.
    fn settle(&mut self, name: BatchName) -> Result<Option<Batch>, FileError> {
        self.folder.check_owned()?;
        if self.receipts.settled_in(name).is_some() {
            let fault = Fault::Corrupt("a batch of this name has come before".to_owned());
            return self.refuse(&self.mailbox.waiting_path(name), fault).map(|()| None);
        }
        let Some(path) = self.mailbox.receive(name)? else { return Ok(None) };
        self.receipts.settled.insert(name, self.generation);
        let counts = &mut self.receipts.games;
        let (count, batch) = match Batch::load(&path, name, self.run_id) {
            Ok(batch) if name.generation >= self.oldest_net => (&mut counts.taken_in, Some(batch)),
            Ok(_) => (&mut counts.stale, None),
            Err(fault) => {
                self.set_aside.push(fault.at(&self.mailbox.copy_aside(&path)?));
                (&mut counts.set_aside, None)
            }
        };
        *count += u64::from(name.games);
        Ok(batch)
    }
}
