//! A net from safetensors, in the layout that it is exported in.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use flipside_evaluator::ValueTarget;
use flipside_store::Fault;
use safetensors::{Dtype, SafeTensors};

use crate::bytes::EMBEDDING_LIMIT;
use crate::weights::{Layer, Weights};
use crate::{Architecture, Checkpoint, Net, NetConfig, Progress};

pub const VERSION_KEY: &str = "flipside_export_version";
pub const EXPORT_VERSION: u32 = 2;

/// As for a checkpoint.
const MAX_BYTES: usize = 192 << 20;

/// The tensors of integers, which follow from the config.
pub fn sharing_tensors(config: &NetConfig) -> Vec<(&'static str, Vec<u8>)> {
    let bytes = |indices: Vec<u32>| indices.into_iter().flat_map(u32::to_le_bytes).collect();
    config.layout().sharing(config).into_iter().map(|(name, it)| (name, bytes(it))).collect()
}

impl Checkpoint {
    pub(crate) fn import(path: &Path) -> Result<Self, Fault> {
        let (file, mut bytes) = (File::open(path).map_err(Fault::Read)?, Vec::new());
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Fault::Read)?;
        if bytes.len() > MAX_BYTES {
            return Err(Fault::TooLarge(MAX_BYTES));
        }
        Self::from_safetensors(&bytes)
    }

    /// Reads what `flipside export` wrote, or another program in the same
    /// layout. Without metadata, the tensors' names and shapes give the architecture.
    ///
    /// # Errors
    /// If a tensor is missing or left over, has the wrong shape or type, or holds a number that is
    /// not finite. The error names it.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, Fault> {
        let unreadable = |error| Fault::Unfit(format!("it is no whole safetensors file ({error})"));
        let file = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let header = SafeTensors::read_metadata(bytes).map_err(unreadable)?.1;
        let metadata = Metadata(header.metadata().clone().unwrap_or_default());
        let version: u32 = metadata.number(VERSION_KEY)?;
        if version > EXPORT_VERSION {
            return Err(Fault::too_new(version, EXPORT_VERSION));
        }
        let config = match metadata.0.get("architecture") {
            Some(json) => serde_json::from_str(json)
                .map_err(|error| Fault::Unfit(format!("the metadata's architecture: {error}")))?,
            None => config_by_shapes(&file)?,
        };
        config.validate().map_err(|error| Fault::Unfit(error.to_string()))?;
        let weights = read_weights(&file, config, &metadata)?;
        let net = Net::new(weights).map_err(|error| Fault::Unfit(error.to_string()))?;
        check_range("embeddings", &net.weights().embeddings)?;
        check_range("move_logits", &net.weights().move_logits)?;
        Ok(Self::new(net, metadata.progress()?))
    }
}

/// The kernels keep them in bytes, and must not play another net than the file's.
fn check_range(name: &str, numbers: &[f32]) -> Result<(), Fault> {
    let Some(at) = numbers.iter().position(|number| number.abs() > EMBEDDING_LIMIT) else {
        return Ok(());
    };
    Err(Fault::Unfit(format!(
        "the tensor {name} holds {} at index {at}, but must stay within ±{EMBEDDING_LIMIT}; \
         clamp it after every step of training",
        numbers[at]
    )))
}

struct Metadata(HashMap<String, String>);

impl Metadata {
    /// A missing one is 0.
    fn number<T: FromStr + Default>(&self, key: &str) -> Result<T, Fault> {
        let number = self.0.get(key).map_or(Ok(T::default()), |text| text.parse());
        number.map_err(|_| Fault::Unfit(format!("the metadata's {key} is not a number")))
    }

    fn value_target(&self) -> Result<ValueTarget, Fault> {
        let named =
            self.0.get("value_target").map(|name| serde_json::from_value(name.as_str().into()));
        let unfit = |error| Fault::Unfit(format!("the metadata's value_target: {error}"));
        Ok(named.transpose().map_err(unfit)?.unwrap_or_default())
    }

    fn progress(&self) -> Result<Progress, Fault> {
        Ok(Progress {
            generation: self.number("generation")?,
            games: self.number("games")?,
            positions: self.number("positions")?,
            seconds: self.number("seconds")?,
        })
    }
}

fn config_by_shapes(file: &SafeTensors<'_>) -> Result<NetConfig, Fault> {
    let last_size = |name: &str| Some(file.tensor(name).ok()?.shape().last().copied().unwrap_or(0));
    let sizes_as = |architecture: Architecture| {
        let mut config = NetConfig { architecture, ..NetConfig::default() };
        architecture.layout().read_sizes(&mut config, &last_size).map(|()| config)
    };
    Architecture::ALL
        .into_iter()
        .find_map(sizes_as)
        .ok_or_else(|| missing("embeddings or stem.bias"))
}

fn read_weights(
    file: &SafeTensors<'_>,
    config: NetConfig,
    metadata: &Metadata,
) -> Result<Weights, Fault> {
    let planned = config.tensors();
    let arrays = planned.iter().map(|(name, shape)| floats(file, name, shape));
    let mut arrays = arrays.collect::<Result<Vec<_>, _>>()?.into_iter();
    let sharing = sharing_tensors(&config);
    let is_known = |name: &str| match sharing.iter().find(|(known, _)| *known == name) {
        Some((_, bytes)) => file.tensor(name).is_ok_and(|it| it.data() == bytes),
        None => planned.iter().any(|(known, shape)| known == name && !shape.contains(&0)),
    };
    if let Some(name) = file.names().into_iter().filter(|name| !is_known(name)).min() {
        return Err(Fault::Unfit(format!(
            "the tensor {name:?} does not belong to a net of {config}"
        )));
    }
    let [embeddings, move_logits] = [(); 2].map(|()| arrays.next().unwrap_or_default());
    let next_layer = || Some(Layer { weights: arrays.next()?, biases: arrays.next()? });
    let layers = std::iter::from_fn(next_layer).collect();
    let (recorded_games, value_target) =
        (metadata.number("recorded_games")?, metadata.value_target()?);
    Ok(Weights { config, embeddings, move_logits, layers, recorded_games, value_target })
}

fn floats(file: &SafeTensors<'_>, name: &str, shape: &[usize]) -> Result<Vec<f32>, Fault> {
    if shape.contains(&0) {
        return Ok(Vec::new());
    }
    let tensor = file.tensor(name).map_err(|_| missing(name))?;
    let refuse = |fault: String| Err(Fault::Unfit(format!("the tensor {name} {fault}")));
    if tensor.shape() != shape {
        let is_transposed = shape.len() == 2 && tensor.shape().iter().rev().eq(shape);
        let advice = match is_transposed && name.ends_with(".weight") {
            true => "; transpose all dense weights to [inputs, outputs], square ones too",
            false => "",
        };
        return refuse(format!(
            "has the shape {:?}, and should have {shape:?}{advice}",
            tensor.shape()
        ));
    }
    if tensor.dtype() != Dtype::F32 {
        return refuse(format!("holds {}; convert it to 32-bit floats", tensor.dtype()));
    }
    let numbers = tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes);
    let numbers: Vec<_> = numbers.collect();
    match numbers.iter().position(|number| !number.is_finite()) {
        Some(at) => refuse(format!("holds {} at index {at}", numbers[at])),
        None => Ok(numbers),
    }
}

fn missing(name: &str) -> Fault {
    Fault::Unfit(format!("the tensor {name} is missing"))
}
