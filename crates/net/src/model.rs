//! The net in burn. The learner differentiates it, and the kernels are tested against it.

use burn::tensor::activation::relu;
use burn::tensor::module::linear;
use burn::tensor::{Device, Tensor, TensorData};
use flipside_mcts::{Evaluation, Evaluator};
use flipside_rules::Position;

use crate::Net;
use crate::inputs::{Inputs, LOOKUPS, input_count};
use crate::weights::Dense;

/// The dense layers, as a matrix of weights and a row of biases each.
pub(crate) struct Body {
    pub(crate) parameters: Vec<Tensor<2>>,
}

pub(crate) struct Outputs {
    /// `[batch, 64]`
    pub(crate) logits: Tensor<2>,
    /// `[batch, 1]`
    pub(crate) values: Tensor<2>,
}

impl Body {
    pub(crate) fn new(layers: &[Dense]) -> Self {
        let parameters = layers.iter().flat_map(|layer| {
            [&layer.weights, &layer.biases].map(|array| matrix(array.clone(), layer.outputs()))
        });
        Self { parameters: parameters.collect() }
    }

    pub(crate) fn layers(&self) -> Vec<Dense> {
        let layer = |[weights, biases]: &[Tensor<2>; 2]| Dense {
            weights: numbers(weights.clone()),
            biases: numbers(biases.clone()),
        };
        self.parameters.as_chunks().0.iter().map(layer).collect()
    }

    pub(crate) fn forward(&self, inputs: Tensor<2>) -> Outputs {
        let dense = |inputs, [weights, biases]: &[Tensor<2>; 2]| {
            linear(inputs, weights.clone(), Some(biases.clone().squeeze_dim(0)))
        };
        let [first, further @ .., policy, value] = self.parameters.as_chunks().0 else {
            unreachable!("valid weights end in two heads");
        };
        // The square gives products of inputs, such as a corner's worth times the game's phase.
        let squared = relu(dense(inputs, first)).square();
        let features = further.iter().fold(squared, |inputs, layer| relu(dense(inputs, layer)));
        Outputs { logits: dense(features.clone(), policy), values: dense(features, value).tanh() }
    }
}

/// The first layer's inputs, one row a position.
///
/// The lookup stays outside burn. A batch touches a few percent of the tables, and burn would make
/// and apply a gradient for all of them.
pub(crate) fn gather(embeddings: &[f32], width: usize, batch: &[Inputs]) -> Tensor<2> {
    let mut numbers = vec![0.0; batch.len() * input_count(width)];
    for (inputs, numbers) in batch.iter().zip(numbers.chunks_exact_mut(input_count(width))) {
        let (looked_up, planes) = numbers.split_at_mut(LOOKUPS * width);
        with_width!(width, W => inputs.look_up::<f32, W>(embeddings, looked_up));
        for (plane, squares) in planes.chunks_exact_mut(64).zip(inputs.planes) {
            squares.for_each(|square| plane[square.index()] = 1.0);
        }
    }
    matrix(numbers, input_count(width))
}

pub(crate) fn matrix(numbers: Vec<f32>, columns: usize) -> Tensor<2> {
    let shape = [numbers.len() / columns, columns];
    Tensor::from_data(TensorData::new(numbers, shape), &Device::flex())
}

pub(crate) fn numbers<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("every tensor holds 32-bit floats")
}

pub(crate) struct BurnEvaluator {
    net: Net,
    body: Body,
}

impl BurnEvaluator {
    pub(crate) fn new(net: Net) -> Self {
        Self { body: Body::new(&net.weights().layers), net }
    }
}

impl Evaluator for BurnEvaluator {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        if positions.is_empty() {
            return;
        }
        let weights = self.net.weights();
        let batch: Vec<Inputs> = positions.iter().copied().map(Inputs::of).collect();
        let outputs =
            self.body.forward(gather(&weights.embeddings, weights.embedding_width, &batch));
        let (logits, values) = (numbers(outputs.logits), numbers(outputs.values));
        let outputs = logits.as_chunks().0.iter().zip(values);
        for (evaluation, (&logits, value)) in evaluations.iter_mut().zip(outputs) {
            *evaluation = Evaluation { logits, value };
        }
    }
}
