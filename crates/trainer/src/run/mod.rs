//! The run folder: what it holds, and reading it.
//!
//! | Path | Holds |
//! |---|---|
//! | `config.toml` | the run's settings, for people |
//! | `generation-N.flip` | a kept checkpoint, or `generation-N.own.flip` if another file has that name |
//! | `metrics.jsonl` | a line a generation |
//! | `events.out.tfevents.flipside.TIME` | the same, for TensorBoard |
//! | `selfplay.ggf` | some of the newest games |
//! | `resume/state-N.bin` | with that checkpoint, all that training needs to go on |
//! | `resume/games-N.bin` | generation N's games, while the replay buffer holds them |
//! | `resume/recorded.bin` | the recorded games that the run began with, if any |
//! | `resume/lock` | locked by the trainer, whom it names |
//! | `workers/` | see [`crate::workers`] |

mod checkpoints;
mod formats;
mod history;
mod lock;
mod milestones;
mod names;
mod samples;
mod saver;
mod state;
mod tensorboard;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

use flipside_net::Checkpoint;

pub(crate) use self::checkpoints::checkpoint_path;
pub(crate) use self::formats::{is_missing, may_be_sound, or_none};
use self::history::History;
pub(crate) use self::lock::describe_holder;
use self::names::{CONFIG, STATES};
pub(crate) use self::saver::Saver;
pub(crate) use self::state::State;
pub(crate) use self::writer::RunWriter;
use crate::{Config, Dataset, Error, Metrics};

/// How many folders deep [`RunFolder::find_under`] looks.
const SEARCH_DEPTH: usize = 3;

/// A folder that holds a training run. It may be read while the run trains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFolder {
    path: PathBuf,
}

/// One of a run's checkpoint files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptCheckpoint {
    /// Its generation.
    pub generation: u32,
    /// The file. A run in training may delete it once newer ones exist.
    pub path: PathBuf,
}

impl RunFolder {
    /// The run at `path`.
    ///
    /// # Errors
    /// If the folder cannot be read or holds no checkpoint.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let run = Self { path: path.to_owned() };
        if run.checkpoints()?.is_empty() { Err(Error::NoRun(run.path)) } else { Ok(run) }
    }

    /// The runs in `folder` and its subfolders, by name. Links are not followed.
    pub fn find_under(folder: &Path) -> Vec<Self> {
        let mut runs = Vec::new();
        Self::collect(folder, SEARCH_DEPTH, &mut runs);
        runs.sort_by(|a, b| a.path.cmp(&b.path));
        runs
    }

    fn collect(folder: &Path, depth: usize, runs: &mut Vec<Self>) {
        runs.extend(Self::open(folder));
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            if depth > 0 {
                Self::collect(&entry.path(), depth - 1, runs);
            }
        }
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The kept checkpoints, the oldest first. Files that the run did not write are not among them.
    ///
    /// # Errors
    /// If the folder cannot be read.
    pub fn checkpoints(&self) -> Result<Vec<KeptCheckpoint>, Error> {
        let kept = |generation| KeptCheckpoint {
            generation,
            path: checkpoint_path(&self.path, generation),
        };
        Ok(checkpoints::own_generations(&self.path)?.into_iter().map(kept).collect())
    }

    /// The newest checkpoint and its file.
    ///
    /// # Errors
    /// If there is none, or it cannot be loaded.
    pub fn newest_checkpoint(&self) -> Result<(PathBuf, Checkpoint), Error> {
        let is_gone = |path: &Path| {
            path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        };
        loop {
            let newest =
                self.checkpoints()?.pop().ok_or_else(|| Error::NoRun(self.path.clone()))?;
            match Checkpoint::load(&newest.path) {
                // A fast run has replaced it in the meantime.
                Err(_) if is_gone(&newest.path) => {}
                loaded => return Ok((newest.path, loaded?)),
            }
        }
    }

    /// Each generation's metrics. A line that is half written or damaged is left out.
    ///
    /// # Errors
    /// If the file exists and cannot be read.
    pub fn metrics(&self) -> Result<Vec<Metrics>, Error> {
        Ok(History::read(&self.path, u32::MAX)?.metrics)
    }

    /// The settings in its `config.toml`, unless that is lost or damaged.
    pub fn config(&self) -> Option<Config> {
        Config::from_stored(&std::fs::read_to_string(self.path.join(CONFIG)).ok()?).ok()
    }

    /// Whether it has a state to go on from.
    pub fn has_state(&self) -> bool {
        !STATES.generations(&self.path).is_ok_and(|states| states.is_empty())
    }

    /// The file with some of its newest games.
    pub fn sample_games(&self) -> PathBuf {
        self.path.join(names::SAMPLE_GAMES)
    }

    /// The positions in the replay buffer, the oldest first. `warn` is told of each generation whose
    /// games are lost or damaged.
    ///
    /// # Errors
    /// If the run has no games, they cannot be read, or they do not fit in memory.
    pub fn dataset(&self, warn: impl FnMut(String)) -> Result<Dataset, Error> {
        let (mut games, mut warnings) = (Vec::new(), Vec::new());
        for generation in self.newest_state()?.training.buffered() {
            let loaded = formats::load_games(&self.path, generation);
            games.extend(or_none(loaded, "Its games are left out", &mut warnings)?);
        }
        warnings.into_iter().for_each(warn);
        if games.is_empty() {
            Err(Error::NoBuffer(self.path.clone()))
        } else {
            Ok(Dataset::of(&games)?)
        }
    }

    /// The newest that can be read. A trainer writes a state before its checkpoint.
    fn newest_state(&self) -> Result<State, Error> {
        let mut fault = Error::NoBuffer(self.path.clone());
        for generation in STATES.generations(&self.path)?.into_iter().rev() {
            match formats::load_state(&self.path, generation) {
                Ok(state) => return Ok(state),
                Err(error) => fault = error.into(),
            }
        }
        Err(fault)
    }

    /// Whether a trainer holds the folder now.
    pub fn is_training(&self) -> bool {
        lock::is_held(&self.path)
    }
}
