//! The names of a run's files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use flipside_store::{Fault, FileError};

pub(super) const CONFIG: &str = "config.toml";
pub(super) const METRICS: &str = "metrics.jsonl";
const EVENTS: &str = "events.out.tfevents.flipside";
pub(super) const SAMPLE_GAMES: &str = "selfplay.ggf";
pub(super) const RESUME: &str = "resume";
pub(super) const RECORDED: &str = "resume/recorded.bin";
pub(super) const LOCK: &str = "resume/lock";

pub(super) const CHECKPOINTS: Series =
    Series { folder: "", prefix: "generation-", suffix: ".flip" };
/// Where a checkpoint goes whose name is taken by another file.
pub(super) const DISPLACED_CHECKPOINTS: Series = Series { suffix: ".own.flip", ..CHECKPOINTS };
pub(super) const STATES: Series = Series { folder: RESUME, prefix: "state-", suffix: ".bin" };
pub(super) const GAMES: Series = Series { folder: RESUME, prefix: "games-", suffix: ".bin" };

/// The run's event file. TensorBoard notices a new run in an old one's folder only by a name that
/// sorts later, so a new one has the time in its name.
pub(super) fn events(run: &Path) -> PathBuf {
    let names =
        std::fs::read_dir(run).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_own = |name: &String| {
        name.strip_prefix(EVENTS)
            .is_some_and(|time| time.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit()))
    };
    let now =
        || format!("{EVENTS}.{}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
    run.join(names.flat_map(OsString::into_string).filter(is_own).max().unwrap_or_else(now))
}

/// Files of which there is one for each generation.
pub(super) struct Series {
    folder: &'static str,
    prefix: &'static str,
    suffix: &'static str,
}

impl Series {
    pub(super) fn path(&self, run: &Path, generation: u32) -> PathBuf {
        run.join(self.folder).join(self.name(generation))
    }

    fn name(&self, generation: u32) -> String {
        format!("{}{generation:06}{}", self.prefix, self.suffix)
    }

    /// The generations that have a file, in order.
    pub(super) fn generations(&self, run: &Path) -> Result<Vec<u32>, FileError> {
        let folder = run.join(self.folder);
        let entries = match std::fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| Fault::Read(error).at(&folder))?,
        };
        let generation = |name: &str| {
            let number = name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse().ok()?;
            (self.name(number) == name).then_some(number)
        };
        let mut generations: Vec<u32> =
            entries.flatten().filter_map(|entry| generation(entry.file_name().to_str()?)).collect();
        generations.sort_unstable();
        Ok(generations)
    }
}
