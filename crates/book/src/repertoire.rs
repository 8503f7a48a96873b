//! A book as a player uses it.

use std::sync::Arc;

use flipside_rules::Position;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Book, BookMove};

/// A shared book, with the chance that varies one player's lines.
#[derive(Clone, Debug)]
pub struct Repertoire {
    book: Arc<Book>,
    rng: Xoshiro256PlusPlus,
}

impl Repertoire {
    /// All of its chance comes from `seed`.
    pub fn new(book: Arc<Book>, seed: u64) -> Self {
        Self { book, rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// Its book.
    pub fn book(&self) -> &Arc<Book> {
        &self.book
    }

    /// As [`Book::choose`].
    pub fn choose(&mut self, position: Position) -> Option<BookMove> {
        self.book.choose(position, self.rng.random())
    }
}
