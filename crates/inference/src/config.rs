//! A net's architecture and sizes.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::layout::{LayerPlan, Layout};
use crate::{Architecture, LookupConfig};

/// A net's architecture and sizes. Each architecture reads its own sizes and ignores the rest.
// A checkpoint stores only the sizes that its net reads, so the rest take their defaults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NetConfig {
    /// The kind of net.
    pub architecture: Architecture,
    /// How many numbers each pattern looks up: 4, 8, 16 or 32, or in a lookahead net also 64.
    pub embedding_width: usize,
    /// The units of each hidden layer of a pattern or lookahead net: 1 to 8 multiples of 16, up to 2048.
    pub hidden: Vec<usize>,
    /// What a lookahead net looks up.
    #[serde(flatten)]
    pub lookups: LookupConfig,
    /// Whether a lookahead net learns a policy, and judges only the moves that it finds plausible.
    pub policy: bool,
    /// A ResNet's residual blocks, from 1 to 40.
    pub blocks: usize,
    /// The channels of a ResNet's convolutions, from 1 to 256.
    pub channels: usize,
}

impl Default for NetConfig {
    fn default() -> Self {
        Self {
            architecture: Architecture::default(),
            embedding_width: 8,
            hidden: vec![128],
            lookups: LookupConfig::default(),
            policy: false,
            blocks: 2,
            channels: 16,
        }
    }
}

impl NetConfig {
    /// What its architecture says of its weights and inputs.
    pub fn layout(&self) -> &'static dyn Layout {
        self.architecture.layout()
    }

    /// Checks the sizes that the architecture reads.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn validate(&self) -> Result<(), InvalidNet> {
        self.layout().validate(self)
    }

    /// The weights in the layers of a net with these valid sizes, known before it is made.
    pub fn layer_weights(&self) -> usize {
        self.layout().plan(self).iter().map(LayerPlan::weight_count).sum()
    }

    /// The arithmetic in one evaluation by such a net.
    pub fn multiply_adds(&self) -> usize {
        self.layout().plan(self).iter().map(|layer| layer.weight_count() * layer.uses).sum()
    }

    /// The name and shape of each of such a net's arrays, in their order.
    pub fn tensors(&self) -> Vec<(String, Vec<usize>)> {
        let rows = self.layout().tables(self).last().map_or(0, |table| table.rows.end);
        let mut tensors = vec![
            ("embeddings".to_owned(), vec![rows, self.embedding_width]),
            ("move_logits".to_owned(), vec![self.layout().move_logit_count(self)]),
        ];
        for plan in self.layout().plan(self) {
            tensors.push((format!("{}.weight", plan.name), plan.shape));
            tensors.push((format!("{}.bias", plan.name), vec![plan.outputs]));
        }
        tensors
    }

    /// The architecture and the sizes that it reads, as a JSON object.
    pub fn to_json(&self) -> String {
        Value::Object(self.used_keys().collect()).to_string()
    }

    fn used_keys(&self) -> impl Iterator<Item = (String, Value)> {
        let mut all = serde_json::to_value(self).expect("sizes are plain data");
        let keys = std::iter::once(&"architecture").chain(self.layout().keys());
        keys.map(move |&key| (key.to_owned(), all[key].take()))
    }
}

impl fmt::Display for NetConfig {
    /// The same for people, with only the number of shapes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setting = |(key, value): (String, Value)| match value.as_array() {
            Some(shapes) if key.ends_with("shapes") => format!("{} {key}", shapes.len()),
            _ => format!("{key} = {value}"),
        };
        f.write_str(&self.used_keys().map(setting).collect::<Vec<_>>().join(", "))
    }
}

/// Why sizes or stored weights make no net.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidNet {
    /// A size is out of range.
    #[error("{key} is {value}, but must be {allowed}")]
    Size {
        /// Its name in [`NetConfig`].
        key: &'static str,
        /// What it is.
        value: String,
        /// What it may be.
        allowed: String,
    },
    /// A shape is of no use.
    #[error("{key} has {shape:?}, which {fault}")]
    Shape {
        /// The list that it is in.
        key: &'static str,
        /// As it was written.
        shape: String,
        /// What is wrong with it.
        fault: String,
    },
    /// The weights do not have the shapes that the sizes call for.
    #[error("the weights do not match the net's sizes")]
    Shapes,
    /// A weight is infinite or not a number.
    #[error("a weight is not a finite number")]
    NotFinite,
}

impl InvalidNet {
    pub(crate) fn size(key: &'static str, value: impl fmt::Debug, allowed: String) -> Self {
        Self::Size { key, value: format!("{value:?}"), allowed }
    }
}
