//! A run between two generations.

use std::collections::BTreeSet;

use flipside_core::Snapshot;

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
    pub(crate) monitor: Monitor,
    pub(crate) chain: Chain,
    /// The generations whose checkpoints are never pruned, as they used up a budget.
    pub(crate) kept_for_good: Vec<u32>,
    pub(crate) milestones: Milestones,
    pub(crate) receipts: Receipts,
}

impl State {
    pub(crate) fn new(config: String, initial_weights: Option<String>, training: Snapshot) -> Self {
        let ((monitor, chain, kept_for_good, milestones, receipts), run_id) =
            (<_>::default(), rand::random());
        Self {
            config,
            run_id,
            initial_weights,
            training,
            monitor,
            chain,
            kept_for_good,
            milestones,
            receipts,
        }
    }

    /// The generations whose checkpoints stay. That before the newest does in case that is damaged.
    pub(crate) fn kept_checkpoints(&self) -> BTreeSet<u32> {
        let newest = self.training.progress.generation;
        let kept = self.milestones.generations().chain(self.kept_for_good.iter().copied());
        kept.chain(self.chain.anchor_generation())
            .chain([0, newest.saturating_sub(1), newest])
            .collect()
    }
}
