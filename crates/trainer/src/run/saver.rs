//! Saving on a thread of its own, so that no core idles while the disk is flushed.

use std::collections::BTreeSet;
use std::thread::JoinHandle;

use flipside_store::FileError;

use super::{RunWriter, State};
use crate::Metrics;
use flipside_core::GameRecord;

pub(crate) struct Saver {
    folder: RunWriter,
    under_way: Option<JoinHandle<Result<(), FileError>>>,
    /// The checkpoints that the run has written, and not yet pruned.
    written: BTreeSet<u32>,
}

impl Saver {
    pub(crate) fn new(folder: RunWriter, state: &State) -> Self {
        let mut written = state.kept_checkpoints();
        // A kill may have come before this one was pruned.
        written.insert(state.training.progress.generation.saturating_sub(2));
        Self { folder, under_way: None, written }
    }

    /// Begins to save a generation, once the one before it is saved.
    pub(crate) fn save(
        &mut self,
        state: &State,

        games: Vec<GameRecord>,
        metrics: Metrics,
        is_last: bool,
    ) -> Result<(), FileError> {
        self.wait()?;
        let (folder, state) = (self.folder.clone(), state.clone());
        let written = std::mem::replace(&mut self.written, state.kept_checkpoints());
        let save = move || {
            folder.save_generation(&state, &games, &metrics, is_last)?;
            folder.prune_checkpoints(&(&written - &state.kept_checkpoints()))
        };
        let spawned = std::thread::Builder::new().spawn(save);
        let unwritten = |error| flipside_store::Fault::Write(error).at(self.folder.path());
        self.under_way = Some(spawned.map_err(unwritten)?);
        Ok(())
    }

    pub(crate) fn wait(&mut self) -> Result<(), FileError> {
        self.under_way.take().map_or(Ok(()), |thread| thread.join().expect("saving does not panic"))
    }
}
