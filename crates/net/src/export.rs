//! A net as safetensors, with all that another program needs to run it.

use std::collections::HashMap;

use flipside_evaluator::{Evaluator, ValueTarget};
use flipside_inference::import::{EXPORT_VERSION, VERSION_KEY, sharing_tensors};
use flipside_inference::positions::varied_positions;
use flipside_inference::weights::to_bytes;
use flipside_rules::{Position, SquareSet};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};

use crate::{Checkpoint, Device, Net};

const CONVENTIONS: &str = "Squares are numbered from 0 to 63: a1, b1, ..., h8. A dense layer gives \
    inputs @ weight + bias. A convolution's weight is [out, in, row, column], and it pads with zeros. \
    The policy is the softmax of the legal moves' logits. The value is the mover's, and stands for";
/// Of one game, every so many plies make an example.
const PLIES_BETWEEN_EXAMPLES: usize = 11;

/// The bytes of a safetensors file with the net's weights in 32-bit floats. Its metadata gives
/// the architecture, the input encoding, and the outputs for a few positions.
pub fn to_safetensors(checkpoint: &Checkpoint) -> Vec<u8> {
    let weights = checkpoint.net.weights();
    let tensors = weights.config.tensors().into_iter().zip(weights.arrays());
    let mut arrays: Vec<_> = tensors
        .filter(|(_, array)| !array.is_empty())
        .map(|((name, shape), array)| (name, Dtype::F32, shape, to_bytes(array)))
        .collect();
    for (name, bytes) in sharing_tensors(&weights.config) {
        arrays.push((name.to_owned(), Dtype::I32, vec![bytes.len() / 4], bytes));
    }
    let views = arrays.iter().map(|(name, kind, shape, bytes)| {
        (name, TensorView::new(*kind, shape.clone(), bytes).expect("the shape fits"))
    });
    safetensors::serialize(views, Some(metadata(checkpoint))).expect("the header is small")
}

fn metadata(Checkpoint { net, progress, .. }: &Checkpoint) -> HashMap<String, String> {
    let config = net.config();
    let (target, meaning) = match net.value_target() {
        ValueTarget::Margin => ("margin", "tanh(final margin / 20)"),
        ValueTarget::Outcome => ("outcome", "the mean outcome, of 1, 0 or -1"),
    };
    let entries = [
        (VERSION_KEY, EXPORT_VERSION.to_string()),
        ("architecture", config.to_json()),
        ("encoding", config.layout().describe(config).to_string()),
        ("conventions", format!("{CONVENTIONS} {meaning}.")),
        ("value_target", target.to_owned()),
        ("examples", examples(net).to_string()),
        ("generation", progress.generation.to_string()),
        ("games", progress.games.to_string()),
        ("positions", progress.positions.to_string()),
        ("seconds", progress.seconds.to_string()),
        ("recorded_games", net.recorded_games().to_string()),
        ("weights_hash", net.weights_hash()),
    ];
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn examples(net: &Net) -> Value {
    let mut evaluator = Device::default().burn_evaluator(net);
    let example = |position: Position| {
        let evaluation = evaluator.evaluate_one(position);
        let indices = |discs: SquareSet| discs.map(|square| square.index()).collect::<Vec<_>>();
        json!({
            "mover": indices(position.mover()),
            "opponent": indices(position.opponent()),
            "logits": evaluation.logits[..],
            "value": evaluation.value,
        })
    };
    varied_positions(1).step_by(PLIES_BETWEEN_EXAMPLES).map(example).collect()
}
