//! A run between two generations.

use std::collections::BTreeSet;

use flipside_core::Snapshot;
use serde::{Deserialize, Serialize};

use super::milestones::Milestones;
use crate::monitor::{Chain, Monitor};
use crate::workers::Receipts;

#[derive(Clone)]
pub(crate) struct State {
    /// As TOML, so that a later release can add keys.
    pub(crate) config: String,
    /// Tells this run's batches from those of any other, even with the same config.
    pub(crate) run_id: u64,
    /// The hash of the weights that it began with, unless they were random.
    pub(crate) initial_weights: Option<String>,
    pub(crate) training: Snapshot,
    pub(crate) logbook: Logbook,
}

/// What a run keeps track of beside its training.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Logbook {
    pub(crate) monitor: Monitor,
    pub(crate) chain: Chain,
    /// The generations whose checkpoints are never pruned, as they used up a budget.
    pub(crate) kept_for_good: Vec<u32>,
    pub(crate) milestones: Milestones,
    pub(crate) receipts: Receipts,
}

impl State {
    pub(crate) fn new(config: String, initial_weights: Option<String>, training: Snapshot) -> Self {
        Self { config, run_id: rand::random(), initial_weights, training, logbook: <_>::default() }
    }

    /// The generations whose checkpoints stay. That before the newest does in case that is damaged.
    pub(crate) fn kept_checkpoints(&self) -> BTreeSet<u32> {
        let newest = self.training.progress.generation;
        let Logbook { milestones, kept_for_good, chain, .. } = &self.logbook;
        let kept = milestones.generations().chain(kept_for_good.iter().copied());
        kept.chain(chain.anchor_generation()).chain([0, newest.saturating_sub(1), newest]).collect()
    }
}
