//! What an architecture supplies. Learning, storing, exporting and devices work from this alone.

use burn::Tensor;
use burn::tensor::module::{conv2d, linear};
use burn::tensor::ops::ConvOptions;
use flipside_rules::Position;

use crate::weights::Weights;
use crate::{InvalidNet, NetConfig};

pub(crate) trait Model {
    /// The fields of [`NetConfig`] that it reads.
    fn keys(&self) -> &'static [&'static str];

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet>;

    /// Its layers, in the order in which [`forward`](Self::forward) gets them.
    fn plan(&self, config: &NetConfig) -> Vec<LayerPlan>;

    /// The numbers that stand for each position, end to end.
    fn encode(&self, weights: &Weights, positions: &[Position]) -> Vec<f32>;

    /// `inputs` has a row for each position.
    fn forward(&self, inputs: Tensor<2>, layers: &[LayerTensors]) -> Outputs;

    /// What an exported file says of the inputs and the layers, so that others can run it.
    fn describe(&self) -> serde_json::Value;
}

pub(crate) struct Outputs {
    /// `[batch, 64]`
    pub(crate) logits: Tensor<2>,
    /// `[batch, 1]`
    pub(crate) values: Tensor<2>,
}

/// A layer's weights and its biases, each with a column for each output.
pub(crate) type LayerTensors = [Tensor<2>; 2];

/// A layer's shape, and how it starts.
pub(crate) struct LayerPlan {
    pub(crate) name: String,
    /// Of the weights.
    pub(crate) shape: Vec<usize>,
    pub(crate) outputs: usize,
    /// How often each weight is used for one position.
    pub(crate) uses: usize,
    /// At 1, random weights keep the variance of the inputs.
    pub(crate) initial_gain: f32,
}

impl LayerPlan {
    /// For [`dense`].
    pub(crate) fn dense(name: impl Into<String>, inputs: usize, outputs: usize) -> Self {
        let shape = vec![inputs, outputs];
        Self { name: name.into(), shape, outputs, uses: 1, initial_gain: 1.0 }
    }

    /// For [`convolve`], from `inputs` channels to `outputs`.
    pub(crate) fn convolution(
        name: impl Into<String>,
        inputs: usize,
        outputs: usize,
        side: usize,
    ) -> Self {
        let shape = vec![outputs, inputs, side, side];
        Self { name: name.into(), shape, outputs, uses: 64, initial_gain: 1.0 }
    }

    pub(crate) fn with_gain(self, initial_gain: f32) -> Self {
        Self { initial_gain, ..self }
    }

    pub(crate) fn weight_count(&self) -> usize {
        self.shape.iter().product()
    }
}

pub(crate) fn dense(inputs: Tensor<2>, [weights, biases]: &LayerTensors) -> Tensor<2> {
    linear(inputs, weights.clone(), Some(biases.clone().squeeze_dim(0)))
}

/// A square convolution, padded with zeros so that the board keeps its size.
pub(crate) fn convolve(
    inputs: Tensor<4>,
    [weights, biases]: &LayerTensors,
    side: usize,
) -> Tensor<4> {
    let kernels = weights.clone().reshape([biases.dims()[1], inputs.dims()[1], side, side]);
    let options = ConvOptions::new([1; 2], [side / 2; 2], [1; 2], 1);
    conv2d(inputs, kernels, Some(biases.clone().squeeze_dim(0)), options)
}
