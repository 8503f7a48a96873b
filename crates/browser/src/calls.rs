//! The calls that need no net.

use std::sync::LazyLock;

use flipside_pages::{self as pages, Recipe, StudyFiles};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::{from_json, to_json};

static STUDY_FILES: LazyLock<StudyFiles> = LazyLock::new(StudyFiles::default);

/// Answers a call that needs no net. `known` is what only the page knows, such as its nets or runs.
#[wasm_bindgen]
pub fn answer(name: &str, request: &str, known: &str) -> Result<String, JsError> {
    match name {
        "setup" => to_json(pages::setup(from_json::<Value>(known)?)),
        "game" => to_json(pages::replay(&from_json(request)?)?),
        "graph" => to_json(pages::graph(from_json(request)?)?),
        "save" => to_json(pages::save(from_json(request)?)?),
        "study" => to_json(pages::study(&STUDY_FILES, from_json(request)?)?),
        "dashboard" => to_json(pages::dashboard("", from_json(known)?, &from_json(request)?)?),
        "name" => to_json(
            from_json::<Recipe>(request)?
                .name(from_json::<Vec<String>>(known)?.iter().map(String::as_str)),
        ),
        _ => Err(JsError::new("there is no such call")),
    }
}

/// Answers a call that comes with a file, and needs no net.
#[wasm_bindgen]
pub fn upload(name: &str, request: &str, body: &[u8]) -> Result<String, JsError> {
    match name {
        "open" => to_json(pages::open(body, &from_json(request)?)?),
        "keep" => to_json(STUDY_FILES.keep(body, from_json(request)?)?),
        _ => Err(JsError::new("there is no such call")),
    }
}
