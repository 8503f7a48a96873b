//! A net that burn runs, a whole batch at a time.

use flipside_evaluator::{Evaluation, Evaluator, ValueTarget};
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
        let ply = net.config().layout().looks_ahead().then(|| OnePlySearch::new(net.weights()));
        Box::new(BurnEvaluator { net: net.clone(), device: self.clone(), layers, ply })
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
    ply: Option<OnePlySearch>,
}

impl Evaluator for BurnEvaluator {
    fn value_target(&self) -> ValueTarget {
        self.net.value_target()
    }
    fn logits_per_disc(&self) -> Option<f32> {
        self.ply.is_some().then_some(LOGITS_PER_DISC)
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let (weights, device) = (self.net.weights(), &self.device);
        if positions.is_empty() {
            return;
        }
        let inputs = |positions: &[Position]| {
            let inputs = weights.encode(positions).numbers;
            let columns = inputs.len() / positions.len();
            device.matrix(inputs, columns)
        };
        if let Some(ply) = &mut self.ply {
            let leads = model::lookahead::leads(inputs(&ply.expand(positions)), &self.layers);
            return ply.back_up(&device.numbers(leads), evaluations);
        }
        let outputs = model::forward(weights, inputs(positions), &self.layers);
        let logits = device.numbers(outputs.logits.expect("the other nets have a policy head"));
        let outputs = logits.as_chunks().0.iter().zip(device.numbers(outputs.values));
        for (evaluation, (&logits, value)) in evaluations.iter_mut().zip(outputs) {
            *evaluation = Evaluation::new(logits, value);
        }
    }
}
