//! The games and books that pages study. They are too large to send with each question, so the host
//! keeps the latest. A page that is told that one is missing sends it again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flipside_analysis::Collection;
use flipside_book::Book;
use flipside_records::Records;
use flipside_rules::Start;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::CallError;
use crate::records::{shorten, split_names};

/// The key of the built-in net's book.
const BUILTIN: &str = "builtin";
const MAX_KEPT_BYTES: usize = 256 << 20;
const MAX_KEPT_FILES: usize = 1000;
const MAX_KEY_BYTES: usize = 100;
/// Of one file, bad ones included.
const MAX_GAMES: usize = 500_000;
const BYTES_PER_BOOK_POSITION: usize = 100;

/// A file's key, and how to read it.
#[derive(Debug, Deserialize)]
pub struct KeepRequest {
    key: String,
    is_book: bool,
    /// As in an [`OpenRequest`](crate::OpenRequest).
    players: usize,
    events: usize,
}

#[derive(Clone, Debug)]
enum Contents {
    Games(Arc<Collection>),
    Book(Arc<Book>),
}

#[derive(Debug)]
struct Kept {
    key: String,
    bytes: usize,
    contents: Contents,
}

/// What a host keeps for its pages.
#[derive(Debug, Default)]
pub struct StudyFiles {
    builtin: Option<Arc<Book>>,
    /// The least recently used first.
    kept: Mutex<VecDeque<Kept>>,
}

/// What a question is about.
pub(crate) struct Material {
    pub(crate) book: Arc<Book>,
    pub(crate) collections: Vec<Arc<Collection>>,
}

impl StudyFiles {
    /// A host with the built-in book at hand never asks for it.
    pub fn new(builtin: Option<Book>) -> Self {
        Self { builtin: builtin.map(Arc::new), kept: Mutex::default() }
    }

    /// The book of the built-in net, if the host came with it.
    pub fn builtin(&self) -> Option<&Book> {
        self.builtin.as_deref()
    }

    /// Reads a file and keeps it. It gives the `count` of its games or positions, its `players` and
    /// any `warnings`.
    ///
    /// # Errors
    /// If it is no book, or holds no game.
    pub fn keep(&self, body: &[u8], request: KeepRequest) -> Result<Value, CallError> {
        if request.key.len() > MAX_KEY_BYTES {
            return Err(CallError::BadRequest(format!("a key has at most {MAX_KEY_BYTES} bytes")));
        }
        let (contents, bytes, answer) = if request.is_book {
            let book = Book::from_bytes(body)
                .map_err(|fault| CallError::BadRequest(format!("The file {fault}")))?;
            let answer = json!({ "count": book.len(), "players": [], "warnings": [] });
            let bytes = book.len() * BYTES_PER_BOOK_POSITION;
            (Contents::Book(Arc::new(book)), bytes, answer)
        } else {
            let (games, warnings) = collect(split_names(body, request.players, request.events)?)?;
            let answer = json!({ "count": games.games().len(), "players": games.players(), "warnings": warnings });
            let bytes = games.bytes();
            (Contents::Games(Arc::new(games)), bytes, answer)
        };
        let mut kept = self.kept();
        kept.retain(|one| one.key != request.key);
        kept.push_back(Kept { key: request.key, bytes, contents });
        while kept.len() > MAX_KEPT_FILES
            || kept.iter().map(|one| one.bytes).sum::<usize>() > MAX_KEPT_BYTES
        {
            kept.pop_front();
        }
        Ok(answer)
    }

    /// The files with these keys, or else the keys of those that are missing.
    pub(crate) fn find<'a>(
        &self,
        book: &'a str,
        games: &'a [String],
    ) -> Result<Material, Vec<&'a str>> {
        let (mut collections, mut missing) = (Vec::new(), Vec::new());
        for key in games {
            match self.touch(key) {
                Some(Contents::Games(collection)) => collections.push(collection),
                _ => missing.push(key.as_str()),
            }
        }
        let builtin = self.builtin.clone().filter(|_| book == BUILTIN).map(Contents::Book);
        match builtin.or_else(|| self.touch(book)) {
            Some(Contents::Book(book)) if missing.is_empty() => Ok(Material { book, collections }),
            Some(Contents::Book(_)) => Err(missing),
            _ => Err(missing.into_iter().chain([book]).collect()),
        }
    }

    fn touch(&self, key: &str) -> Option<Contents> {
        let mut kept = self.kept();
        let found =
            kept.iter().position(|one| one.key == key).and_then(|place| kept.remove(place))?;
        Some(kept.push_back_mut(found).contents.clone())
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn collect([players, events, bytes]: [&[u8]; 3]) -> Result<(Collection, Vec<String>), CallError> {
    let records = Records::from_bytes(bytes, Start::OF_BARE_MOVES);
    let records = records.map_err(|fault| CallError::BadRequest(format!("The record {fault}")))?;
    let mut records = records.with_wthor_names(players, events).ignoring_scores();
    let (mut collection, mut warnings) = (Collection::default(), Vec::new());
    for (number, record) in (1..=MAX_GAMES).zip(records.by_ref()) {
        match record {
            Ok(record) => collection.add(number, record),
            Err(bad) => warnings.push(format!("Skipped {bad}")),
        }
    }
    if records.next().is_some() {
        return Err(CallError::BadRequest(format!(
            "A file may hold at most {MAX_GAMES} games: split it."
        )));
    }
    warnings.extend(records.take_warnings().iter().map(ToString::to_string));
    if collection.games().is_empty() {
        return Err(CallError::bad_request(
            warnings.first().map_or("There is no game.", |first| first),
        ));
    }
    shorten(&mut warnings);
    Ok((collection, warnings))
}
