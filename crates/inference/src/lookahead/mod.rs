//! The lookahead net: a tiny value net that judges the position after every plausible move.
//!
//! It adds up its patterns' vectors, as chess's NNUE does, so a position costs about a thousand
//! multiply-adds. Its [`policy`] says which moves are plausible, and [`ply`] makes priors of their values.

pub mod ply;
pub mod policy;
pub(crate) mod quantized;

use flipside_rules::Position;
use serde_json::json;

use self::ply::{LEAD_PER_DOUBT, LOGITS_PER_LEAD, OWN_SHARE};
use self::policy::{FEW_DISCS, LOGIT_SCALE, MAX_DOUBT};
use crate::kernel::with_lanes;
use crate::layout::{Encoded, LayerPlan, Layout, Table};
use crate::lookups::IN_WORDS;
use crate::patterns::{PatternNet, hidden_plan, validate_sizes};
use crate::stored::MAX_EMBEDDINGS;
use crate::{InvalidNet, Kernel, LookupConfig, NetConfig, prefetch, with_width};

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
        if last_size("move_logits").is_some() {
            (config.lookups, config.policy) = (LookupConfig::of_presets(), true);
        }
        crate::patterns::read_sizes(config, last_size)
    }

    fn keys(&self) -> &'static [&'static str] {
        &["embedding_width", "hidden", "shapes", "move_shapes", "counts", "policy"]
    }

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet> {
        validate_sizes(config, &[4, 8, 16, 32, 64])?;
        config.lookups.checked_shapes()?;
        let numbers = self.embedding_count(config) + self.move_logit_count(config);
        let allowed = || {
            format!(
                "smaller: these shapes then take {numbers} numbers, and the limit is {MAX_EMBEDDINGS}"
            )
        };
        (numbers <= MAX_EMBEDDINGS)
            .then_some(())
            .ok_or_else(|| InvalidNet::size("embedding_width", config.embedding_width, allowed()))
    }

    fn tables(&self, config: &NetConfig) -> Vec<Table> {
        config.lookups.compiled().shared().tables.clone()
    }

    fn move_logit_count(&self, config: &NetConfig) -> usize {
        if config.policy { config.lookups.compiled().shared_logits().count } else { 0 }
    }

    fn plan(&self, config: &NetConfig) -> Vec<LayerPlan> {
        let (mut layers, features) = hidden_plan(config.embedding_width, &config.hidden);
        layers.push(LayerPlan::dense("value", features, 1).with_gain(0.5));
        layers
    }

    fn encode(&self, config: &NetConfig, embeddings: &[f32], positions: &[Position]) -> Encoded {
        let lookups = config.lookups.compiled();
        let rows = with_lanes!(Kernel::fastest(), cpu => lookups.shared_rows_of(cpu, positions));
        let numbers = Kernel::fastest().widened(
    #[inline(always)]
    || with_width!(config.embedding_width, W => sums::<W>(embeddings, &rows, lookups.len())),
);
        Encoded { numbers, rows }
    }

    fn describe(&self, config: &NetConfig) -> serde_json::Value {
        let mut description = config.lookups.compiled().describe();
        description["inputs"] = json!(format!(
            "The sum of some rows of `embeddings`. The tensor `shared_rows` gives their numbers, at these \
            indices: {IN_WORDS}"
        ));
        description["policy"] = json!(
            "If there is a tensor `move_logits`: `shared_logits` has an index into it for each table of \
            placements, each of its rows and each of its squares. A move's own logit is logit_scale * the \
            sum of round(63 * entry) / 63 over the placements that it lies in, and its doubt is how far \
            that is below the highest. If the opponent has more than few_discs and the doubt is over \
            max_doubt, the move's lead is the best of the other moves' - lead_per_doubt * doubt"
        );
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
            ("logit_scale", LOGIT_SCALE),
            ("few_discs", FEW_DISCS as f32),
            ("max_doubt", MAX_DOUBT),
            ("lead_per_doubt", LEAD_PER_DOUBT),
        ];
        for (name, number) in numbers {
            description[name] = json!(number);
        }
        description
    }

    fn sharing(&self, config: &NetConfig) -> Vec<(&'static str, Vec<u32>)> {
        let lookups = config.lookups.compiled();
        let logits =
            config.policy.then(|| ("shared_logits", lookups.shared_logits().indices.clone()));
        std::iter::once(("shared_rows", lookups.shared().rows.clone())).chain(logits).collect()
    }
}

/// The sum of each position's `count` rows.
#[inline(always)]
fn sums<const WIDTH: usize>(embeddings: &[f32], rows: &[u32], count: usize) -> Vec<f32> {
    let table = embeddings.as_chunks::<WIDTH>().0;
    let mut numbers = vec![[0.0; WIDTH]; rows.len() / count];
    for (first, number) in (0..).step_by(count).zip(&mut numbers) {
        let mut sum = [0.0; WIDTH];
        for at in first..first + count {
            prefetch(table, rows[(at + count).min(rows.len() - 1)]);
            let row = &table[rows[at] as usize];
            for lane in 0..WIDTH {
                sum[lane] += row[lane];
            }
        }
        *number = sum;
    }
    numbers.into_flattened()
}
