//! Writing a run folder, in an order that leaves it resumable at every moment.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flipside_net::Checkpoint;
use flipside_store::{
    Fault, FileError, check_replaceable, remove_unfinished_writes, write_atomically,
};

use super::formats::{self, GAMES_FORMAT, NetPlace, RECORDED_FORMAT, Recorded};
use super::history::{self, History};
use super::lock::Lock;
use super::names::{
    self, CHECKPOINTS, CONFIG, GAMES, LOCK, METRICS, RECORDED, RESUME, SAMPLE_GAMES, STATES, Series,
};
use super::{State, checkpoint_path, checkpoints, samples, tensorboard};
use crate::workers::{Bulletin, FOLDER as WORKERS, Mailbox};
use crate::{Error, Metrics, RecordedGame};
use flipside_core::GameRecord;

/// A run folder that no other trainer can take.
#[derive(Clone)]
pub(crate) struct RunWriter {
    path: PathBuf,
    lock: Arc<Lock>,
}

impl RunWriter {
    pub(crate) fn lock(path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.to_owned(), lock: Arc::new(Lock::take(path)?) })
    }

    /// Whether a trainer has ever opened the folder.
    pub(crate) fn has_begun(path: &Path) -> bool {
        path.join(RESUME).is_dir()
    }

    /// Fails if the folder has been replaced. A process may be suspended at any moment, so this
    /// comes directly before every change.
    pub(crate) fn check_owned(&self) -> Result<(), FileError> {
        self.lock.check()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The generations that have a state, the oldest first.
    pub(crate) fn states(&self) -> Result<Vec<u32>, FileError> {
        STATES.generations(&self.path)
    }

    /// The path of `config.toml`, and its text unless it is missing or empty.
    pub(crate) fn config_file(&self) -> (PathBuf, Option<String>) {
        let path = self.path.join(CONFIG);
        let text = fs::read(&path).ok().filter(|bytes| !bytes.is_empty());
        (path, text.map(|bytes| flipside_records::decode_text(&bytes)))
    }

    pub(crate) fn save_config(&self, state: &State) -> Result<(), FileError> {
        self.write(&self.path.join(CONFIG), state.config.as_bytes())
    }

    /// The metrics of one generation.
    pub(crate) fn metrics_of(&self, generation: u32) -> Option<Metrics> {
        History::read(&self.path, generation)
            .ok()?
            .metrics
            .pop()
            .filter(|line| line.generation == generation)
    }

    pub(crate) fn state_path(&self, generation: u32) -> PathBuf {
        STATES.path(&self.path, generation)
    }

    pub(crate) fn state_bytes(&self, generation: u32) -> u64 {
        let files = [&STATES, &CHECKPOINTS].map(|series| series.path(&self.path, generation));
        files.iter().flat_map(|path| path.metadata()).map(|file| file.len()).sum()
    }

    pub(crate) fn load_state(&self, generation: u32) -> Result<State, FileError> {
        formats::load_state(&self.path, generation)
    }

    pub(crate) fn load_games(&self, generation: u32) -> Result<Vec<GameRecord>, FileError> {
        formats::load_games(&self.path, generation)
    }

    pub(crate) fn save_recorded_games(&self, games: &[RecordedGame]) -> Result<(), FileError> {
        self.store(&self.path.join(RECORDED), RECORDED_FORMAT.encode(&games))
    }

    pub(crate) fn load_recorded_games(&self) -> Result<Vec<RecordedGame>, FileError> {
        RECORDED_FORMAT.load(&self.path.join(RECORDED)).map(|Recorded(games)| games)
    }

    /// A warning, if lines of the metrics up to `generation` cannot be parsed.
    pub(crate) fn check_metrics(&self, generation: u32) -> Option<String> {
        let unparsed = History::read(&self.path, generation).ok()?.unparsed;
        let (path, first) = (self.path.join(METRICS), unparsed.first()?);
        let more = if unparsed.len() > 1 {
            format!(" and {} more", unparsed.len() - 1)
        } else {
            String::new()
        };
        Some(format!("{}: line {first}{more} cannot be parsed, and will be kept.", path.display()))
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
    pub(crate) fn remove_unfinished_writes(&self) -> Result<(), FileError> {
        self.check_owned()?;
        for folder in ["", RESUME, WORKERS] {
            remove_unfinished_writes(&self.path.join(folder));
        }
        Ok(())
    }

    /// Makes the folder agree with `state`, whatever a killed trainer left.
    pub(crate) fn rewind(&self, state: &State) -> Result<(), Error> {
        let generation = state.training.progress.generation;
        self.save_state(state, NetPlace::InTheState)?;
        self.retain(&STATES, |other| other <= generation)?;
        let history = History::read(&self.path, generation)?;
        self.write(&self.path.join(METRICS), &history.text)?;
        self.mend_events(&history.metrics)?;

        self.check_owned()?;
        Mailbox::of(&self.path).rewind(&state.logbook.receipts)?;
        Ok(Bulletin::publish(self, state, false)?)
    }

    fn mend_events(&self, history: &[Metrics]) -> Result<(), FileError> {
        let path = names::events(&self.path);
        let found = fs::read(&path).unwrap_or_default();
        let (sound, rest) = tensorboard::catch_up(&found, history);
        if sound == 0 {
            return self.write(&path, &rest);
        }
        self.check_owned()?;
        let cut = File::options().write(true).open(&path).and_then(|f| f.set_len(sound as u64));
        cut.map_err(|error| Fault::Write(error).at(&path))?;
        self.append(&path, &rest)
    }

    /// Stores a finished generation. It counts once its state and its checkpoint are in place.
    pub(crate) fn save_generation(
        &self,
        state: &State,

        games: &[GameRecord],
        metrics: &Metrics,
        is_last: bool,
    ) -> Result<(), FileError> {
        let generation = state.training.progress.generation;
        self.store(&GAMES.path(&self.path, generation), GAMES_FORMAT.encode(&games))?;
        self.append(&self.path.join(METRICS), &history::line(metrics))?;
        self.append(&names::events(&self.path), &tensorboard::record(metrics))?;
        // Users move a last checkpoint.
        let is_kept = state.logbook.kept_for_good.contains(&generation);
        let place = if is_kept { NetPlace::InTheState } else { NetPlace::InTheCheckpoint };
        self.save_state(state, place)?;
        Bulletin::publish(self, state, is_last)?;
        let sample_file = self.path.join(SAMPLE_GAMES);
        if metrics.recorded_games.is_none()
            && check_replaceable(&sample_file, samples::are_all_of).is_ok()
        {
            // On Windows a viewer may hold this file for hours, and the run does not need it.
            let _ = self.write(&sample_file, samples::ggf(games, generation).as_bytes());
        }

        // The state before this one stays whole too, in case this one is damaged.
        let oldest_needed = state.training.buffered().start().saturating_sub(1);
        self.retain(&STATES, |other| other + 1 >= generation)?;
        let oldest_state = self.states()?.first().copied().unwrap_or(0);
        Mailbox::of(&self.path).prune(&state.logbook.receipts, oldest_state)?;
        self.retain(&GAMES, |other| other >= oldest_needed)
    }

    /// Deletes these generations' checkpoints, except where another file has taken one's place.
    pub(crate) fn prune_checkpoints(&self, generations: &BTreeSet<u32>) -> Result<(), FileError> {
        for generation in checkpoints::own_generations(&self.path)? {
            let path = checkpoint_path(&self.path, generation);
            if generations.contains(&generation) && Checkpoint::peek(&path).is_ok() {
                self.check_owned()?;
                // One that a reader holds open may refuse, and then only takes up space.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    /// The last state goes last, so that the run is a finished one until then.
    pub(crate) fn shrink(&self, state: &State) -> Result<(), FileError> {
        let last = state.training.progress.generation;
        let compact = Checkpoint::new(state.training.net().compact(), state.training.progress);
        self.retain(&STATES, |other| other == last)?;
        self.prune_checkpoints(&(&state.kept_checkpoints() - &[last].into()))?;
        self.store(
            &checkpoints::free_path(&self.path, state.training.progress),
            compact.to_bytes(),
        )?;
        self.retain(&GAMES, |_| false)?;
        Mailbox::of(&self.path).remove();
        self.retain(&STATES, |_| false)?;
        // What stays only takes up space, or is somebody's own.
        let _ = fs::remove_file(self.path.join(LOCK));
        let _ = fs::remove_dir(self.path.join(RESUME));
        Ok(())
    }

    fn save_state(&self, state: &State, place: NetPlace) -> Result<(), FileError> {
        let generation = state.training.progress.generation;
        self.store(&self.state_path(generation), formats::encode_state(state, place))?;
        self.save_checkpoint(state)
    }

    /// Writes the state's checkpoint, unless that is there and whole.
    pub(crate) fn save_checkpoint(&self, state: &State) -> Result<(), FileError> {
        let path = checkpoints::free_path(&self.path, state.training.progress);
        if Checkpoint::load(&path).is_ok_and(|found| found.progress == state.training.progress) {
            return Ok(());
        }
        self.store(
            &path,
            Checkpoint::new(state.training.net().clone(), state.training.progress).to_bytes(),
        )
    }

    /// Writes a file that has been encoded.
    pub(crate) fn store(
        &self,
        path: &Path,
        bytes: Result<Vec<u8>, Fault>,
    ) -> Result<(), FileError> {
        self.write(path, &bytes.map_err(|fault| fault.at(path))?)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        self.check_owned()?;
        write_atomically(path, bytes).or_else(|error| self.check_owned().and(Err(error)))
    }

    /// Deletes the files of the generations that are not to be kept.
    fn retain(&self, series: &Series, keep: impl Fn(u32) -> bool) -> Result<(), FileError> {
        for generation in series.generations(&self.path)?.into_iter().filter(|&other| !keep(other))
        {
            self.check_owned()?;
            // A file that a reader holds open may refuse. The next generation tries again.
            let _ = fs::remove_file(series.path(&self.path, generation));
        }
        Ok(())
    }

    fn append(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        self.check_owned()?;
        let file = File::options().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(bytes))
            .map_err(|error| Fault::Write(error).at(path))
    }
}
