//! Weights as they are written in a file.

use std::borrow::Cow;

use flipside_store::list_of_at_most;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::patterns::bytes::{embedding_from_byte, embedding_to_byte};
use crate::weights::{Layer, MAX_ARRAYS, Weights};
use crate::{Net, NetConfig};

/// Well above the largest net's.
const MAX_EMBEDDINGS: usize = 1 << 24;

#[derive(Serialize, Deserialize)]
struct Layers<'a>(
    #[serde(deserialize_with = "list_of_at_most::<MAX_ARRAYS, _, _>")] Cow<'a, [Layer]>,
);

/// A file names its variant by position. The first three are version 1, and are only read.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    Patterns {
        embedding_width: usize,
        embeddings: Cow<'a, [f32]>,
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
    /// Any net, from version 2 on.
    General {
        config: String,
        recorded_games: u64,
        embeddings: Embeddings<'a>,
        layers: Layers<'a>,
    },
}

#[derive(Serialize, Deserialize)]
enum Embeddings<'a> {
    Floats(Cow<'a, [f32]>),
    Bytes(#[serde(deserialize_with = "list_of_at_most::<MAX_EMBEDDINGS, _, _>")] Vec<u8>),
}

impl Serialize for Net {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Weights { config, embeddings, layers, recorded_games } = self.weights();
        let is_a_byte = |&number: &f32| {
            embedding_from_byte(embedding_to_byte(number)).to_bits() == number.to_bits()
        };
        let embeddings = if embeddings.iter().all(is_a_byte) {
            Embeddings::Bytes(embeddings.iter().copied().map(embedding_to_byte).collect())
        } else {
            Embeddings::Floats(embeddings.into())
        };
        let (config, recorded_games, layers) =
            (config.to_json(), *recorded_games, Layers(layers.into()));
        Stored::General { config, recorded_games, embeddings, layers }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let weights = match Stored::deserialize(deserializer)? {
            Stored::Patterns { embedding_width, embeddings, layers } => {
                pattern_net(embedding_width, embeddings.into_owned(), layers.0.into_owned())
            }
            Stored::CompactPatterns { embedding_width, embeddings, layers } => {
                let embeddings = embeddings.into_iter().map(embedding_from_byte).collect();
                pattern_net(embedding_width, embeddings, layers.0.into_owned())
            }
            Stored::Described { config, layers } => Weights {
                config: serde_json::from_str(&config).map_err(D::Error::custom)?,
                embeddings: Vec::new(),
                layers: layers.0.into_owned(),
                recorded_games: 0,
            },
            Stored::General { config, recorded_games, embeddings, layers } => Weights {
                recorded_games,
                config: serde_json::from_str(&config).map_err(D::Error::custom)?,
                embeddings: match embeddings {
                    Embeddings::Floats(floats) => floats.into_owned(),
                    Embeddings::Bytes(bytes) => {
                        bytes.into_iter().map(embedding_from_byte).collect()
                    }
                },
                layers: layers.0.into_owned(),
            },
        };
        Self::new(weights).map_err(D::Error::custom)
    }
}

fn pattern_net(embedding_width: usize, embeddings: Vec<f32>, layers: Vec<Layer>) -> Weights {
    let hidden = layers[..layers.len().saturating_sub(2)].iter().map(Layer::outputs).collect();
    let config = NetConfig { embedding_width, hidden, ..NetConfig::default() };
    Weights { config, embeddings, layers, recorded_games: 0 }
}
