//! The rules of Reversi on bitboards.
//!
//! Three types describe a game at three levels:
//!
//! - a [`Position`] is the discs of the mover and of the opponent, which is all that a search needs;
//! - a [`Board`] adds which [`Color`] is to move;
//! - a [`Game`] adds the history, checks every move, and reads and writes transcripts.
//!
//! ```
//! use flipside_rules::{Color, Game, Start};
//!
//! //   c d e f
//! // 3 . o . -
//! // 4 - o o -
//! // 5 . o * -
//! let game = Game::from_transcript(Start::Standard.board(), "d3")?;
//! assert_eq!(game.board().to_move(), Color::Dark);
//! assert_eq!(game.position().legal_moves().to_string(), "c3 e3 c5");
//! # Ok::<(), flipside_rules::TranscriptError>(())
//! ```

mod board;
mod game;
mod movegen;
mod perft;
mod position;
mod square;
mod square_set;
mod start;
mod symmetry;
mod transcript;

pub use board::{Board, Color, ParseBoardError};
pub use game::{Game, IllegalMove};
// For the solver, which has move generators of its own. They may change in any release.
#[doc(hidden)]
pub use movegen::{INNER_COLUMNS, RAYS, Rays};
pub use perft::perft;
pub use position::Position;
pub use square::{Move, ParseMoveError, Square};
pub use square_set::SquareSet;
pub use start::{ParseStartError, Start};
pub use symmetry::Symmetry;
pub use transcript::TranscriptError;
