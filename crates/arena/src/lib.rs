//! Reversi players, matches and ratings.
//!
//! A [`Player`] chooses moves, and a [`Contestant`] makes one for each thread. A [`Match`] plays two
//! contestants against each other, and its [`Tally`] gives their score and Elo with intervals.
//!
//! Besides your own players there are the [`Baseline`]s, any evaluator with [`SearchSettings`], and
//! the outside engines of `flipside-engine`. [`fit_ratings`] puts many players on one scale, and [`Accuracy`] judges one
//! on positions whose best moves are known.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use flipside_arena::{Baseline, Contestant, Match, Player, PlayerError, generate_openings};
//! use flipside_rules::{Game, Square, Start};
//!
//! /// Leaves the opponent as few moves as it can.
//! struct Strangler;
//!
//! impl Player for Strangler {
//!     fn choose(&mut self, game: &Game, _stop: &AtomicBool) -> Result<Square, PlayerError> {
//!         let position = game.position();
//!         let replies = |square: &Square| position.play(*square).legal_moves().len();
//!         position.legal_moves().min_by_key(replies).ok_or_else(|| PlayerError::new("has no move"))
//!     }
//! }
//!
//! let openings = generate_openings(Start::Standard, 200, 1);
//! let result = Match::new(&openings).play(
//!     &Contestant::new("strangler", || Strangler),
//!     &Baseline::Random.contestant(),
//!     &AtomicBool::new(false),
//!     |_game, _so_far| {},
//! );
//! assert_eq!(result.tally.games(), 400);
//! assert!(result.tally.score().unwrap().low > 0.5);
//! ```

mod accuracy;
mod baselines;
mod book_player;
mod matches;
mod openings;
mod player;
mod rating;
mod referee;
mod results_file;
mod scoreboard;
mod search_player;
mod seeds;
mod sprt;
mod tally;

pub use accuracy::{Accuracy, DEEPEST_SOLVE, JudgedMove, judge_moves, solve_unscored};
pub use baselines::{Baseline, ParsePlayerError, parse_effort};
pub use flipside_player::Clock;
pub use matches::Match;
pub use openings::{generate_openings, generate_openings_until};
pub use player::{Contestant, Player, PlayerError};
pub use rating::{Pairing, fit_ratings};
pub use referee::{Concession, Forfeit, PlayedGame, Referee};
pub use results_file::ResultsFile;
pub use scoreboard::{EarlyEnd, MatchResult};
pub use search_player::{MAX_SIMULATIONS, SearchSettings};
pub use seeds::elo_over_seeds;
pub use sprt::{Sprt, SprtResult};
pub use tally::{Estimate, Tally};
