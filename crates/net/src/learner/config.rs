//! The optimiser's settings.

use serde::{Deserialize, Serialize};

/// How a [`Learner`](crate::Learner) steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptimizerConfig {
    /// How all but the embeddings step.
    #[serde(default)]
    pub method: Method,
    /// The momentum of [`Method::Sgd`].
    #[serde(default = "usual_momentum")]
    pub momentum: f32,
    /// That method's peak rate.
    pub rate: f32,
    /// The peak rate for the pattern embeddings.
    pub embedding_rate: f32,
    /// Decoupled under AdamW, and the gradient of an L2 penalty under SGD.
    pub weight_decay: f32,
    /// The value loss's weight against the policy loss.
    pub value_weight: f32,
    /// On the CPU, each batch is cut into this many parts for the threads of the current rayon pool.
    /// The weights depend on this number, and not on the threads.
    #[serde(default = "one_shard")]
    pub shards: usize,
}

/// An optimiser for the layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Adam with decoupled weight decay.
    #[default]
    AdamW,
    /// Stochastic gradient descent with momentum, as in AlphaZero.
    Sgd,
}

fn usual_momentum() -> f32 {
    0.9
}

/// What a run did that was stored before the key existed.
fn one_shard() -> usize {
    1
}

impl Default for OptimizerConfig {
    fn default() -> Self {
        Self {
            method: Method::AdamW,
            momentum: usual_momentum(),
            rate: 0.0015,
            embedding_rate: 0.12,
            weight_decay: 0.01,
            value_weight: 20.0,
            shards: 2,
        }
    }
}
