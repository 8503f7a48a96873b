//! The optimiser's settings.

use serde::{Deserialize, Serialize};

/// How a [`Learner`](crate::Learner) steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptimizerConfig {
    /// AdamW's peak rate, for all but the embeddings.
    pub rate: f32,
    /// The peak rate for the pattern embeddings.
    pub embedding_rate: f32,
    /// AdamW's decoupled weight decay.
    pub weight_decay: f32,
    /// The value loss's weight against the policy loss.
    pub value_weight: f32,
    /// On the CPU, each batch is cut into this many parts for the threads of the current rayon pool.
    /// The weights depend on this number, and not on the threads.
    #[serde(default = "one_shard")]
    pub shards: usize,
}

/// What a run did that was stored before the key existed.
fn one_shard() -> usize {
    1
}

impl Default for OptimizerConfig {
    fn default() -> Self {
        Self {
            rate: 0.0015,
            embedding_rate: 0.12,
            weight_decay: 0.01,
            value_weight: 20.0,
            shards: 2,
        }
    }
}
