//! The weights as plain numbers: what is stored, and what burn and the kernels are built from.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::inputs::{embedding_rows, input_count};
use crate::{InvalidNet, NetConfig};

/// An embedding stays within ± this, so that the kernels can hold it in seven bits.
pub(crate) const EMBEDDING_LIMIT: f32 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub(crate) embedding_width: usize,
    /// The rows of all tables, end to end.
    pub(crate) embeddings: Vec<f32>,
    /// The hidden layers, then the policy head and the value head, which both read the last one.
    pub(crate) layers: Vec<Dense>,
}

/// outputs = inputs × `weights` + `biases`
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dense {
    /// One row for each input.
    pub(crate) weights: Vec<f32>,
    pub(crate) biases: Vec<f32>,
}

impl Dense {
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
        let layer = |(inputs, outputs): (usize, usize)| {
            let bound = (3.0 / inputs as f32).sqrt();
            let weights = (0..inputs * outputs).map(|_| rng.random_range(-bound..bound)).collect();
            Dense { weights, biases: vec![0.0; outputs] }
        };
        Self {
            embedding_width: config.embedding_width,
            embeddings: vec![0.0; embedding_rows() * config.embedding_width],
            layers: shapes(config).into_iter().map(layer).collect(),
        }
    }

    pub(crate) fn config(&self) -> NetConfig {
        let hidden = self.layers.iter().take(self.layers.len().saturating_sub(2));
        let hidden = hidden.map(Dense::outputs).collect();
        NetConfig { embedding_width: self.embedding_width, hidden }
    }

    /// Every array of numbers, in a fixed order.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &[f32]> {
        let dense = self.layers.iter().flat_map(|layer| [&layer.weights[..], &layer.biases[..]]);
        std::iter::once(&self.embeddings[..]).chain(dense)
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidNet> {
        let config = self.config();
        config.validate()?;
        let dense = shapes(&config).into_iter().flat_map(|(ins, outs)| [ins * outs, outs]);
        let lengths = std::iter::once(embedding_rows() * config.embedding_width).chain(dense);
        if !self.arrays().map(<[f32]>::len).eq(lengths) {
            return Err(InvalidNet::Shapes);
        }
        // A fold has no early exit, and so is vectorised.
        let finite = |array: &[f32]| array.iter().fold(true, |all, w| all & w.is_finite());
        if self.arrays().all(finite) { Ok(()) } else { Err(InvalidNet::NotFinite) }
    }
}

/// The inputs and outputs of each dense layer.
fn shapes(config: &NetConfig) -> Vec<(usize, usize)> {
    let mut inputs = input_count(config.embedding_width);
    let hidden = config.hidden.iter().map(|&units| (std::mem::replace(&mut inputs, units), units));
    let mut shapes: Vec<_> = hidden.collect();
    shapes.extend([(inputs, 64), (inputs, 1)]);
    shapes
}
