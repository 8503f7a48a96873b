//! The lookahead net: a tiny value net that judges the position after every legal move.
//!
//! It adds up its patterns' vectors, as chess's NNUE does, so a position costs about a thousand
//! multiply-adds. That is cheap enough to do without a policy head: see [`ply`].

mod mirrors;
pub mod ply;

use flipside_rules::Position;
use serde_json::json;

pub(crate) use self::mirrors::MIRRORS;
use self::ply::{LOGITS_PER_LEAD, OWN_SHARE};
use crate::layout::{Encoded, LayerPlan, Layout};
use crate::patterns::inputs::{Inputs, LOOKUPS, Table};
use crate::patterns::{
    LOOKUPS_IN_WORDS, PatternNet, describe_lookups, hidden_plan, validate_sizes,
};
use crate::{InvalidNet, Kernel, NetConfig, prefetch, with_width};

/// The first units are relu(`OFFSET` + `SCALE` · the rows' sum)². Rows start at zero, where without
/// the offset they would get no gradient.
pub const OFFSET: f32 = 0.5;
/// Small enough for the rows to use their whole range, and so lose little as bytes.
pub const SCALE: f32 = 0.25;

pub(crate) struct LookaheadNet;

impl Layout for LookaheadNet {
    fn has_kernel(&self) -> bool {
        true
    }

    fn looks_ahead(&self) -> bool {
        true
    }

    fn bytes_a_sample(&self, config: &NetConfig) -> usize {
        PatternNet.bytes_a_sample(config)
    }

    fn read_sizes(
        &self,
        config: &mut NetConfig,
        last_size: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<()> {
        crate::patterns::read_sizes(config, last_size)
    }
    fn keys(&self) -> &'static [&'static str] {
        PatternNet.keys()
    }

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet> {
        validate_sizes(config, &[4, 8, 16, 32, 64])
    }

    fn tables(&self) -> Vec<Table> {
        MIRRORS.tables.clone()
    }

    fn plan(&self, config: &NetConfig) -> Vec<LayerPlan> {
        let (mut layers, features) = hidden_plan(config.embedding_width, &config.hidden);
        layers.push(LayerPlan::dense("value", features, 1).with_gain(0.5));
        layers
    }

    fn encode(&self, config: &NetConfig, embeddings: &[f32], positions: &[Position]) -> Encoded {
        Kernel::fastest().widened(
            #[inline(always)]
            || with_width!(config.embedding_width, W => sums::<W>(embeddings, positions)),
        )
    }

    fn describe(&self, _: &NetConfig) -> serde_json::Value {
        let mut description = describe_lookups();
        description["inputs"] = json!(format!(
            "The sum of 48 rows of `embeddings`. The tensor `shared_rows` gives their numbers, at these \
            indices: {LOOKUPS_IN_WORDS}"
        ));
        description["forward"] = json!(
            "x = relu(offset + scale * inputs)^2; for each layer, x = relu(hidden.N(x)); lead = value(x). \
            A move's lead is minus that of the position after it; if the opponent must pass, that of the \
            position after the pass; and if the game is over, the mover's margin / 20. A legal move's \
            logit is logits_per_lead * its lead, and any other is 0. value = tanh(own_share * the \
            position's lead + (1 - own_share) * the best move's)"
        );
        let numbers = [
            ("offset", OFFSET),
            ("scale", SCALE),
            ("logits_per_lead", LOGITS_PER_LEAD),
            ("own_share", OWN_SHARE),
        ];
        for (name, number) in numbers {
            description[name] = json!(number);
        }
        description
    }

    fn shared_rows(&self) -> &'static [u32] {
        &MIRRORS.shared_rows
    }
}

/// The sum of each position's rows.
#[inline(always)]
fn sums<const WIDTH: usize>(embeddings: &[f32], positions: &[Position]) -> Encoded {
    let (table, shared_rows) = (embeddings.as_chunks::<WIDTH>().0, &MIRRORS.shared_rows[..]);
    let mut rows = Vec::with_capacity(positions.len() * LOOKUPS);
    for &position in positions {
        rows.extend(Inputs::of(position).rows);
    }
    for row in &mut rows {
        *row = shared_rows[*row as usize];
    }
    let mut numbers = vec![[0.0; WIDTH]; positions.len()];
    for (first, number) in (0..).step_by(LOOKUPS).zip(&mut numbers) {
        let mut sum = [0.0; WIDTH];
        for at in first..first + LOOKUPS {
            prefetch(table, rows[(at + LOOKUPS).min(rows.len() - 1)]);
            let row = &table[rows[at] as usize];
            for lane in 0..WIDTH {
                sum[lane] += row[lane];
            }
        }
        *number = sum;
    }
    Encoded { numbers: numbers.into_flattened(), rows }
}
