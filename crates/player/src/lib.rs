//! The one Reversi player behind every match, engine and analysis.
//!
//! A [`Thinker`] joins any [`Evaluator`](flipside_evaluator::Evaluator) with a graph search, the endgame
//! solver and a clock. It keeps its graph from one position to the next, evaluates leaves in
//! batches, and can share one position among threads.
//!
//! ```
//! use flipside_evaluator::{Evaluation, Evaluator, Limit};
//! use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
//! use flipside_rules::{Game, Position, Start};
//!
//! struct NoOpinion;
//!
//! impl Evaluator for NoOpinion {
//!     fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
//!         evaluations.fill(Evaluation::flat(0.0));
//!     }
//! }
//!
//! // Light can wipe dark out.
//! let game = Game::from_transcript(Start::Standard.board(), "d3c3b3d2e1d6d7e3")?;
//! let mut thinker = Thinker::new(NoOpinion, DEFAULT_MEMORY);
//! let finding = thinker.choose(game.position(), Effort::new(Limit::Simulations(200), 0), || false);
//! assert_eq!(finding.best, Some("f4".parse()?));
//! assert_eq!(finding.bounds.exact(), Some(64));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod effort;
mod graph;
mod team;
mod thinker;

pub use clock::Clock;
pub use effort::Effort;
pub use graph::MoveFinding;
pub use thinker::{DEFAULT_MEMORY, Finding, MIN_MEMORY, Survey, Thinker};
