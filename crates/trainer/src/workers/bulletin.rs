//! What the trainer tells its workers.

use std::path::{Path, PathBuf};

use flipside_net::Checkpoint;
use flipside_store::{FileError, Format};
use serde::{Deserialize, Serialize};

use super::mailbox::{FOLDER, unless_gone};
use crate::run::{RunWriter, State, checkpoint_path};

const FORMAT: Format = Format::new("bulletin", *b"FLIPBUL\n", 1).with_limit(4);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bulletin {
    pub(super) run_id: u64,
    /// As TOML.
    pub(super) config: String,
    /// Of the newest checkpoint.
    pub(super) generation: u32,
    has_champion: bool,
    pub(super) has_ended: bool,
}

impl Bulletin {
    /// Tells workers of `state`, whose checkpoint is saved.
    pub(crate) fn publish(
        folder: &RunWriter,
        state: &State,

        has_ended: bool,
    ) -> Result<(), FileError> {
        let run = folder.path();
        folder.check_owned()?;
        super::mailbox::create(&run.join(FOLDER))?;
        let bulletin = Self {
            run_id: state.run_id,
            config: state.config.clone(),
            generation: state.training.progress.generation,
            has_champion: state.training.champion.is_some(),
            has_ended,
        };
        if let Some(champion) = &state.training.champion {
            let checkpoint = Checkpoint::new(champion.clone(), state.training.progress);
            folder.store(&bulletin.net_path(run), checkpoint.to_bytes())?;
        }
        folder.store(&Self::path(run), FORMAT.encode(&bulletin))
    }

    /// `None` until a trainer has published one.
    pub(super) fn read(run: &Path) -> Result<Option<Self>, FileError> {
        unless_gone(FORMAT.load(&Self::path(run)))
    }

    pub(super) fn path(run: &Path) -> PathBuf {
        run.join(FOLDER).join("bulletin.bin")
    }

    /// The checkpoint to play with.
    pub(super) fn net_path(&self, run: &Path) -> PathBuf {
        if self.has_champion {
            run.join(FOLDER).join("champion.flip")
        } else {
            checkpoint_path(run, self.generation)
        }
    }
}
