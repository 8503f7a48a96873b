//! Writing a run folder, in an order that leaves it resumable at every moment.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use flipside_net::Checkpoint;
use flipside_store::{Fault, FileError, remove_unfinished_writes, write_atomically};

use super::names::{
    CHECKPOINTS, CONFIG, EVENTS, GAMES, LOCK, METRICS, RESUME, SAMPLE_GAMES, STATES,
};
use super::state::{GAMES_FORMAT, Games, STATE_FORMAT, State};
use super::{RunFolder, tensorboard};
use crate::selfplay::GameRecord;
use crate::workers::{Bulletin, FOLDER as WORKERS, Mailbox};
use crate::{Error, Metrics};

/// [`RunFolder::is_training`] holds the lock for a moment, so a trainer tries more than once.
const LOCK_ATTEMPTS: u32 = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

/// A run folder that no other trainer can take.
#[derive(Clone)]
pub(crate) struct RunWriter {
    path: PathBuf,
    /// The system frees it when the process ends, however it ends.
    _lock: Arc<File>,
}

impl RunWriter {
    pub(crate) fn lock(path: &Path) -> Result<Self, Error> {
        let unwritable = |error| Error::from(Fault::Write(error).at(path));
        fs::create_dir_all(path.join(RESUME)).map_err(unwritable)?;
        let file = File::options().create(true).append(true).read(true).open(path.join(LOCK));
        let file = file.map_err(unwritable)?;
        for _ in 0..LOCK_ATTEMPTS {
            match file.try_lock() {
                Ok(()) => return Ok(Self { path: path.to_owned(), _lock: Arc::new(file) }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
                Err(TryLockError::Error(error)) => return Err(unwritable(error)),
            }
        }
        Err(Error::Busy(path.to_owned()))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The generations that have a state, the oldest first.
    pub(crate) fn states(&self) -> Result<Vec<u32>, FileError> {
        STATES.generations(&self.path)
    }

    pub(crate) fn state_path(&self, generation: u32) -> PathBuf {
        STATES.path(&self.path, generation)
    }

    pub(crate) fn load_state(&self, generation: u32) -> Result<State, FileError> {
        STATE_FORMAT.load(&self.state_path(generation))
    }

    pub(crate) fn load_games(&self, generation: u32) -> Result<Vec<GameRecord>, FileError> {
        GAMES_FORMAT.load(&GAMES.path(&self.path, generation)).map(|Games(games)| games)
    }

    /// Fails if a new run would replace a file.
    pub(crate) fn check_vacant(&self) -> Result<(), Error> {
        let checkpoints = CHECKPOINTS.generations(&self.path)?.into_iter();
        let mut files = checkpoints
            .map(|generation| CHECKPOINTS.path(&self.path, generation))
            .chain([CONFIG, METRICS, SAMPLE_GAMES].map(|name| self.path.join(name)));
        files.find(|file| file.exists()).map_or(Ok(()), |file| Err(Error::Occupied(file)))
    }

    /// Deletes what a killed trainer was writing. The inbox is left alone, since workers write there.
    pub(crate) fn remove_unfinished_writes(&self) {
        for folder in ["", RESUME, WORKERS] {
            remove_unfinished_writes(&self.path.join(folder));
        }
    }

    /// Makes the folder agree with `state`, whatever a killed trainer left.
    pub(crate) fn rewind(&self, state: &State) -> Result<(), Error> {
        let generation = state.progress.generation;
        self.save_state(state)?;
        STATES.retain(&self.path, |other| other <= generation)?;
        write_atomically(&self.path.join(CONFIG), state.config.as_bytes())?;

        let mut history = RunFolder { path: self.path.clone() }.metrics()?;
        history.retain(|metrics| metrics.generation <= generation);
        let lines: Vec<u8> = history.iter().flat_map(Metrics::to_line).collect();
        write_atomically(&self.path.join(METRICS), &lines)?;
        write_atomically(&self.path.join(EVENTS), &tensorboard::file(&history))?;

        Mailbox::of(&self.path).rewind(&state.ledger)?;
        Ok(Bulletin::publish(&self.path, state, false)?)
    }

    /// Stores a finished generation. It counts from the moment that its state is in place.
    pub(crate) fn save_generation(
        &self,
        state: &State,
        games: &[GameRecord],
        metrics: &Metrics,
    ) -> Result<(), FileError> {
        let generation = state.progress.generation;
        GAMES_FORMAT.save(&GAMES.path(&self.path, generation), &games)?;
        self.append(METRICS, &metrics.to_line())?;
        self.append(EVENTS, &tensorboard::record(metrics))?;
        self.save_state(state)?;
        Bulletin::publish(&self.path, state, state.finishes.contains(&generation))?;
        // On Windows a viewer may hold this file for hours, and the run does not need it.
        let samples = super::samples::ggf(games, generation);
        let _ = write_atomically(&self.path.join(SAMPLE_GAMES), samples.as_bytes());

        // The state before this one stays whole too, in case this one is damaged.
        let oldest_needed = state.buffered().start().saturating_sub(1);
        STATES.retain(&self.path, |other| other + 1 >= generation)?;
        let oldest_state = self.states()?.first().copied().unwrap_or(0);
        Mailbox::of(&self.path).prune(&state.ledger, oldest_state)?;
        GAMES.retain(&self.path, |other| other >= oldest_needed)?;
        CHECKPOINTS.retain(&self.path, |other| {
            other + 1 >= generation || is_milestone(other) || state.finishes.contains(&other)
        })
    }

    fn save_state(&self, state: &State) -> Result<(), FileError> {
        STATE_FORMAT.save(&self.state_path(state.progress.generation), state)?;
        self.save_checkpoint(state)
    }

    /// The last checkpoint may be damaged, or a kill may have come between its state and it.
    pub(crate) fn repair_checkpoint(&self, state: &State) -> Result<(), FileError> {
        let path = CHECKPOINTS.path(&self.path, state.progress.generation);
        if Checkpoint::load(&path).is_ok() { Ok(()) } else { self.save_checkpoint(state) }
    }

    fn save_checkpoint(&self, state: &State) -> Result<(), FileError> {
        let checkpoint = Checkpoint::new(state.learner.net().clone(), state.progress);
        checkpoint.save(&CHECKPOINTS.path(&self.path, state.progress.generation))
    }

    fn append(&self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        let path = self.path.join(name);
        let file = File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(bytes))
            .map_err(|error| Fault::Write(error).at(&path))
    }
}

/// Generations 0, 1, 2, 3, 4, 6, 8, 12, 16, 24, …: evenly spaced on a logarithmic scale, as gains
/// in strength are.
fn is_milestone(generation: u32) -> bool {
    generation == 0 || generation >> generation.trailing_zeros() <= 3
}
