//! The weights as plain numbers: what is stored, and what burn and the kernels are built from.

use flipside_evaluator::ValueTarget;
use flipside_rules::Position;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::bytes::{embedding_from_byte, embedding_to_byte};
use crate::layout::{Encoded, LayerPlan};
use crate::{InvalidNet, NetConfig};

/// Well above the largest net's.
pub const MAX_ARRAYS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Weights {
    pub config: NetConfig,
    /// The rows of a pattern net's tables, end to end. Other nets have none.
    pub embeddings: Vec<f32>,
    /// A lookahead net's [policy](crate::lookahead::policy), if it has one.
    pub move_logits: Vec<f32>,
    /// As the architecture plans them.
    pub layers: Vec<Layer>,
    /// How many games from outside self-play they were learnt from.
    pub recorded_games: u64,
    pub value_target: ValueTarget,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    /// In the plan's shape, with the last index running fastest.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Layer {
    /// The weights of each output.
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn outputs(&self) -> usize {
        self.biases.len()
    }

    pub fn arrays(&self) -> [&[f32]; 2] {
        [&self.weights, &self.biases]
    }

    pub fn arrays_mut(&mut self) -> [&mut [f32]; 2] {
        [&mut self.weights, &mut self.biases]
    }
}

impl Weights {
    /// Embeddings start at zero, so a pattern that training has never met says nothing.
    pub fn random(config: &NetConfig, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let layer = |plan: LayerPlan| {
            let bound = (3.0 / (plan.weight_count() / plan.outputs) as f32).sqrt();
            let weight = |_| plan.initial_gain * rng.random_range(-bound..bound);
            let weights = (0..plan.weight_count()).map(weight).collect();
            Layer { weights, biases: vec![0.0; plan.outputs] }
        };
        Self {
            config: config.clone(),
            embeddings: vec![0.0; config.layout().embedding_count(config)],
            move_logits: vec![0.0; config.layout().move_logit_count(config)],
            layers: config.layout().plan(config).into_iter().map(layer).collect(),
            recorded_games: 0,
            value_target: ValueTarget::Margin,
        }
    }

    pub fn encode(&self, positions: &[Position]) -> Encoded {
        self.config.layout().encode(&self.config, &self.embeddings, positions)
    }

    /// Rounds the embeddings as the kernels do.
    pub(crate) fn round_embeddings(&mut self) {
        for number in self.embeddings.iter_mut().chain(&mut self.move_logits) {
            *number = embedding_from_byte(embedding_to_byte(*number));
        }
    }

    /// Every array of numbers, in a fixed order.
    pub fn arrays(&self) -> impl Iterator<Item = &[f32]> {
        [&self.embeddings[..], &self.move_logits[..]]
            .into_iter()
            .chain(self.layers.iter().flat_map(Layer::arrays))
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidNet> {
        self.config.validate()?;
        let lengths =
            self.config.tensors().into_iter().map(|(_, shape)| shape.iter().product::<usize>());
        if !self.arrays().map(<[f32]>::len).eq(lengths) {
            return Err(InvalidNet::Shapes);
        }
        // A fold has no early exit, and so is vectorised.
        let finite = |array: &[f32]| array.iter().fold(true, |all, w| all & w.is_finite());
        if self.arrays().all(finite) { Ok(()) } else { Err(InvalidNet::NotFinite) }
    }
}

/// Little-endian.
pub fn to_bytes(array: &[f32]) -> Vec<u8> {
    array.iter().flat_map(|number| number.to_le_bytes()).collect()
}
