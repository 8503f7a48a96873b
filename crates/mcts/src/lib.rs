//! Monte Carlo tree search for Reversi, guided by any [`Evaluator`].
//!
//! This is the search of self-play. `flipside-player` has the one for play, on a graph.
//!
//! The search knows nothing of nets. It asks for a leaf ([`Search::next_leaf`]) and is then told
//! what the leaf is worth ([`Search::apply`]), so a caller can evaluate the leaves of many games
//! together ([`LeafBatch`]). [`Search::think`] runs both steps for one game.
//!
//! Below the root, moves are chosen by PUCT. At the root, a [`RootPolicy`] chooses between plain
//! PUCT, PUCT with noise for classic self-play, and Gumbel search.
//!
//! ```
//! use flipside_mcts::{Evaluation, Evaluator, Limit, Search, SearchConfig, margin_to_value};
//! use flipside_rules::{Game, Position, Start};
//!
//! /// Likes to have discs, and has no opinion on moves.
//! struct Materialist;
//!
//! impl Evaluator for Materialist {
//!     fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
//!         for (position, evaluation) in positions.iter().zip(evaluations) {
//!             let lead = position.mover().len() as i32 - position.opponent().len() as i32;
//!             *evaluation = Evaluation::flat(margin_to_value(lead));
//!         }
//!     }
//! }
//!
//! // Light can wipe dark out.
//! let game = Game::from_transcript(Start::Standard.board(), "d3c3b3d2e1d6d7e3")?;
//! let mut search = Search::new(SearchConfig::default(), game.position());
//! search.think(&mut Materialist, Limit::Simulations(200))?;
//! assert_eq!(search.best_move(), Some("f4".parse()?));
//! assert_eq!(search.bounds().exact(), Some(64));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod config;
mod dirichlet;
mod gumbel;
mod halving;
mod puct;
mod report;
mod search;
mod tree;

pub use batch::LeafBatch;
pub use config::{DirichletConfig, GumbelConfig, RootPolicy, SearchConfig};
pub use flipside_evaluator::{
    Bounds, Evaluation, Evaluator, Limit, ValueTarget, margin_to_value, value_to_margin,
};
pub use report::{Decision, MoveReport};
pub use search::{NoClock, Search};
