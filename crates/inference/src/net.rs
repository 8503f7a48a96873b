//! A fixed set of weights, ready to run.

use std::sync::{Arc, OnceLock};

use flipside_evaluator::{Evaluation, Evaluator, ValueTarget};
use flipside_rules::Position;
use sha2::{Digest, Sha256};

use crate::architectures::MakeEvaluator;
use crate::weights::{Weights, to_bytes};
use crate::{InvalidNet, Kernel, NetConfig};

/// A policy/value net. Clones and evaluators share its weights.
#[derive(Clone)]
pub struct Net {
    weights: Arc<Weights>,
    make_evaluator: Arc<OnceLock<MakeEvaluator>>,
}

impl Net {
    /// An untrained net.
    ///
    /// # Errors
    /// If the sizes are out of range.
    pub fn random(config: &NetConfig, seed: u64) -> Result<Self, InvalidNet> {
        config.validate()?;
        Self::new(Weights::random(config, seed))
    }
    #[doc(hidden)]
    pub fn new(weights: Weights) -> Result<Self, InvalidNet> {
        weights.validate()?;
        Ok(Self { weights: Arc::new(weights), make_evaluator: Arc::default() })
    }

    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Its architecture and sizes.
    pub fn config(&self) -> &NetConfig {
        &self.weights.config
    }

    /// How many recorded games it has learnt from. At 0, it knows only self-play.
    pub fn recorded_games(&self) -> u64 {
        self.weights.recorded_games
    }

    /// What its values stand for.
    pub fn value_target(&self) -> ValueTarget {
        self.weights.value_target
    }

    /// The same weights, about to learn this target.
    #[must_use]
    pub fn learning(mut self, target: ValueTarget) -> Self {
        if target != self.value_target() {
            Arc::make_mut(&mut self.weights).value_target = target;
        }
        self
    }

    /// The SIMD kernel that [`evaluator`](Self::evaluator) uses. A ResNet has none.
    pub fn kernel(&self) -> Option<Kernel> {
        self.config().layout().has_kernel().then(Kernel::fastest)
    }

    /// The fastest way to run this net on the CPU. Each thread needs its own. A position's evaluation does not
    /// depend on the rest of its batch.
    pub fn evaluator(&self) -> Box<dyn Evaluator + Send> {
        self.evaluator_on(Kernel::fastest())
    }

    /// The net on a chosen kernel. All kernels give identical outputs.
    pub fn evaluator_on(&self, kernel: Kernel) -> Box<dyn Evaluator + Send> {
        let prepare = || self.config().architecture.prepare(Arc::clone(&self.weights));
        let evaluator = self.make_evaluator.get_or_init(prepare)(kernel);
        match self.value_target() {
            ValueTarget::Margin => evaluator,
            ValueTarget::Outcome => Box::new(OfOutcomes(evaluator)),
        }
    }

    /// The net with its embeddings rounded as the kernels round them. It plays exactly the same on
    /// the CPU, and a file with embeddings shrinks to about a third.
    #[must_use]
    pub fn compact(&self) -> Self {
        let mut weights = self.weights().clone();
        weights.round_embeddings();
        Self::new(weights).expect("rounding keeps the weights valid")
    }

    /// How many numbers it has learnt.
    pub fn parameters(&self) -> usize {
        self.weights.arrays().map(<[f32]>::len).sum()
    }

    /// The arithmetic in one evaluation.
    pub fn multiply_adds(&self) -> usize {
        self.config().multiply_adds()
    }

    /// The SHA-256 of the weights as little-endian floats, in hexadecimal.
    pub fn weights_hash(&self) -> String {
        let mut hasher = Sha256::new();
        for array in self.weights.arrays() {
            hasher.update(to_bytes(array));
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// An evaluator that says that its values are outcomes.
struct OfOutcomes(Box<dyn Evaluator + Send>);

impl Evaluator for OfOutcomes {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        self.0.evaluate(positions, evaluations);
    }

    fn is_cheap(&self) -> bool {
        self.0.is_cheap()
    }

    fn logits_per_disc(&self) -> Option<f32> {
        self.0.logits_per_disc()
    }

    fn value_target(&self) -> ValueTarget {
        ValueTarget::Outcome
    }
}

impl std::fmt::Debug for Net {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Net").field(self.config()).finish()
    }
}
