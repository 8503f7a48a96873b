//! An exact endgame solver for Reversi.
//!
//! A [`Solver`] finds the final margin of a position when both sides play perfectly. Margins are in
//! discs for the side to move, and empty squares go to the winner.
//!
//! ```
//! use flipside_rules::Board;
//! use flipside_solver::Solver;
//!
//! let board: Board = "XXXOXXXX OXXXXXXX OOXXXXXX OOOXXXXX OOOXXOO- OOOOO--- OOOOOOO- OOOOOOO- X".parse()?;
//! let solution = Solver::new().solve(board.position());
//! assert_eq!((solution.best, solution.margin), (Some("h5".parse()?), 6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The work grows about 2.3 times with each empty square. Beyond 20 or so, use the methods that
//! report [`SolveProgress`] and can be cancelled. From about 16, [`Solver::guided`] is faster: a net
//! orders its moves, and threads can share the position.

mod cache;
mod children;
mod guide;
mod guided;
#[allow(unsafe_code)]
mod instructions;
mod knowledge;
mod last_squares;
mod lines;
mod ordering;
mod polling;
mod presearch;
mod root;
mod search;
mod shallow;
mod sharing;
mod solver;
mod stability;
mod table;

pub use guided::Guided;
pub use solver::{Cancelled, Solution, SolveProgress, Solver, cancel_when};
