//! Gradient descent on batches of samples.
//!
//! A step has two halves, and threads share each. First every shard of the batch gives its gradient.
//! Then every piece of the weights adds up its gradients, in the shards' order, and moves. So the
//! weights do not depend on the number of threads.

mod config;
mod embeddings;
mod gradient;
#[cfg(test)]
mod gradient_tests;
mod layers;
mod loss;
mod policy;
mod state;

use std::time::Duration;

use flipside_inference::lookahead::policy::MoveTerms;
use flipside_inference::weights::{Layer, Weights};
use flipside_rules::Position;
use rayon::prelude::*;

pub use self::config::{Method, OptimizerConfig};
use self::embeddings::AdaGrad;
use self::gradient::{Backpropagation, Gradient};
use self::layers::LayerOptimizer;
pub use self::state::{LearnerState, OptimizerState};
use crate::{Device, InvalidNet, Net};

/// A position, and what the net should say of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The position. Its mover has a legal move.
    pub position: Position,
    /// A probability for each square, by index, which is zero where the move is illegal.
    pub policy: [f32; 64],
    /// The mover's prospects, from −1 to 1.
    pub value: f32,
}

impl Sample {
    /// A position with its targets.
    pub fn new(position: Position, policy: [f32; 64], value: f32) -> Self {
        Self { position, policy, value }
    }
}

/// A batch's mean losses, before the step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// Cross-entropy over the legal moves, or 0 for a net without a policy.
    pub policy: f32,
    /// Squared error.
    pub value: f32,
}

impl Losses {
    fn plus(self, other: Self) -> Self {
        Self { policy: self.policy + other.policy, value: self.value + other.value }
    }
}

/// A loss or a weight has become infinite or not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the loss or the weights are no longer finite numbers")]
pub struct Diverged;

/// A net in training, with its optimiser.
pub struct Learner {
    config: OptimizerConfig,
    device: Device,
    weights: Weights,
    embedding_optimizer: AdaGrad,
    layer_optimizer: LayerOptimizer,
    move_terms: Option<MoveTerms>,
    /// For each move logit.
    squared_move_gradients: Vec<f32>,
    clock: fn() -> Duration,
    parallel_time: Duration,
}

impl std::fmt::Debug for Learner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Learner").field(&self.weights.config).finish_non_exhaustive()
    }
}

impl Learner {
    /// Starts from a net's weights, with a fresh optimiser.
    pub fn new(net: &Net, config: &OptimizerConfig, device: &Device) -> Self {
        Self {
            config: config.clone(),
            device: device.clone(),
            clock: Duration::default,
            weights: net.weights().clone(),
            embedding_optimizer: AdaGrad::new(net.weights(), config),
            layer_optimizer: LayerOptimizer::new(config),
            move_terms: MoveTerms::of(net.weights()),
            squared_move_gradients: vec![0.0; net.weights().move_logits.len()],
            parallel_time: Duration::ZERO,
        }
    }

    /// Goes on from a [`state`](Self::state).
    ///
    /// # Errors
    /// If the optimiser's state does not fit the net.
    pub fn resume(
        state: &LearnerState,
        config: &OptimizerConfig,
        device: &Device,
    ) -> Result<Self, InvalidNet> {
        let mut learner = Self::new(&state.net, config, device);
        let mut sums = &state.optimizer.squared_gradients[..];
        let of_moves = sums
            .len()
            .checked_sub(learner.squared_move_gradients.len())
            .and_then(|start| sums.split_off(start..));
        learner.squared_move_gradients = of_moves.ok_or(InvalidNet::Shapes)?.to_vec();
        learner.embedding_optimizer.restore(sums)?;
        learner.layer_optimizer.restore(&learner.weights, &state.optimizer.moments)?;
        Ok(learner)
    }

    /// Takes its steps on `device` from now on.
    pub fn set_device(&mut self, device: &Device) {
        self.device = device.clone();
    }

