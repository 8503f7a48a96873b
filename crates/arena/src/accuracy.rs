//! How often a player finds a best move where the truth is known.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_parallel::map_in_order;
use flipside_records::Problem;
use flipside_rules::{Game, Position};
use flipside_solver::Solver;

use crate::referee::exact_margin;
use crate::{Contestant, Player, PlayerError};

/// The solver supplies scores that a file leaves out, up to this many empty squares.
const DEEPEST_SOLVE: usize = 22;

/// One player's record on scored positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// Asks for a move in each position, with a player of `contestant` on each of `threads`, and
    /// tells `watch` the record after each. Setting `stop` returns the record so far.
    ///
    /// Scores that the file lacks are solved for, with at most 22 empty squares.
    ///
    /// # Errors
    /// If the player fails or plays an illegal move.
    pub fn of(
        contestant: &Contestant,
        problems: &[Problem],
        threads: usize,
        stop: &AtomicBool,
        mut watch: impl FnMut(&Self),
    ) -> Result<Self, PlayerError> {
        let worker = |_| {
            let (mut player, mut solver) = (contestant.player(), Solver::new());
            move |(seed, problem), stop: &AtomicBool| {
                player.new_game(seed);
                let one = Self::of_one(&mut *player, problem, &mut solver, stop);
                (!stop.load(Ordering::Relaxed)).then_some(one)
            }
        };
        let (mut record, mut outcome) = (Self::default(), Ok(()));
        map_in_order((0..).zip(problems), threads.min(problems.len()), stop, worker, |one| {
            outcome = one.map(|one| record.add(one));
            watch(&record);
            outcome.is_ok()
        });
        outcome.map(|()| record)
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

    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.best_moves += other.best_moves;
        self.discs_lost += other.discs_lost;
        self.unknown_losses += other.unknown_losses;
        self.skipped += other.skipped;
    }

    fn of_one(
        player: &mut dyn Player,
        problem: &Problem,
        solver: &mut Solver,
        stop: &AtomicBool,
    ) -> Result<Self, PlayerError> {
        let mut exact = |position: Position| {
            let solvable = position.empties() <= DEEPEST_SOLVE;
            solvable.then(|| exact_margin(solver, position, stop))?
        };
        let (mut game, position) = (Game::new(problem.board), problem.board.position());
        let has_choice = position.legal_moves().len() > 1;
        let Some(best) =
            has_choice.then(|| problem.best_score().or_else(|| exact(position))).flatten()
        else {
            return Ok(Self { skipped: 1, ..Self::default() });
        };
        let square = player.choose(&game, stop)?;
        game.play(square).map_err(PlayerError::illegal)?;
        let score = problem.score_of(square.into()).or_else(|| Some(-exact(game.position())?));
        let judged = Self { positions: 1, ..Self::default() };
        Ok(match score {
            Some(score) if score >= best => Self { best_moves: 1, ..judged },
            Some(score) => Self { discs_lost: best.abs_diff(score).into(), ..judged },
            None => Self { unknown_losses: 1, ..judged },
        })
    }
}
