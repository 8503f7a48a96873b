//! A fixed set of weights.

use std::sync::{Arc, OnceLock};

use flipside_mcts::Evaluator;
use sha2::{Digest, Sha256};

use crate::body::BurnEvaluator;
use crate::kernel::{KernelEvaluator, QuantizedNet, embedding_from_byte, embedding_to_byte};
use crate::weights::{Weights, to_bytes};
use crate::{Architecture, Device, DeviceName, InvalidNet, Kernel, NetConfig};

/// A policy/value net, and the device that runs it. Clones and evaluators share its weights.
#[derive(Clone)]
pub struct Net {
    shared: Arc<Shared>,
    device: Device,
}

struct Shared {
    weights: Weights,
    quantized: OnceLock<Arc<QuantizedNet>>,
}

impl Net {
    /// An untrained net, on the CPU.
    ///
    /// # Errors
    /// If the sizes are out of range.
    pub fn random(config: &NetConfig, seed: u64) -> Result<Self, InvalidNet> {
        config.validate()?;
        Self::new(Weights::random(config, seed))
    }

    pub(crate) fn new(weights: Weights) -> Result<Self, InvalidNet> {
        weights.validate()?;
        let shared = Arc::new(Shared { weights, quantized: OnceLock::new() });
        Ok(Self { shared, device: Device::default() })
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.shared.weights
    }

    /// The same weights, to be run and trained on `device`. Files do not record a device, and a
    /// net that is read from one is on the CPU.
    #[must_use]
    pub fn on(&self, device: &Device) -> Self {
        Self { shared: Arc::clone(&self.shared), device: device.clone() }
    }

    /// The device that runs it.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The SIMD kernel that [`evaluator`](Self::evaluator) uses. Only a pattern net on the CPU has
    /// one.
    pub fn kernel(&self) -> Option<Kernel> {
        (self.is_on_cpu() && self.has_kernels()).then(Kernel::fastest)
    }

    /// The fastest way to run this net on its device. Each thread needs its own. On the CPU, a
    /// position's evaluation does not depend on the rest of its batch.
    pub fn evaluator(&self) -> Box<dyn Evaluator + Send> {
        // burn orders its sums by the size of the batch, which in self-play depends on timing.
        let batch_limit = if self.is_on_cpu() { 1 } else { usize::MAX };
        let on_kernel = self.kernel().and_then(|kernel| self.evaluator_on(kernel));
        on_kernel.unwrap_or_else(|| Box::new(BurnEvaluator::new(self, batch_limit)))
    }

    /// A pattern net on a chosen kernel. All kernels give identical outputs.
    pub fn evaluator_on(&self, kernel: Kernel) -> Option<Box<dyn Evaluator + Send>> {
        let quantize = || Arc::new(QuantizedNet::new(self.weights()));
        let quantized = self.has_kernels().then(|| self.shared.quantized.get_or_init(quantize))?;
        Some(Box::new(KernelEvaluator::new(Arc::clone(quantized), kernel)))
    }

    /// The net in 32-bit floats, run by burn a whole batch at a time: the reference for the kernels.
    pub fn reference_evaluator(&self) -> Box<dyn Evaluator + Send> {
        Box::new(BurnEvaluator::new(self, usize::MAX))
    }

    /// The net with its embeddings rounded as the kernels round them. It plays exactly the same on
    /// the CPU, and a pattern net's file shrinks to about a third.
    #[must_use]
    pub fn compact(&self) -> Self {
        let mut weights = self.weights().clone();
        for number in &mut weights.embeddings {
            *number = embedding_from_byte(embedding_to_byte(*number));
        }
        Self::new(weights).expect("rounding keeps the weights valid").on(&self.device)
    }

    /// Its architecture and sizes.
    pub fn config(&self) -> &NetConfig {
        &self.weights().config
    }

    /// How many numbers it has learnt.
    pub fn parameters(&self) -> usize {
        self.weights().arrays().map(<[f32]>::len).sum()
    }

    /// The arithmetic in one evaluation.
    pub fn multiply_adds(&self) -> usize {
        self.weights().plan().iter().map(|layer| layer.weight_count() * layer.uses).sum()
    }

    /// The SHA-256 of the weights as little-endian floats, in hexadecimal.
    pub fn weights_hash(&self) -> String {
        let mut hasher = Sha256::new();
        for array in self.weights().arrays() {
            hasher.update(to_bytes(array));
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn is_on_cpu(&self) -> bool {
        self.device.name() == DeviceName::Cpu
    }

    fn has_kernels(&self) -> bool {
        self.config().architecture == Architecture::Patterns
    }
}

impl std::fmt::Debug for Net {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Net").field(self.config()).field(&self.device.name()).finish()
    }
}
