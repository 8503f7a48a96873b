//! What a person asks of a Reversi evaluator: what is best here, where did this game go wrong, and
//! will you play me at my level?
//!
//! An [`Analyst`] puts them to a [`Thinker`](flipside_player::Thinker), the player of every match.
//! It [analyses](Analyst::analyze) positions, [reviews](Analyst::review) games and
//! [plays](Analyst::play_at) at a [`Level`]. Each of these takes a `stop` function, which it calls
//! often and which ends the work early. A [`Summary`] adds reviews up for each player.
//!
//! For study, an [`Exploration`] sets a book beside a [`Collection`] of games, [`recite`] checks a
//! line that is being rehearsed, and an [`Endgame`] is played out against the solver.
//!
//! ```
//! use flipside_analysis::{Analyst, Effort};
//! use flipside_evaluator::{Evaluation, Evaluator};
//! use flipside_rules::{Board, Position};
//!
//! struct NoOpinion;
//!
//! impl Evaluator for NoOpinion {
//!     fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
//!         evaluations.fill(Evaluation::flat(0.0));
//!     }
//! }
//!
//! let board: Board = "XXXOXXXX OXXXXXXX OOXXXXXX OOOXXXXX OOOXXOO- OOOOO--- OOOOOOO- OOOOOOO- X".parse()?;
//! let analysis = Analyst::new(NoOpinion).analyze(board.position(), Effort::ANALYSIS, || false);
//! assert_eq!(analysis.best, Some("h5".parse()?));
//! assert_eq!(analysis.score.to_string(), "+6");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod analyst;
mod collection;
mod deep;
mod endgame;
mod explorer;
mod level;
mod phase;
mod practice;
mod rehearsal;
mod review;
mod score;
mod summary;
mod text;

pub use analysis::{Analysis, MoveAnalysis};
pub use analyst::{Analyst, CountsNoDiscs};
pub use collection::{CollectedGame, Collection, is_same_name};
pub use endgame::{Endgame, Reckoning};
pub use explorer::{Exploration, ExploredMove, Sighting, Whose};
pub use flipside_player::Effort;
pub use level::{Level, LevelPlayer, ParseLevelError};
pub use phase::Phase;
pub use practice::Attempt;
pub use rehearsal::{Recital, book_line, recite};
pub use review::{Review, ReviewedMove, Verdict};
pub use score::Score;
pub use summary::{PlayerSummary, Summary, review_many};