    /// Takes one step, at `rate_factor` times the configured rates. Each thread draws its own
    /// samples, by their indices. `None` means that `stop` said so, and that nothing has changed.
    ///
    /// # Errors
    /// If the loss is not finite. The weights are then unchanged.
    pub fn step(
        &mut self,
        batch_size: usize,
        sample: impl Fn(usize) -> Sample + Sync,
        rate_factor: f32,
        stop: impl Fn() -> bool + Sync,
    ) -> Result<Option<Losses>, Diverged> {
        let Some(shards) = self.gradients(batch_size, sample, stop) else { return Ok(None) };
        let losses = shards.iter().map(|shard| shard.losses).fold(Losses::default(), Losses::plus);
        if !(losses.policy + losses.value).is_finite() {
            return Err(Diverged);
        }
        if !shards.is_empty() {
            self.apply(&shards, rate_factor);
        }
        Ok(Some(losses))
    }

    fn gradients(
        &mut self,
        batch_size: usize,
        sample: impl Fn(usize) -> Sample + Sync,
        stop: impl Fn() -> bool + Sync,
    ) -> Option<Vec<Gradient>> {
        let Self { weights, device, config, .. } = &*self;
        let (move_terms, value_weight) = (self.move_terms.as_ref(), config.value_weight);
        let batch = Backpropagation { weights, device, move_terms, value_weight, batch_size };
        // A GPU is parallel within a shard.
        let count = if device.is_cpu() { config.shards.max(1) } else { 1 }.min(batch_size);
        let start = |shard: usize| shard * batch_size / count;
        let started = (self.clock)();
        let shards = (0..count).into_par_iter().with_max_len(1);
        let gradients = shards.map(|at| batch.shard(start(at)..start(at + 1), &sample, &stop));
        let gradients: Vec<_> = gradients.collect();
        if count > 1 {
            self.parallel_time += (self.clock)() - started;
        }
        gradients.into_iter().collect()
    }

    fn apply(&mut self, shards: &[Gradient], rate_factor: f32) {
        let (Weights { embeddings, move_logits, layers, .. }, started) =
            (&mut self.weights, (self.clock)());
        let (layers, policy_rate) = (
            layers.iter_mut().flat_map(Layer::arrays_mut).collect(),
            self.config.embedding_rate * rate_factor,
        );
        rayon::join(
            || self.embedding_optimizer.step(embeddings, shards, rate_factor),
            || {
                policy::step(move_logits, &mut self.squared_move_gradients, shards, policy_rate);
                self.layer_optimizer.step(layers, shards, rate_factor);
            },
        );
        self.parallel_time += (self.clock)() - started;
    }

    /// Has its nets say that they learnt from so many more recorded games.
    pub fn count_recorded_games(&mut self, games: u64) {
        self.weights.recorded_games = self.weights.recorded_games.saturating_add(games);
    }

    /// The most samples that one thread holds at once while it trains `net`.
    pub fn largest_pass(net: &Net, device: &Device) -> usize {
        gradient::largest_pass(net.weights(), device)
    }

    /// How long its steps have spent in work that threads can share, since the last call. From now
    /// on it times them by `clock`.
    pub fn take_parallel_time(&mut self, clock: fn() -> Duration) -> Duration {
        self.clock = clock;
        std::mem::take(&mut self.parallel_time)
    }

    /// A copy of the current weights.
    ///
    /// # Errors
    /// If one of them is not finite.
    pub fn net(&self) -> Result<Net, Diverged> {
        Net::new(self.weights.clone()).map_err(|_| Diverged)
    }

    /// A copy of the weights and of the optimiser's memory.
    ///
    /// # Errors
    /// As [`net`](Self::net).
    pub fn state(&self) -> Result<LearnerState, Diverged> {
        let optimizer = OptimizerState {
            squared_gradients: [
                &self.embedding_optimizer.squared_gradients[..],
                &self.squared_move_gradients,
            ]
            .concat(),
            moments: self.layer_optimizer.moments.clone(),
        };
        Ok(LearnerState { net: self.net()?, optimizer })
    }
}
