//! The pages' calls and the method, as WebAssembly. A Web Worker answers with these where the server
//! would, in the same JSON. `.ci/site` builds it, and `crates/web/assets/site` has the other side.

mod calls;
#[cfg(feature = "nets")]
mod run;
#[cfg(feature = "nets")]
mod search;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsError;

pub use self::calls::{answer, upload};
#[cfg(feature = "nets")]
pub use self::{
    run::{Helper, Run},
    search::{Searcher, adopt},
};

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, JsError> {
    Ok(serde_json::from_str(text)?)
}

fn to_json(value: impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(&value)?)
}
