//! A net in a file.

use std::path::Path;

use flipside_store::{Fault, FileError, Format};
use serde::{Deserialize, Serialize};

use crate::Net;

/// The largest net takes 181 MiB.
const FORMAT: Format =
    Format::new("checkpoint", *b"FLIPNET\n", 3).also_reading_from(1).with_limit(192);

/// A net, and how much training made it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checkpoint {
    /// How far its run had come.
    pub progress: Progress,
    /// The net.
    pub net: Net,
    #[serde(skip)]
    version_read: Option<u32>,
}

/// A run's totals.
// Stored field by field: a new one needs new versions of the checkpoint and of the training state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Rounds of self-play and learning. The untrained net is generation 0.
    pub generation: u32,
    /// Self-play games.
    pub games: u64,
    /// Positions to learn from that those games gave.
    pub positions: u64,
    /// Wall time spent training.
    pub seconds: f64,
}

impl Checkpoint {
    /// Pairs a net with its history.
    pub fn new(net: Net, progress: Progress) -> Self {
        Self { progress, net, version_read: None }
    }

    /// Reads a checkpoint file, or [exported weights](Self::from_safetensors) if the name ends in
    /// `.safetensors`.
    ///
    /// # Errors
    /// If it is missing, foreign, from a newer release, truncated or corrupt.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("safetensors")) {
            return Self::import(path).map_err(|fault| fault.at(path));
        }
        let (checkpoint, version) = FORMAT.load_with_version(path)?;
        Ok(Self { version_read: Some(version), ..checkpoint })
    }

    /// Reads only the totals, with which a checkpoint file begins.
    ///
    /// # Errors
    /// If it is missing, foreign, from a newer release or too short.
    pub fn peek(path: &Path) -> Result<Progress, Fault> {
        FORMAT.peek(path)
    }

    /// The version of the file that it was loaded from, or else of one that it would be saved to.
    pub fn format_version(&self) -> u32 {
        self.version_read.unwrap_or(FORMAT.version())
    }

    /// The bytes of its file.
    ///
    /// # Errors
    /// If they would be too many to read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        FORMAT.encode(self)
    }

    /// Writes a checkpoint file, atomically.
    ///
    /// # Errors
    /// If it cannot be written. A file that was there is then unchanged.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        FORMAT.save(path, self)
    }

    /// Reads the bytes of a checkpoint file.
    ///
    /// # Errors
    /// If they are foreign, from a newer release, truncated or corrupt.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        FORMAT.decode(bytes)
    }
}
