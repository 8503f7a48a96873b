//! A net in a file.

use std::path::Path;

use flipside_store::{Fault, FileError, Format};
use serde::{Deserialize, Serialize};

use crate::{Net, Progress, import};

const FORMAT: Format = flipside_inference::Checkpoint::FORMAT;

/// A net, and how much training made it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checkpoint {
    /// How far its run had come.
    pub progress: Progress,
    /// The net.
    pub net: Net,
}

impl Checkpoint {
    /// The newest version of the files that this build writes.
    pub const FORMAT_VERSION: u32 = FORMAT.version();

    /// Pairs a net with its history.
    pub fn new(net: Net, progress: Progress) -> Self {
        Self { progress, net }
    }

    /// Reads a checkpoint file, or [exported weights](Self::from_safetensors) if the name ends in
    /// `.safetensors`.
    ///
    /// # Errors
    /// If it is missing, foreign, from a newer release, truncated or corrupt.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("safetensors")) {
            return import::load(path).map_err(|fault| fault.at(path));
        }
        FORMAT.load(path)
    }

    /// Reads only the totals, with which a checkpoint file begins.
    ///
    /// # Errors
    /// If it is missing, foreign, from a newer release or too short.
    pub fn peek(path: &Path) -> Result<Progress, Fault> {
        FORMAT.peek(path)
    }

    /// Reads the bytes of a checkpoint file.
    ///
    /// # Errors
    /// If they are foreign, from a newer release, truncated or corrupt.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        FORMAT.decode(bytes)
    }

    /// The bytes of its file.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        self.format().encode(self)
    }

    /// Writes a checkpoint file, atomically.
    ///
    /// # Errors
    /// If it cannot be written. A file that was there is then unchanged.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        self.format().save(path, self)
    }

    /// The version of its file: the oldest that can hold its net.
    pub fn format_version(&self) -> u32 {
        self.format().version()
    }

    fn format(&self) -> Format {
        flipside_inference::Checkpoint::format_for(&self.net.on_cpu)
    }
}
