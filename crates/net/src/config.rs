//! The net's sizes and the optimiser's settings.

use serde::{Deserialize, Serialize};

use crate::kernel::BLOCK;

const EMBEDDING_WIDTHS: [usize; 4] = [4, 8, 16, 32];
const MOST_LAYERS: usize = 8;
const MOST_UNITS: usize = 2048;

/// The sizes of a net.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetConfig {
    /// How many numbers each pattern looks up: 4, 8, 16 or 32.
    pub embedding_width: usize,
    /// The units of each hidden layer: 1 to 8 multiples of 16, up to 2048.
    pub hidden: Vec<usize>,
}

impl Default for NetConfig {
    fn default() -> Self {
        Self { embedding_width: 8, hidden: vec![128] }
    }
}

impl NetConfig {
    /// Checks the sizes.
    ///
    /// # Errors
    /// If the kernels cannot run a net of these sizes.
    pub fn validate(&self) -> Result<(), InvalidNet> {
        let fits = |units: &usize| units.is_multiple_of(BLOCK) && (1..=MOST_UNITS).contains(units);
        if !EMBEDDING_WIDTHS.contains(&self.embedding_width) {
            return Err(InvalidNet::EmbeddingWidth(self.embedding_width));
        }
        if !(1..=MOST_LAYERS).contains(&self.hidden.len()) || !self.hidden.iter().all(fits) {
            return Err(InvalidNet::Hidden(self.hidden.clone()));
        }
        Ok(())
    }
}

/// Why sizes or stored weights make no net.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidNet {
    /// The embedding width is not one that the kernels know.
    #[error("embedding_width is {0}, but must be one of {EMBEDDING_WIDTHS:?}")]
    EmbeddingWidth(usize),
    /// The hidden layers are too many, too large, or do not fill the kernels' registers.
    #[error(
        "hidden is {0:?}, but must list 1 to {MOST_LAYERS} multiples of {BLOCK}, up to {MOST_UNITS}"
    )]
    Hidden(Vec<usize>),
    /// The weights do not have the shapes that the sizes call for.
    #[error("the weights do not match the net's sizes")]
    Shapes,
    /// A weight is infinite or not a number.
    #[error("a weight is not a finite number")]
    NotFinite,
}

/// How a [`Learner`](crate::Learner) steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptimizerConfig {
    /// AdamW's peak rate, for the dense layers.
    pub rate: f32,
    /// The peak rate for the pattern embeddings.
    pub embedding_rate: f32,
    /// AdamW's decoupled weight decay.
    pub weight_decay: f32,
    /// The value loss's weight against the policy loss.
    pub value_weight: f32,
}

impl Default for OptimizerConfig {
    fn default() -> Self {
        Self { rate: 0.0015, embedding_rate: 0.12, weight_decay: 0.01, value_weight: 20.0 }
    }
}
