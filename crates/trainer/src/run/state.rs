//! A run between two generations. With the buffer's games, this decides all that follows.

use std::collections::BTreeSet;

use flipside_net::{Device, LearnerState, Net, Progress};
use serde::{Deserialize, Serialize};

use super::milestones::Milestones;
use crate::monitor::{Chain, Monitor};
use crate::recorded::Reading;
use crate::workers::Ledger;

/// All but the weights.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// As TOML, so that a later release can add keys.
    pub(crate) config: String,
    /// Tells this run's batches from those of any other, even with the same config.
    pub(crate) run_id: u64,
    /// The hash of the weights that it began with, unless they were random.
    pub(crate) initial_weights: Option<String>,
    pub(crate) progress: Progress,
    /// The optimiser's steps so far.
    pub(crate) steps: u64,
    /// How long the next generation should take.
    pub(crate) generation_seconds: f64,
    /// How far each generation in the buffer has been read. The last is the newest generation.
    pub(crate) cursors: Vec<usize>,
    pub(crate) monitor: Monitor,
    pub(crate) chain: Chain,
    /// The generations whose checkpoints are never pruned, as they used up a budget.
    pub(crate) kept_for_good: Vec<u32>,
    pub(crate) milestones: Milestones,
    pub(crate) ledger: Ledger,
    pub(crate) reading: Reading,
}

impl State {
    pub(crate) fn next_generation(&self) -> u32 {
        self.progress.generation + 1
    }

    /// The generations whose checkpoints stay. That before the newest does in case that is damaged.
    pub(crate) fn kept_checkpoints(&self) -> BTreeSet<u32> {
        let newest = self.progress.generation;
        let kept = self.milestones.generations().chain(self.kept_for_good.iter().copied());
        kept.chain(self.chain.anchor_generation())
            .chain([0, newest.saturating_sub(1), newest])
            .collect()
    }

    /// The generations whose games are in the buffer.
    pub(crate) fn buffered(&self) -> std::ops::RangeInclusive<u32> {
        let newest = self.progress.generation;
        newest.saturating_sub(self.cursors.len() as u32) + 1..=newest
    }
}

#[derive(Clone)]
pub(crate) struct Nets {
    pub(crate) learner: LearnerState,
    /// With gating, the net that plays while newer ones fail to beat it.
    pub(crate) champion: Option<Net>,
}

impl Nets {
    /// The net of self-play.
    pub(crate) fn player(&self) -> &Net {
        self.champion.as_ref().unwrap_or(self.learner.net())
    }

    pub(crate) fn on(&self, device: &Device) -> Self {
        Self {
            learner: self.learner.clone().on(device),
            champion: self.champion.as_ref().map(|net| net.on(device)),
        }
    }
}
