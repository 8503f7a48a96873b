//! What a NET names: a checkpoint, exported weights, a run folder or `builtin`.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;

use flipside_net::Checkpoint;
use flipside_trainer::RunFolder;

use crate::wrong_call;

/// Where runs land unless `--run` says otherwise.
pub const RUNS: &str = "checkpoints";
pub const BUILTIN: &str = "builtin";

/// The net inside the binary.
pub fn builtin() -> Checkpoint {
    Checkpoint::from_bytes(include_bytes!("../../checkpoints/builtin.flip"))
        .expect("the built-in net is a checkpoint")
}

/// The net, and where it was found.
pub fn read(spelling: &OsStr) -> anyhow::Result<(String, Checkpoint)> {
    let (path, name) = (Path::new(spelling), spelling.display());
    if spelling.is_empty() {
        Err(wrong_call("the name of a net is empty"))
    } else if spelling == BUILTIN {
        Ok(("the built-in net".to_owned(), builtin()))
    } else if path.is_dir() {
        let (path, checkpoint) = RunFolder::open(path)?.newest_checkpoint()?;
        Ok((path.display().to_string(), checkpoint))
    } else if path.try_exists().is_ok_and(|exists| !exists) {
        let advice =
            "a net is a checkpoint file, a .safetensors file or a folder from `flipside train`";
        Err(io::Error::new(ErrorKind::NotFound, format!("{name} does not exist: {advice}")).into())
    } else {
        Ok((name.to_string(), Checkpoint::load(path)?))
    }
}

/// Whether two files hold one net with one history. Exported metadata comes in no fixed order.
pub fn is_same_file(first: &[u8], second: &[u8]) -> bool {
    let read = |bytes| {
        Checkpoint::from_safetensors(bytes).ok().map(|it| (it.net.weights_hash(), it.progress))
    };
    first == second
        || (first.len() == second.len() && read(first).is_some_and(|it| Some(it) == read(second)))
}
