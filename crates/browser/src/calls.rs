//! The calls that need no net.

use flipside_pages::{self as pages, Recipe};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::{from_json, to_json};

/// Answers a call that needs no net. `known` is what only the page knows, such as its nets or runs.
#[wasm_bindgen]
pub fn answer(name: &str, request: &str, known: &str) -> Result<String, JsError> {
    match name {
        "setup" => to_json(pages::setup(from_json::<Value>(known)?)),
        "game" => to_json(pages::replay(&from_json(request)?)?),
        "graph" => to_json(pages::graph(from_json(request)?)?),
        "save" => to_json(pages::save(from_json(request)?)?),
        "dashboard" => to_json(pages::dashboard("", from_json(known)?, &from_json(request)?)?),
        "name" => to_json(
            from_json::<Recipe>(request)?
                .name(from_json::<Vec<String>>(known)?.iter().map(String::as_str)),
        ),
        _ => Err(JsError::new("there is no such call")),
    }
}

/// The games or positions of a file.
#[wasm_bindgen]
pub fn open(body: &[u8], request: &str) -> Result<String, JsError> {
    to_json(pages::open(body, &from_json(request)?)?)
}
