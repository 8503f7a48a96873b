//! A fixed set of weights.

use std::sync::{Arc, OnceLock};

use flipside_mcts::Evaluator;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::kernel::{KernelEvaluator, QuantizedNet};
use crate::model::BurnEvaluator;
use crate::weights::Weights;
use crate::{InvalidNet, Kernel, NetConfig};

/// A policy/value net. Clones and evaluators share its weights.
#[derive(Clone)]
pub struct Net(Arc<Shared>);

struct Shared {
    weights: Weights,
    quantized: OnceLock<Arc<QuantizedNet>>,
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

    pub(crate) fn new(weights: Weights) -> Result<Self, InvalidNet> {
        weights.validate()?;
        Ok(Self(Arc::new(Shared { weights, quantized: OnceLock::new() })))
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.0.weights
    }

    /// The fastest way to run this net on this machine. Each thread needs its own.
    pub fn evaluator(&self) -> Box<dyn Evaluator + Send> {
        self.evaluator_on(Kernel::fastest())
    }

    /// As [`evaluator`](Self::evaluator), on a chosen kernel. All give identical outputs.
    pub fn evaluator_on(&self, kernel: Kernel) -> Box<dyn Evaluator + Send> {
        let quantize = || Arc::new(QuantizedNet::new(self.weights()));
        Box::new(KernelEvaluator::new(Arc::clone(self.0.quantized.get_or_init(quantize)), kernel))
    }

    /// The net in 32-bit floats, run by burn: slow, and the reference for the kernels.
    pub fn reference_evaluator(&self) -> Box<dyn Evaluator + Send> {
        Box::new(BurnEvaluator::new(self.clone()))
    }

    /// Its sizes.
    pub fn config(&self) -> NetConfig {
        self.weights().config()
    }

    /// How many numbers it has learnt.
    pub fn parameters(&self) -> usize {
        self.weights().arrays().map(<[f32]>::len).sum()
    }

    /// The arithmetic in one evaluation.
    pub fn multiply_adds(&self) -> usize {
        self.weights().layers.iter().map(|layer| layer.weights.len()).sum()
    }

    /// The SHA-256 of the weights as little-endian floats, in hexadecimal.
    pub fn weights_hash(&self) -> String {
        let mut hasher = Sha256::new();
        for array in self.weights().arrays() {
            hasher.update(array.iter().flat_map(|w| w.to_le_bytes()).collect::<Vec<u8>>());
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl std::fmt::Debug for Net {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Net").field(&self.config()).finish()
    }
}

/// Stored weights begin with their kind, so that new kinds leave old files readable.
#[derive(Serialize, Deserialize)]
enum Stored<W> {
    Patterns(W),
}

impl Serialize for Net {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::Patterns(self.weights()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::Patterns(weights) = Stored::deserialize(deserializer)?;
        Self::new(weights).map_err(serde::de::Error::custom)
    }
}
