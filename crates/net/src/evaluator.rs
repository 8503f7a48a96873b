//! A net that burn runs, a whole batch at a time.

use burn::Tensor;
use flipside_evaluator::{Evaluation, Evaluator};
use flipside_inference::lookahead::ply::{LOGITS_PER_DISC, OnePlySearch};
use flipside_rules::Position;

use crate::model::{self, LayerTensors};
use crate::{Device, Kernel, Net};

impl Device {
    /// The fastest way to run `net` here. Each thread needs its own.
    pub fn evaluator(&self, net: &Net) -> Box<dyn Evaluator + Send> {
        if self.is_cpu() { net.evaluator() } else { self.burn_evaluator(net) }
    }

    /// `net` in 32-bit floats, run by burn a whole batch at a time: the reference for the kernels.
    pub fn burn_evaluator(&self, net: &Net) -> Box<dyn Evaluator + Send> {
        let layers = model::upload(net.weights(), self);
        Box::new(BurnEvaluator { net: net.clone(), device: self.clone(), layers })
    }

    /// The SIMD kernel that [`evaluator`](Self::evaluator) uses, if any.
    pub fn kernel(&self, net: &Net) -> Option<Kernel> {
        net.kernel().filter(|_| self.is_cpu())
    }

    /// How many of `threads` may share a search. It starts new ones for each move, and a GPU's
    /// runtime would keep memory for every one.
    pub fn search_threads(&self, threads: usize) -> usize {
        if self.is_cpu() { threads } else { 1 }
    }
}

struct BurnEvaluator {
    net: Net,
    device: Device,
    layers: Vec<LayerTensors>,
}

impl BurnEvaluator {
    fn inputs(&self, positions: &[Position]) -> Tensor<2> {
        let inputs = self.net.weights().encode(positions).numbers;
        let columns = inputs.len() / positions.len();
        self.device.matrix(inputs, columns)
    }
}

impl Evaluator for BurnEvaluator {
    fn logits_per_disc(&self) -> Option<f32> {
        self.net.config().layout().looks_ahead().then_some(LOGITS_PER_DISC)
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (weights, device) = (self.net.weights(), &self.device);
        if positions.is_empty() {
            return;
        }
        if weights.config.layout().looks_ahead() {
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
