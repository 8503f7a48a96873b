//! Why a run cannot be read, started or continued.

use std::path::PathBuf;

use flipside_net::DeviceError;
use flipside_store::FileError;

use crate::run::describe_holder;
use crate::{ConfigError, Difference};

/// What stops training, or the reading of a run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder holds no checkpoint.
    #[error("{} holds no training run; `flipside train --run` makes one", .0.display())]
    NoRun(PathBuf),
    /// A setting is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// Another trainer holds this folder.
    #[error("{}", describe_holder(.0))]
    Busy(PathBuf),
    /// A new run would replace this file.
    #[error(
        "{} exists, but its folder holds no run to resume; choose another folder",
        .0.display()
    )]
    Occupied(PathBuf),
    /// The folder holds another run than the one that was asked for.
    #[error(
"{} holds a run with {has}, and not {asked}. For a new run, choose another folder with --run; \
         to go on with this one, ask for nothing but its folder and a budget",
run.display()
)]
    OtherRun {
        /// The run folder.
        run: PathBuf,
        /// What its run has, such as `seed = 1`.
        has: String,
        /// What was asked for in place of that.
        asked: String,
    },
    /// A run's `config.toml` has been given settings that the run did not begin with.
    #[error(
"{} has {} = {}, but the run began with {} and cannot change. Undo the edit to go on, or \
         start a new run with this file as --config and another --run",
path.display(), difference.key, difference.theirs, difference.ours
)]
    EditedConfig {
        /// The file.
        path: PathBuf,
        /// The run's value is `ours`.
        difference: Difference,
    },
    /// The run would not fit in memory.
    #[error(
"this run needs about {} MB of memory, but can count on only {} MB. Give it more or use fewer \
         threads, or start one with a smaller net, replay.batch_size or selfplay.games",
needed.div_ceil(1_000_000),
available / 1_000_000
)]
    Memory {
        /// An estimate, in bytes.
        needed: u64,
        /// The bytes that the machine and the process's limits allow.
        available: u64,
    },
    /// A dataset does not fit in memory.
    #[error(transparent)]
    DatasetTooLarge(#[from] flipside_core::DatasetTooLarge),
    /// The run in this folder has no games.
    #[error("{} has no replay buffer, which a run keeps in resume/ from its first generation on", .0.display())]
    NoBuffer(PathBuf),
    /// The GPU has failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The system refused a thread.
    #[error("cannot start a thread: {0}; ask for fewer")]
    Thread(std::io::Error),
    /// None of the run's states can be used. This is what is wrong with the newest.
    #[error("the run cannot be resumed, though its checkpoints may still be used: {0}")]
    NotResumable(FileError),
    /// The loss or the weights became infinite or not a number.
    #[error(
        "the loss is no longer a finite number in generation {generation}. {} keeps the last good \
         checkpoint; start a new run in another folder, with a lower optimizer.rate",
        run.display()
    )]
    Diverged {
        /// The generation that was lost.
        generation: u32,
        /// The run folder.
        run: PathBuf,
    },
}
