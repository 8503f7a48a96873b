//! AlphaZero's residual convolutional net.
//!
//! It has no batch normalisation. Each block starts as the identity instead, which keeps a deep
//! net trainable, and makes a position's evaluation the same in learning and in play.

mod forward;

use flipside_rules::{Position, SquareSet};
use serde_json::json;

pub(crate) use self::forward::ResNetEvaluator;
use crate::layout::{Encoded, LayerPlan, Layout};
use crate::{InvalidNet, NetConfig};

const MAX_BLOCKS: usize = 40;
const MAX_CHANNELS: usize = 256;
const PLANES: usize = 4;
const VALUE_CHANNELS: usize = 4;
const VALUE_UNITS: usize = 64;

pub(crate) struct ResNet;

impl Layout for ResNet {
    fn bytes_a_sample(&self, config: &NetConfig) -> usize {
        // Fitted to measured peaks.
        config.channels * (1800 + 1100 * config.blocks)
    }

    fn read_sizes(
        &self,
        config: &mut NetConfig,
        last_size: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<()> {
        config.channels = last_size("stem.bias")?;
        config.blocks =
            (0..).map_while(|block| last_size(&format!("block.{block}.first.weight"))).count();
        Some(())
    }
    fn keys(&self) -> &'static [&'static str] {
        &["blocks", "channels"]
    }

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet> {
        for (key, value, most) in
            [("blocks", config.blocks, MAX_BLOCKS), ("channels", config.channels, MAX_CHANNELS)]
        {
            if !(1..=most).contains(&value) {
                return Err(InvalidNet::size(key, value, format!("from 1 to {most}")));
            }
        }
        Ok(())
    }

    fn plan(&self, &NetConfig { blocks, channels, .. }: &NetConfig) -> Vec<LayerPlan> {
        let mut layers = vec![LayerPlan::convolution("stem", PLANES, channels, 3)];
        for block in 0..blocks {
            for (half, gain) in [("first", (2.0 / blocks as f32).sqrt()), ("second", 0.0)] {
                let name = format!("block.{block}.{half}");
                layers.push(LayerPlan::convolution(name, channels, channels, 3).with_gain(gain));
            }
        }
        layers.extend([
            LayerPlan::convolution("policy", channels, 1, 1),
            LayerPlan::convolution("value.planes", channels, VALUE_CHANNELS, 1),
            LayerPlan::dense("value.hidden", VALUE_CHANNELS * 64, VALUE_UNITS),
            LayerPlan::dense("value.output", VALUE_UNITS, 1),
        ]);
        layers
    }

    fn encode(&self, _: &NetConfig, _: &[f32], positions: &[Position]) -> Encoded {
        let planes: Vec<_> = positions.iter().copied().flat_map(planes).collect();
        Encoded { numbers: planes.into_flattened(), rows: Vec::new() }
    }

    fn describe(&self, _: &NetConfig) -> serde_json::Value {
        json!({
            "inputs": "[4, 8, 8] zeros and ones, by plane, row (1 to 8) and column (a to h): \
                the mover's discs, the opponent's discs, the mover's legal moves, all ones",
            "forward": "x = relu(stem(inputs)); for each block, x = relu(x + second(relu(first(x)))); \
                logits = flatten(policy(x)); \
                value = tanh(value.output(relu(value.hidden(flatten(relu(value.planes(x)))))))",
        })
    }
}

/// The plane of ones tells an empty square from the padding beyond the edge.
fn planes(position: Position) -> [[f32; 64]; PLANES] {
    [position.mover(), position.opponent(), position.legal_moves(), SquareSet::ALL]
        .map(|plane| std::array::from_fn(|index| (plane.0 >> index & 1) as f32))
}
