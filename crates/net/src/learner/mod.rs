//! Gradient descent on batches of samples.

mod dense;
mod embeddings;
mod loss;

use flipside_rules::Position;
use serde::{Deserialize, Serialize};

use self::dense::{DenseOptimizer, Moments};
use self::embeddings::Embeddings;
use crate::inputs::Inputs;
use crate::model::{Body, gather, numbers};
use crate::weights::Weights;
use crate::{InvalidNet, Net, OptimizerConfig};

/// A position, and what the net should say of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The position. Its mover has a legal move.
    pub position: Position,
    /// A probability for each square, by index, which is zero where the move is illegal.
    pub policy: [f32; 64],
    /// The mover's prospects, from −1 to 1.
    pub value: f32,
}

impl Sample {
    /// A position with its targets.
    pub fn new(position: Position, policy: [f32; 64], value: f32) -> Self {
        Self { position, policy, value }
    }
}

/// A batch's mean losses, before the step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Losses {
    /// Cross-entropy over the legal moves.
    pub policy: f32,
    /// Squared error.
    pub value: f32,
}

/// A loss or a weight has become infinite or not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the loss or the weights are no longer finite numbers")]
#[non_exhaustive]
pub struct Diverged;

/// A net in training, with its optimiser.
pub struct Learner {
    value_weight: f32,
    embeddings: Embeddings,
    body: Body,
    optimizer: DenseOptimizer,
}

/// All that a [`Learner`] needs to go on exactly as it would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LearnerState {
    net: Net,
    squared_gradients: Vec<f32>,
    moments: Vec<Moments>,
}

impl LearnerState {
    /// The net as it was.
    pub fn net(&self) -> &Net {
        &self.net
    }
}

impl Learner {
    /// Starts from a net's weights, with a fresh optimiser.
    pub fn new(net: &Net, config: &OptimizerConfig) -> Self {
        let (weights, body) = (net.weights(), Body::new(&net.weights().layers));
        Self {
            value_weight: config.value_weight,
            embeddings: Embeddings::new(weights, config.embedding_rate),
            optimizer: DenseOptimizer::new(&body, config),
            body,
        }
    }

    /// Goes on from a [`state`](Self::state).
    ///
    /// # Errors
    /// If the optimiser's state does not fit the net.
    pub fn resume(state: &LearnerState, config: &OptimizerConfig) -> Result<Self, InvalidNet> {
        let mut learner = Self::new(&state.net, config);
        learner.embeddings.restore(&state.squared_gradients)?;
        learner.optimizer.restore(&learner.body, &state.moments)?;
        Ok(learner)
    }

    /// Takes one step, at `rate_factor` times the configured rates.
    ///
    /// # Errors
    /// If the loss is not finite. The weights are then unchanged.
    pub fn step(&mut self, samples: &[Sample], rate_factor: f32) -> Result<Losses, Diverged> {
        if samples.is_empty() {
            return Ok(Losses::default());
        }
        let batch: Vec<Inputs> = samples.iter().map(|sample| Inputs::of(sample.position)).collect();
        let track = |tensor: &burn::Tensor<2>| tensor.clone().autodiff().require_grad();
        let inputs = track(&gather(&self.embeddings.table, self.embeddings.width, &batch));
        let body = Body { parameters: self.body.parameters.iter().map(track).collect() };

        let outputs = body.forward(inputs.clone());
        let (losses, objective) = loss::of(outputs, samples, &batch, self.value_weight);
        if !(losses.policy + losses.value).is_finite() {
            return Err(Diverged);
        }

        let mut gradients = objective.backward();
        let mut gradient = |tensor: &burn::Tensor<2>| {
            tensor.grad_remove(&mut gradients).expect("every tracked tensor affects the loss")
        };
        self.embeddings.step(&batch, &numbers(gradient(&inputs)), rate_factor);
        self.optimizer.step(&mut self.body, body.parameters.iter().map(gradient), rate_factor);
        Ok(losses)
    }

    /// A copy of the current weights.
    ///
    /// # Errors
    /// If one of them is not finite.
    pub fn net(&self) -> Result<Net, Diverged> {
        let weights = Weights {
            embedding_width: self.embeddings.width,
            embeddings: self.embeddings.table.clone(),
            layers: self.body.layers(),
        };
        Net::new(weights).map_err(|_| Diverged)
    }

    /// A copy of the weights and of the optimiser's memory.
    ///
    /// # Errors
    /// As [`net`](Self::net).
    pub fn state(&self) -> Result<LearnerState, Diverged> {
        Ok(LearnerState {
            net: self.net()?,
            squared_gradients: self.embeddings.squared_gradients.clone(),
            moments: self.optimizer.moments(),
        })
    }
}
