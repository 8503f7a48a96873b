//! A net's layers as burn tensors on a device. The learner differentiates them, and the kernels
//! are tested against them.

use burn::Tensor;
use flipside_mcts::{Evaluation, Evaluator};
use flipside_rules::Position;

use crate::Net;
use crate::device::numbers;
use crate::model::LayerTensors;
use crate::weights::Layer;

pub(crate) fn upload(net: &Net) -> Vec<LayerTensors> {
    let upload = |layer: &Layer| {
        let matrix = |array: &Vec<f32>| net.device().matrix(array.clone(), layer.outputs());
        [&layer.weights, &layer.biases].map(matrix)
    };
    net.weights().layers.iter().map(upload).collect()
}

pub(crate) fn download(layers: &[LayerTensors]) -> Vec<Layer> {
    let download = |tensors: &LayerTensors| {
        let [weights, biases] = tensors.clone().map(numbers);
        Layer { weights, biases }
    };
    layers.iter().map(download).collect()
}

pub(crate) struct BurnEvaluator {
    net: Net,
    layers: Vec<LayerTensors>,
    /// The most positions in one pass through the layers.
    batch_limit: usize,
}

impl BurnEvaluator {
    pub(crate) fn new(net: &Net, batch_limit: usize) -> Self {
        Self { layers: upload(net), net: net.clone(), batch_limit }
    }

    fn forward(&self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (weights, model) = (self.net.weights(), self.net.weights().model());
        let inputs = model.encode(weights, positions);
        let columns = inputs.len() / positions.len();
        let inputs: Tensor<2> = self.net.device().matrix(inputs, columns);
        let outputs = model.forward(inputs, &self.layers);
        let (logits, values) = (numbers(outputs.logits), numbers(outputs.values));
        let outputs = logits.as_chunks().0.iter().zip(values);
        for (evaluation, (&logits, value)) in evaluations.iter_mut().zip(outputs) {
            *evaluation = Evaluation::new(logits, value);
        }
    }
}

impl Evaluator for BurnEvaluator {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let size = self.batch_limit;
        for (positions, evaluations) in positions.chunks(size).zip(evaluations.chunks_mut(size)) {
            self.forward(positions, evaluations);
        }
    }
}
