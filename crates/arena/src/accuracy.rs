//! How often a player finds a best move where the truth is known.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_records::Problem;
use flipside_rules::{Game, Position};
use flipside_solver::Solver;

use crate::search_player::solve;
use crate::{Player, PlayerError};

/// The solver supplies scores that a file leaves out, up to this many empty squares.
const DEEPEST_SOLVE: usize = 22;

/// One player's record on scored positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The positions in which its move was judged.
    pub positions: u64,
    /// In how many of them no other move was better.
    pub best_moves: u64,
    /// By how many discs its moves fell short of the best, in all.
    pub discs_lost: u64,
    /// The judged positions in which its move is not among the file's and is too deep to solve.
    /// Such a move is not a best move, and its loss is unknown.
    pub unknown_losses: u64,
    /// The positions left out: those with no choice of moves, or with no scores and too deep to solve.
    pub skipped: u64,
}

impl Accuracy {
    /// Asks `player` for a move in each position, and tells `watch` the record after each. Setting
    /// `stop` returns the record so far.
    ///
    /// Scores that the file lacks are solved for, with at most 22 empty squares.
    ///
    /// # Errors
    /// If the player fails or plays an illegal move.
    pub fn measure(
        player: &mut dyn Player,
        problems: &[Problem],
        stop: &AtomicBool,
        mut watch: impl FnMut(&Self),
    ) -> Result<Self, PlayerError> {
        let (mut record, mut solver) = (Self::default(), Solver::new());
        for (seed, problem) in (0..).zip(problems) {
            player.new_game(seed);
            let mut exact = |position: Position| {
                let solvable = position.empties() <= DEEPEST_SOLVE;
                Some(solvable.then(|| solve(&mut solver, position, stop))??.margin)
            };
            let added = record.with(player, problem, &mut exact, stop);
            if stop.load(Ordering::Relaxed) {
                break;
            }
            record = added?;
            watch(&record);
        }
        Ok(record)
    }

    /// The share of best moves, from 0 to 1. It is `None` if no position was judged.
    pub fn best_share(&self) -> Option<f64> {
        (self.positions > 0).then(|| self.best_moves as f64 / self.positions as f64)
    }

    /// The discs lost a move, over the moves whose loss is known.
    pub fn mean_loss(&self) -> Option<f64> {
        let known = self.positions - self.unknown_losses;
        (known > 0).then(|| self.discs_lost as f64 / known as f64)
    }

    /// The record with one more position.
    fn with(
        mut self,
        player: &mut dyn Player,
        problem: &Problem,
        exact: &mut impl FnMut(Position) -> Option<i32>,
        stop: &AtomicBool,
    ) -> Result<Self, PlayerError> {
        let (mut game, position) = (Game::new(problem.board), problem.board.position());
        let has_choice = position.legal_moves().len() > 1;
        let Some(best) =
            has_choice.then(|| problem.best_score().or_else(|| exact(position))).flatten()
        else {
            self.skipped += 1;
            return Ok(self);
        };
        let square = player.choose(&game, stop)?;
        game.play(square).map_err(PlayerError::illegal)?;
        let score = problem.score_of(square.into()).or_else(|| Some(-exact(game.position())?));
        self.positions += 1;
        match score {
            Some(score) if score >= best => self.best_moves += 1,
            Some(score) => self.discs_lost += u64::from(best.abs_diff(score)),
            None => self.unknown_losses += 1,
        }
        Ok(self)
    }
}
