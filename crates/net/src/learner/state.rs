//! What a learner stores.

use flipside_inference::weights::MAX_ARRAYS;
use flipside_store::list_of_at_most;
use serde::{Deserialize, Serialize};

use super::layers::Moments;
use crate::Net;

/// All that a [`Learner`](crate::Learner) needs to go on exactly as it would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LearnerState {
    /// The net as it was.
    pub net: Net,
    /// What the optimisers remember.
    pub optimizer: OptimizerState,
}

/// What the optimisers remember of earlier steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OptimizerState {
    /// For each row of the embeddings, and then for each move logit.
    pub(super) squared_gradients: Vec<f32>,
    #[serde(deserialize_with = "list_of_at_most::<MAX_ARRAYS, _, _>")]
    pub(super) moments: Vec<Moments>,
}

impl OptimizerState {
    /// Whether it remembers any step.
    pub fn has_moments(&self) -> bool {
        !self.moments.is_empty()
    }
}
