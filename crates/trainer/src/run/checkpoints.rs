//! Telling a run's checkpoints from files that somebody has put among them.
//!
//! A checkpoint begins with its run's totals, down to the nanosecond, and the metrics have the same.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use flipside_net::{Checkpoint, Progress};
use flipside_store::{Fault, FileError};

use super::history::History;
use super::names::{CHECKPOINTS, DISPLACED_CHECKPOINTS, STATES};
use crate::Metrics;

/// The file of the run's own checkpoint of a generation.
pub(crate) fn checkpoint_path(run: &Path, generation: u32) -> PathBuf {
    let displaced = DISPLACED_CHECKPOINTS.path(run, generation);
    if displaced.exists() { displaced } else { CHECKPOINTS.path(run, generation) }
}

/// Where the checkpoint with these totals can be written without loss.
pub(super) fn free_path(run: &Path, progress: Progress) -> PathBuf {
    let path = checkpoint_path(run, progress.generation);
    match Checkpoint::peek(&path) {
        Ok(found) if found == progress => path,
        Err(Fault::Truncated(_)) => path,
        Err(Fault::Read(cause)) if cause.kind() == ErrorKind::NotFound => path,
        _ => DISPLACED_CHECKPOINTS.path(run, progress.generation),
    }
}

/// The generations that have a checkpoint of the run's own, in order. One that is too damaged to
/// tell counts, so that nobody is given an older net in its place.
pub(super) fn own_generations(run: &Path) -> Result<Vec<u32>, FileError> {
    let mut generations = CHECKPOINTS.generations(run)?;
    generations.extend(DISPLACED_CHECKPOINTS.generations(run)?);
    generations.sort_unstable();
    generations.dedup();
    if generations.is_empty() {
        return Ok(generations);
    }
    // Read after the listing, since a trainer writes both of these before the checkpoint.
    let mut metrics = History::read(run, u32::MAX).unwrap_or_default().metrics;
    let states = STATES.generations(run).unwrap_or_default();
    let totals = |generation| Checkpoint::peek(&checkpoint_path(run, generation)).ok();
    let is_logged = |line: &Metrics, found: Progress| (line.seconds - found.seconds).abs() < 1e-9;
    let has_its_checkpoint = |line: &Metrics| {
        generations.contains(&line.generation)
            && totals(line.generation).is_some_and(|found| is_logged(line, found))
    };
    // Metrics that fit no checkpoint have been rewritten, and prove nothing.
    if !metrics.iter().rev().any(has_its_checkpoint) {
        metrics.clear();
    }
    let newest = metrics.iter().map(|line| line.generation).chain(states).max();
    let Some(newest) = newest else { return Ok(generations) };
    generations.retain(|&generation| {
        let line = metrics.iter().rfind(|line| line.generation == generation);
        let is_own = |found: Progress| {
            found.generation == generation && line.is_none_or(|line| is_logged(line, found))
        };
        generation <= newest && totals(generation).is_none_or(is_own)
    });
    Ok(generations)
}
