//! An opening book that an evaluator teaches itself.
//!
//! A [`Book`] holds positions, each with a margin for every legal move. It [grows](Book::grow)
//! along the lines that good players would choose, and the margins of its deepest positions are
//! backed up to the start by negamax. Transpositions and mirror images are one position.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use flipside_book::{Book, Source};
//! use flipside_evaluator::{Evaluation, Evaluator, ValueTarget};
//! use flipside_player::{MIN_MEMORY, Thinker};
//! use flipside_rules::{Position, Start};
//!
//! struct NoOpinion;
//!
//! impl Evaluator for NoOpinion {
//!     fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
//!         evaluations.fill(Evaluation::flat(0.0));
//!     }
//! }
//!
//! let (start, value_target) = (Start::Standard, ValueTarget::Margin);
//! let mut book = Book::new(Source { net: "none".into(), value_target, simulations: 50, start });
//! let thinker = || Thinker::new(NoOpinion, MIN_MEMORY);
//! book.grow(thinker, 1, &AtomicBool::new(false), |book| book.len() < 20);
//! assert_eq!(book.len(), 20);
//! assert_eq!(book.moves(start.board().position()).len(), 4);
//! ```

mod book;
mod file;
mod growth;
mod repertoire;

pub use book::{Book, BookMove, Source};
pub use repertoire::Repertoire;
