//! What an architecture says of its weights and inputs. Storing and exporting work from this alone.

use flipside_rules::Position;

pub use crate::lookups::Table;
use crate::{InvalidNet, NetConfig};

pub trait Layout {
    /// The fields of [`NetConfig`] that it reads.
    fn keys(&self) -> &'static [&'static str];

    fn validate(&self, config: &NetConfig) -> Result<(), InvalidNet>;

    /// Its embedding tables, in the order of their rows.
    fn tables(&self, _: &NetConfig) -> Vec<Table> {
        Vec::new()
    }

    /// The numbers in those.
    fn embedding_count(&self, config: &NetConfig) -> usize {
        self.tables(config).last().map_or(0, |table| table.rows.end * config.embedding_width)
    }

    /// The weights of a policy that is looked up.
    fn move_logit_count(&self, _: &NetConfig) -> usize {
        0
    }

    /// For an exported file: named lists that say which lookups share their weights.
    fn sharing(&self, _: &NetConfig) -> Vec<(&'static str, Vec<u32>)> {
        Vec::new()
    }

    /// Its layers, in the order in which they are stored.
    fn plan(&self, config: &NetConfig) -> Vec<LayerPlan>;

    /// The first layer's inputs in floats.
    fn encode(&self, config: &NetConfig, embeddings: &[f32], positions: &[Position]) -> Encoded;

    /// Whether its evaluator runs on a SIMD [`Kernel`](crate::Kernel). One that does not is taken
    /// to be a hundred times slower, and to gain nothing from batches.
    fn has_kernel(&self) -> bool {
        false
    }

    /// Whether it has no policy head, and takes its priors from its values after each move.
    fn looks_ahead(&self) -> bool {
        false
    }

    /// About what a step of learning holds for each sample.
    fn bytes_a_sample(&self, config: &NetConfig) -> usize;

    /// Sets the sizes to those of an exported file without metadata, if its tensors are of this
    /// architecture. `last_size` gives that of a tensor's shape by its name.
    fn read_sizes(
        &self,
        config: &mut NetConfig,
        last_size: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<()>;

    /// What an exported file says of the inputs and the layers, so that others can run it.
    fn describe(&self, config: &NetConfig) -> serde_json::Value;
}

pub struct Encoded {
    /// A row for each position.
    pub numbers: Vec<f32>,
    /// The rows of the embeddings that each position looked up, end to end.
    pub rows: Vec<u32>,
}

/// A layer's shape, and how it starts.
pub struct LayerPlan {
    pub name: String,
    /// Of the weights.
    pub shape: Vec<usize>,
    pub outputs: usize,
    /// How often each weight is used for one position.
    pub(crate) uses: usize,
    /// At 1, random weights keep the variance of the inputs.
    pub(crate) initial_gain: f32,
}

impl LayerPlan {
    pub(crate) fn dense(name: impl Into<String>, inputs: usize, outputs: usize) -> Self {
        let shape = vec![inputs, outputs];
        Self { name: name.into(), shape, outputs, uses: 1, initial_gain: 1.0 }
    }

    /// From `inputs` channels to `outputs`.
    pub(crate) fn convolution(
        name: impl Into<String>,
        inputs: usize,
        outputs: usize,
        side: usize,
    ) -> Self {
        let shape = vec![outputs, inputs, side, side];
        Self { name: name.into(), shape, outputs, uses: 64, initial_gain: 1.0 }
    }

    pub(crate) fn with_gain(self, initial_gain: f32) -> Self {
        Self { initial_gain, ..self }
    }

    pub(crate) fn weight_count(&self) -> usize {
        self.shape.iter().product()
    }
}
