//! Some games that a worker hands in as one file.

use std::fmt;
use std::path::Path;

use flipside_net::Sample;
use flipside_store::{Fault, Format};
use serde::{Deserialize, Serialize};

use flipside_core::{GameRecord, ReplayBuffer};

pub(super) const FORMAT: Format = Format::new("batch of games", *b"FLIPBAT\n", 1).with_limit(32);

/// A batch's file name. It says enough to count a backlog, or a damaged batch, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct BatchName {
    /// Of the net that played.
    pub(super) generation: u32,
    /// The games' source of chance. It comes from the system, so no two batches share it.
    pub(super) seed: u64,
    pub(super) games: u32,
}

impl BatchName {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.strip_suffix(".batch")?.split('-');
        let name = Self {
            generation: parts.next()?.parse().ok()?,
            seed: u64::from_str_radix(parts.next()?, 16).ok()?,
            games: parts.next()?.parse().ok()?,
        };
        (name.to_string() == text).then_some(name)
    }
}

impl fmt::Display for BatchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06}-{:016x}-{}.batch", self.generation, self.seed, self.games)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Batch {
    pub(super) run_id: u64,
    pub(super) name: BatchName,
    pub(super) worker: String,
    pub(super) simulations: u64,
    pub(super) games: Vec<GameRecord>,
}

impl Batch {
    /// The batch in a file that is called `name`, if it is fit for this run to learn from.
    pub(super) fn load(path: &Path, name: BatchName, run_id: u64) -> Result<Self, Fault> {
        let batch: Self = FORMAT.load(path).map_err(|error| error.fault)?;
        if batch.run_id != run_id {
            return Err(Fault::Foreign("batch of this run"));
        }
        if batch.name != name || batch.games.len() != name.games as usize {
            return Err(Fault::Corrupt(format!("it was handed in as {}", batch.name)));
        }
        batch.check_games().map(|()| batch)
    }

    fn check_games(&self) -> Result<(), Fault> {
        let is_sound = self.games.iter().all(GameRecord::is_sound);
        is_sound
            .then_some(())
            .ok_or(Fault::Corrupt("a game or its targets make no sense".to_owned()))
    }
}

/// What a learner would be given of a batch file. It lets a fuzzer do without a run.
pub fn samples_of_batch(file: &[u8], count: usize) -> Result<Vec<Sample>, Fault> {
    let batch: Batch = FORMAT.decode(file)?;
    batch.check_games()?;
    let mut buffer = ReplayBuffer::default();
    buffer.push(&batch.games, 0, 0);
    let (draws, count) = (buffer.draws(0, 0), if buffer.newest_len() == 0 { 0 } else { count });
    Ok((0..count).map(|draw| draws.sample(draw)).collect())
}
