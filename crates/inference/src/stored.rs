//! Weights as they are written in a file.

use std::borrow::Cow;

use flipside_evaluator::ValueTarget;
use flipside_store::list_of_at_most;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::bytes::{embedding_from_byte, embedding_to_byte};
use crate::weights::{Layer, MAX_ARRAYS, Weights};
use crate::{Net, NetConfig};

/// With the move logits.
pub(crate) const MAX_EMBEDDINGS: usize = 1 << 24;

#[derive(Serialize, Deserialize)]
struct Layers<'a>(
    #[serde(deserialize_with = "list_of_at_most::<MAX_ARRAYS, _, _>")] Cow<'a, [Layer]>,
);

/// A file names its variant by position. The first three are version 1, and are only read.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    Patterns {
        embedding_width: usize,
        embeddings: Vec<f32>,
        layers: Layers<'a>,
    },
    /// For embeddings that lose nothing as bytes.
    CompactPatterns {
        embedding_width: usize,
        #[serde(deserialize_with = "list_of_at_most::<MAX_EMBEDDINGS, _, _>")]
        embeddings: Vec<u8>,
        layers: Layers<'a>,
    },
    /// An architecture without embeddings, with its [`NetConfig`] as JSON.
    Described {
        config: String,
        layers: Layers<'a>,
    },
    /// Any net, from version 2 on. From version 3 on, any move logits follow the embeddings.
    General(General<'a>),
    /// The same for a net that has learnt outcomes, from version 3 on.
    OfOutcomes(General<'a>),
}

#[derive(Serialize, Deserialize)]
struct General<'a> {
    config: String,
    recorded_games: u64,
    embeddings: Embeddings,
    layers: Layers<'a>,
}

#[derive(Serialize, Deserialize)]
enum Embeddings {
    Floats(Vec<f32>),
    Bytes(#[serde(deserialize_with = "list_of_at_most::<MAX_EMBEDDINGS, _, _>")] Vec<u8>),
}

impl Serialize for Net {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Weights { config, embeddings, move_logits, layers, recorded_games, value_target } =
            self.weights();
        let numbers = || embeddings.iter().chain(move_logits);
        let is_a_byte = |&number: &f32| {
            embedding_from_byte(embedding_to_byte(number)).to_bits() == number.to_bits()
        };
        let embeddings = if numbers().all(is_a_byte) {
            Embeddings::Bytes(numbers().copied().map(embedding_to_byte).collect())
        } else {
            Embeddings::Floats([&embeddings[..], move_logits].concat())
        };
        let (config, recorded_games, layers) =
            (config.to_json(), *recorded_games, Layers(layers.into()));
        let stored = match value_target {
            ValueTarget::Margin => Stored::General,
            ValueTarget::Outcome => Stored::OfOutcomes,
        };
        stored(General { config, recorded_games, embeddings, layers }).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let described = |config: &str| serde_json::from_str(config).map_err(D::Error::custom);
        let floats = |bytes: Vec<u8>| bytes.into_iter().map(embedding_from_byte).collect();
        let stored = Stored::deserialize(deserializer)?;
        let is_of_outcomes = matches!(stored, Stored::OfOutcomes(_));
        let (config, mut embeddings, layers, recorded_games): (NetConfig, Vec<f32>, _, _) =
            match stored {
                Stored::Patterns { embedding_width, embeddings, layers } => {
                    (pattern_net(embedding_width, &layers), embeddings, layers, 0)
                }
                Stored::CompactPatterns { embedding_width, embeddings, layers } => {
                    (pattern_net(embedding_width, &layers), floats(embeddings), layers, 0)
                }
                Stored::Described { config, layers } => {
                    (described(&config)?, Vec::new(), layers, 0)
                }
                Stored::General(general) | Stored::OfOutcomes(general) => {
                    let General { config, recorded_games, embeddings, layers } = general;
                    let embeddings = match embeddings {
                        Embeddings::Floats(numbers) => numbers,
                        Embeddings::Bytes(bytes) => floats(bytes),
                    };
                    (described(&config)?, embeddings, layers, recorded_games)
                }
            };
        config.validate().map_err(D::Error::custom)?;
        let move_logits =
            embeddings.split_off(config.layout().embedding_count(&config).min(embeddings.len()));
        let weights = Weights {
            config,
            embeddings,
            move_logits,
            layers: layers.0.into_owned(),
            recorded_games,
            value_target: if is_of_outcomes { ValueTarget::Outcome } else { ValueTarget::Margin },
        };
        Self::new(weights).map_err(D::Error::custom)
    }
}

fn pattern_net(embedding_width: usize, Layers(layers): &Layers<'_>) -> NetConfig {
    let hidden = layers[..layers.len().saturating_sub(2)].iter().map(Layer::outputs).collect();
    NetConfig { embedding_width, hidden, ..NetConfig::default() }
}
