//! The runs under the server's folder.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use flipside_pages::RunView;
use flipside_trainer::{KeptCheckpoint, RunFolder};
use serde::Serialize;

/// This empty file lies in a run that a page has begun, until that is finished.
pub(crate) const OPEN_MARK: &str = "begun-in-a-page";

pub(crate) struct Run {
    /// Its path from the server's folder.
    pub(crate) name: String,
    pub(crate) folder: RunFolder,
    /// The oldest first.
    pub(crate) checkpoints: Vec<KeptCheckpoint>,
}

impl Run {
    pub(crate) fn is_open(&self) -> bool {
        self.folder.path().join(OPEN_MARK).is_file()
    }
    pub(crate) fn view(&self, nets: impl Serialize) -> RunView {
        let written =
            self.checkpoints.last().and_then(|kept| kept.path.metadata().ok()?.modified().ok());
        RunView {
            name: self.name.clone(),
            is_training: self.folder.is_training(),
            is_open: self.is_open(),
            changed: written
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .unwrap_or_default()
                .as_nanos(),
            metrics: self.folder.metrics().map_err(|error| error.to_string()),
            nets: serde_json::json!(nets),
        }
    }
}

/// The runs, by name.
pub(crate) fn under(root: &Path) -> Vec<Run> {
    let describe = |folder: RunFolder| {
        let mut checkpoints = folder.checkpoints().unwrap_or_default();
        checkpoints.retain(|kept| is_plain_file(&kept.path));
        Run { name: name_from(root, folder.path()), folder, checkpoints }
    };
    RunFolder::find_under(root).into_iter().map(describe).collect()
}

/// The checkpoint files that lie in the folder itself, such as one that a friend sent, by name.
pub(crate) fn loose_checkpoints(root: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_checkpoint = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "flip" || ending == "safetensors")
    };
    let mut files: Vec<_> = paths.filter(is_checkpoint).filter(|at| is_plain_file(at)).collect();
    files.sort();
    files
}

pub(crate) fn name_from(root: &Path, path: &Path) -> String {
    let below = path.strip_prefix(root).ok().filter(|below| *below != Path::new(""));
    below.unwrap_or(path).to_string_lossy().into_owned()
}

/// A link could lead out of the folder.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}
