//! The weights as plain numbers: what is stored, and what burn and the kernels are built from.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::model::{LayerPlan, Model};
use crate::patterns::inputs::embedding_rows;
use crate::{Architecture, InvalidNet, NetConfig};

#[derive(Clone, Debug)]
pub(crate) struct Weights {
    pub(crate) config: NetConfig,
    /// The rows of a pattern net's tables, end to end. Other nets have none.
    pub(crate) embeddings: Vec<f32>,
    /// As the architecture plans them.
    pub(crate) layers: Vec<Layer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// In the plan's shape, with the last index running fastest.
    pub(crate) weights: Vec<f32>,
    pub(crate) biases: Vec<f32>,
}

impl Layer {
    /// The weights of each output.
    pub(crate) fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub(crate) fn outputs(&self) -> usize {
        self.biases.len()
    }
}

impl Weights {
    /// Embeddings start at zero, so a pattern that training has never met says nothing.
    pub(crate) fn random(config: &NetConfig, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let layer = |plan: LayerPlan| {
            let bound = (3.0 / (plan.weight_count() / plan.outputs) as f32).sqrt();
            let weight = |_| plan.initial_gain * rng.random_range(-bound..bound);
            let weights = (0..plan.weight_count()).map(weight).collect();
            Layer { weights, biases: vec![0.0; plan.outputs] }
        };
        Self {
            config: config.clone(),
            embeddings: vec![0.0; embedding_count(config)],
            layers: config.architecture.model().plan(config).into_iter().map(layer).collect(),
        }
    }

    pub(crate) fn model(&self) -> &'static dyn Model {
        self.config.architecture.model()
    }

    pub(crate) fn plan(&self) -> Vec<LayerPlan> {
        self.model().plan(&self.config)
    }

    /// Every array of numbers, in a fixed order.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &[f32]> {
        let layers = self.layers.iter().flat_map(|layer| [&layer.weights[..], &layer.biases[..]]);
        std::iter::once(&self.embeddings[..]).chain(layers)
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidNet> {
        self.config.validate()?;
        let layers = self.plan().into_iter().flat_map(|plan| [plan.weight_count(), plan.outputs]);
        let lengths = std::iter::once(embedding_count(&self.config)).chain(layers);
        if !self.arrays().map(<[f32]>::len).eq(lengths) {
            return Err(InvalidNet::Shapes);
        }
        // A fold has no early exit, and so is vectorised.
        let finite = |array: &[f32]| array.iter().fold(true, |all, w| all & w.is_finite());
        if self.arrays().all(finite) { Ok(()) } else { Err(InvalidNet::NotFinite) }
    }
}

fn embedding_count(config: &NetConfig) -> usize {
    let has_tables = config.architecture == Architecture::Patterns;
    if has_tables { embedding_rows() * config.embedding_width } else { 0 }
}

/// Little-endian.
pub(crate) fn to_bytes(array: &[f32]) -> Vec<u8> {
    array.iter().flat_map(|number| number.to_le_bytes()).collect()
}
