//! The architectures' forward passes in burn. The learner differentiates them, a GPU runs them, and
//! the CPU's evaluators are tested against them.

pub(crate) mod lookahead;
mod patterns;
mod resnet;

use burn::Tensor;
use burn::tensor::module::linear;
use flipside_inference::weights::{Layer, Weights};

use crate::{Architecture, Device};

/// A layer's weights and its biases, each with a column for each output.
pub(crate) type LayerTensors = [Tensor<2>; 2];

pub(crate) struct Outputs {
    /// `[batch, 64]`, if the net has a policy head.
    pub(crate) logits: Option<Tensor<2>>,
    /// `[batch, 1]`
    pub(crate) values: Tensor<2>,
}

pub(crate) fn upload(weights: &Weights, device: &Device) -> Vec<LayerTensors> {
    let upload = |layer: &Layer| {
        [&layer.weights, &layer.biases].map(|array| device.matrix(array.clone(), layer.outputs()))
    };
    weights.layers.iter().map(upload).collect()
}

/// `inputs` has a row for each position, as [`Weights::encode`] gives it.
pub(crate) fn forward(weights: &Weights, inputs: Tensor<2>, layers: &[LayerTensors]) -> Outputs {
    match weights.config.architecture {
        Architecture::ResNet => resnet::forward(inputs, layers),
        Architecture::Lookahead => {
            Outputs { logits: None, values: lookahead::leads(inputs, layers).tanh() }
        }
        Architecture::Patterns => patterns::forward(inputs, layers),
    }
}

fn dense(inputs: Tensor<2>, [weights, biases]: &LayerTensors) -> Tensor<2> {
    linear(inputs, weights.clone(), Some(biases.clone().squeeze_dim(0)))
}
