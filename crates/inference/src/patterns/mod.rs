//! The pattern net: a learnt vector for each pattern on the board, and a few dense layers.

pub mod inputs;
pub(crate) mod quantized;

use flipside_rules::Position;
use serde_json::json;

use self::inputs::{Inputs, LOOKUPS, PATTERNS, input_count};
use crate::kernel::matrix::BLOCK;
use crate::lanes::Portable;
use crate::layout::{Encoded, LayerPlan, Layout, Table};
use crate::lookups::IN_WORDS;
use crate::{InvalidNet, NetConfig, with_width};

const MAX_LAYERS: usize = 8;
const MAX_UNITS: usize = 2048;

pub(crate) struct PatternNet;

/// The sizes that a pattern net and a lookahead net share.
pub(crate) fn read_sizes(
    config: &mut NetConfig,
    last_size: &dyn Fn(&str) -> Option<usize>,
) -> Option<()> {
    config.embedding_width = last_size("embeddings")?;
    let units = |layer| {
        ["bias", "weight"].iter().find_map(|part| last_size(&format!("hidden.{layer}.{part}")))
    };
    config.hidden = (0..).map_while(units).collect();
    Some(())
}

impl Layout for PatternNet {
    fn has_kernel(&self) -> bool {
        true
    }

    fn bytes_a_sample(&self, config: &NetConfig) -> usize {
        // Each unit's sum, its output and a gradient.
        12 * config.hidden.iter().sum::<usize>()
    }

    fn read_sizes(
        &self,
        config: &mut NetConfig,
        last_size: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<()> {
        last_size("policy.weight").or(last_size("policy.bias")).and(read_sizes(config, last_size))
    }
    fn keys(&self) -> &'static [&'static str] {
        &["embedding_width", "hidden"]
    }

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet> {
        validate_sizes(config, &[4, 8, 16, 32])
    }

    fn tables(&self, _: &NetConfig) -> Vec<Table> {
        PATTERNS.tables.clone()
    }

    fn plan(&self, config: &NetConfig) -> Vec<LayerPlan> {
        let (mut layers, inputs) = hidden_plan(input_count(config.embedding_width), &config.hidden);
        layers.push(LayerPlan::dense("policy", inputs, 64));
        layers.push(LayerPlan::dense("value", inputs, 1));
        layers
    }

    /// The lookup stays outside burn. A batch touches a few percent of the tables, and burn would
    /// make and apply a gradient for all of them.
    fn encode(&self, config: &NetConfig, embeddings: &[f32], positions: &[Position]) -> Encoded {
        let width = config.embedding_width;
        let batch: Vec<Inputs> = positions.iter().map(|&at| Inputs::of(Portable, at)).collect();
        let mut numbers = vec![0.0; batch.len() * input_count(width)];
        for (inputs, numbers) in batch.iter().zip(numbers.chunks_exact_mut(input_count(width))) {
            let (looked_up, planes) = numbers.split_at_mut(LOOKUPS * width);
            with_width!(width, W => inputs.look_up::<f32, W>(embeddings, looked_up));
            for (plane, squares) in planes.chunks_exact_mut(64).zip(inputs.planes) {
                squares.for_each(|square| plane[square.index()] = 1.0);
            }
        }
        Encoded { numbers, rows: batch.iter().flat_map(|inputs| inputs.rows).collect() }
    }

    fn describe(&self, _: &NetConfig) -> serde_json::Value {
        let mut description = PATTERNS.describe();
        description["inputs"] = json!(format!(
            "48 rows of `embeddings` side by side, then the mover's and the opponent's legal moves as \
            64 zeros and ones each. The rows are: {IN_WORDS}"
        ));
        description["forward"] = json!(
            "x = relu(hidden.0(inputs))^2; for each further layer, x = relu(hidden.N(x)); \
            logits = policy(x); value = tanh(value(x))"
        );
        description
    }
}

pub(crate) fn validate_sizes(config: &NetConfig, widths: &[usize]) -> Result<(), InvalidNet> {
    let fits = |units: &usize| units.is_multiple_of(BLOCK) && (1..=MAX_UNITS).contains(units);
    if !widths.contains(&config.embedding_width) {
        return Err(InvalidNet::size(
            "embedding_width",
            config.embedding_width,
            format!("one of {widths:?}"),
        ));
    }
    if !(1..=MAX_LAYERS).contains(&config.hidden.len()) || !config.hidden.iter().all(fits) {
        let allowed =
            format!("a list of 1 to {MAX_LAYERS} multiples of {BLOCK}, up to {MAX_UNITS}");
        return Err(InvalidNet::size("hidden", &config.hidden, allowed));
    }
    Ok(())
}

/// The hidden layers, and the last one's units.
pub(crate) fn hidden_plan(mut inputs: usize, hidden: &[usize]) -> (Vec<LayerPlan>, usize) {
    let layer = |(index, &units)| {
        LayerPlan::dense(format!("hidden.{index}"), std::mem::replace(&mut inputs, units), units)
    };
    (hidden.iter().enumerate().map(layer).collect(), inputs)
}
