//! The calls that need a net. Nothing here can be stopped: a worker hears no message while it computes, so
//! the page ends the worker instead.

use flipside_analysis::Analyst;
use flipside_book::Book;
use flipside_evaluator::Evaluator;
use flipside_net::{Checkpoint, Net};
use flipside_pages as pages;
use flipside_player::Thinker;
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{from_json, to_json};

/// For each search. A phone has little, and a worker never gives memory back.
const MEMORY: usize = 150_000_000;
const NEVER: &(dyn Fn() -> bool + Sync) = &|| false;

/// Checks a file that someone has opened, and gives the bytes of a compact checkpoint.
#[wasm_bindgen]
pub fn adopt(bytes: &[u8], is_export: bool) -> Result<Vec<u8>, JsError> {
    let read = if is_export { Checkpoint::from_safetensors } else { Checkpoint::from_bytes };
    let Checkpoint { net, progress, .. } = read(bytes)?;
    Ok(Checkpoint::new(net.compact(), progress).to_bytes()?)
}

/// A net, with a search that is kept from call to call.
#[wasm_bindgen]
pub struct Searcher {
    net: Net,
    book: Option<Book>,
    analyst: Analyst<Box<dyn Evaluator + Send>>,
}

fn analyst(net: &Net) -> Analyst<Box<dyn Evaluator + Send>> {
    Analyst::with_thinker(Thinker::new(net.evaluator(), MEMORY))
}

#[wasm_bindgen]
impl Searcher {
    /// From a checkpoint's bytes, and those of the net's book if it has one.
    #[wasm_bindgen(constructor)]
    pub fn new(checkpoint: &[u8], book: Option<Vec<u8>>) -> Result<Self, JsError> {
        let net = Checkpoint::from_bytes(checkpoint)?.net;
        let book = book.as_deref().map(Book::from_bytes).transpose()?;
        Ok(Self { analyst: analyst(&net), net, book })
    }

    /// The bytes of a book after it has grown for a moment.
    pub fn grow(&self, book: &[u8]) -> Result<Vec<u8>, JsError> {
        let net = &self.net;
        Ok(pages::grow(net, book, 1, || Thinker::new(net.evaluator(), MEMORY), NEVER)?)
    }

    /// Forgets its searches, so that one for a hint does not make the opponent stronger.
    pub fn forget(&mut self) {
        self.analyst.forget();
    }

    /// Answers a call that needs a net, which a record should call `label`. A long one gives its
    /// reports to `on_report`.
    pub fn answer(
        &mut self,
        name: &str,
        request: &str,
        label: &str,
        seed: u32,
        on_report: &Function,
    ) -> Result<String, JsError> {
        let (Self { net, book, analyst }, seed) = (self, seed.into());
        match name {
            "move" => to_json(pages::play(
                analyst,
                book.as_ref(),
                &from_json(request)?,
                label,
                seed,
                NEVER,
            )?),
            "analyze" => to_json(pages::analyze(analyst, &from_json(request)?, NEVER)),
            "attempt" => to_json(pages::attempt(analyst, &from_json(request)?, NEVER)?),
            "defend" => to_json(pages::defend(analyst, &from_json(request)?, NEVER)?),
            "opening" => to_json(pages::opening(analyst, &from_json(request)?, seed, NEVER)),
            "review" => to_json(pages::review(analyst, &from_json(request)?, NEVER)?),
            "insight" => to_json(pages::insight(net, seed, NEVER)?),
            "deep" => {
                analyst.forget();
                pages::deep(analyst, &from_json(request)?, NEVER, |so_far| {
                    report(on_report, so_far)
                });
                to_json(())
            }
            "summary" => {
                analyst.check_counts_discs()?;
                pages::summary(
                    1,
                    || self::analyst(net),
                    from_json(request)?,
                    NEVER,
                    |so_far| report(on_report, so_far),
                );
                to_json(())
            }
            _ => Err(JsError::new("there is no such call")),
        }
    }
}

fn report(to: &Function, report: impl Serialize) {
    if let Ok(text) = to_json(report) {
        let _ = to.call1(&JsValue::NULL, &text.into());
    }
}
