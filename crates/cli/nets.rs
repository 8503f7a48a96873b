//! Opening the net that a NET argument names, on the chosen device.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;

pub(crate) use flipside::nets::{BUILTIN, RUNS, builtin};
use flipside_net::Checkpoint;
use flipside_trainer::RunFolder;

use crate::device;
use crate::output::counted;

#[derive(Clone, Debug)]
pub(crate) struct OpenedNet {
    /// As the user spelt it.
    pub(crate) name: String,
    pub(crate) checkpoint: Checkpoint,
}

impl OpenedNet {
    pub(crate) fn is_builtin(&self) -> bool {
        self.name == BUILTIN
    }
}

/// As [`read`], and opens the chosen device to run it.
pub(crate) fn open(spelling: Option<&OsStr>) -> anyhow::Result<OpenedNet> {
    let net = read(spelling)?;
    device::open()?;
    Ok(net)
}

/// Reads a net, `builtin` by default, and says which one it took.
pub(crate) fn read(spelling: Option<&OsStr>) -> anyhow::Result<OpenedNet> {
    let name = spelling.unwrap_or(BUILTIN.as_ref());
    if spelling.is_none() {
        let runs = RunFolder::find_under(Path::new(RUNS));
        let runs: Vec<_> = runs.iter().map(|run| run.path().display().to_string()).collect();
        if !runs.is_empty() {
            note!("Runs that you can name as the net: {}", runs.join(", "));
        }
    }
    let (source, checkpoint) = flipside::nets::read(name)?;
    let progress = checkpoint.progress;
    let recorded = match checkpoint.net.recorded_games() {
        0 => String::new(),
        games => format!(", and {}", counted(games, "recorded game")),
    };
    let games = counted(progress.games, "game");
    note!("Net: {source} (generation {}, {games}{recorded})", progress.generation);
    Ok(OpenedNet { name: name.display().to_string(), checkpoint })
}

/// A run's kept checkpoints, the oldest first.
pub(crate) fn kept(folder: &Path) -> anyhow::Result<Vec<OpenedNet>> {
    let is_gone = |path: &Path| {
        path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
    };
    let mut nets = Vec::new();
    // A run in training soon prunes its newest checkpoints, so they are read first.
    for kept in RunFolder::open(folder)?.checkpoints()?.iter().rev() {
        let checkpoint = match Checkpoint::load(&kept.path) {
            Err(_) if is_gone(&kept.path) => continue,
            loaded => loaded?,
        };
        nets.push(OpenedNet { name: kept.path.display().to_string(), checkpoint });
    }
    nets.reverse();
    device::open()?;
    Ok(nets)
}
