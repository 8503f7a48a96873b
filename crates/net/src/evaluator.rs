//! A net that burn runs, a whole batch at a time.

use burn::Tensor;
use flipside_inference::CpuNet;
use flipside_inference::lookahead::ply::{LOGITS_PER_DISC, OnePlySearch};
use flipside_mcts::{Evaluation, Evaluator};
use flipside_rules::Position;

use crate::model::{self, LayerTensors};
use crate::{Architecture, Device};

pub(crate) struct BurnEvaluator {
    net: CpuNet,
    device: Device,
    layers: Vec<LayerTensors>,
}

impl BurnEvaluator {
    pub(crate) fn new(net: CpuNet, device: Device) -> Self {
        Self { layers: model::upload(net.weights(), &device), net, device }
    }

    fn inputs(&self, positions: &[Position]) -> Tensor<2> {
        let inputs = self.net.weights().encode(positions).numbers;
        let columns = inputs.len() / positions.len();
        self.device.matrix(inputs, columns)
    }
}

impl Evaluator for BurnEvaluator {
    fn logits_per_disc(&self) -> Option<f32> {
        (self.net.config().architecture == Architecture::Lookahead).then_some(LOGITS_PER_DISC)
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (weights, device) = (self.net.weights(), &self.device);
        if positions.is_empty() {
            return;
        }
        if weights.config.architecture == Architecture::Lookahead {
            let mut ply = OnePlySearch::default();
            let leads = model::lookahead::leads(self.inputs(ply.expand(positions)), &self.layers);
            return ply.back_up(&device.numbers(leads), evaluations);
        }
        let outputs = model::forward(weights, self.inputs(positions), &self.layers);
        let logits = device.numbers(outputs.logits.expect("the other nets have a policy head"));
        let outputs = logits.as_chunks().0.iter().zip(device.numbers(outputs.values));
        for (evaluation, (&logits, value)) in evaluations.iter_mut().zip(outputs) {
            *evaluation = Evaluation::new(logits, value);
        }
    }
}
