//! How often a player finds a best move where the truth is known.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_evaluator::Evaluator;
use flipside_parallel::map_in_order;
use flipside_records::Problem;
use flipside_rules::{Game, Position};
use flipside_solver::{Solver, cancel_when};

use crate::referee::exact_margin;
use crate::tally::Z_95;
use crate::{Contestant, Estimate, Player, PlayerError, Tally};

/// The solver supplies scores that a file leaves out, up to this many empty squares.
pub const DEEPEST_SOLVE: usize = 22;

/// A player's move in one position, against the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JudgedMove {
    /// The position's empty squares.
    pub empties: usize,
    /// By how many discs it fell short. Where the move is not among the file's and is too deep to
    /// solve, that is unknown, and it is no best move.
    pub loss: Option<u32>,
    /// The [`Problem::line`], which the positions of one game share.
    line: usize,
}

/// Gives each position that has no scores, and is not too deep, one of its best moves as its only
/// score. Each of `threads` gets an evaluator from `guide` to order the solver's moves.
pub fn solve_unscored<E: Evaluator>(
    problems: &mut [Problem],
    guide: impl Fn() -> E + Sync,
    threads: usize,
    stop: &AtomicBool,
    mut on_position: impl FnMut(),
) {
    let worker = |_| {
        let (mut solver, mut guide) = (Solver::new(), guide());
        move |problem: &mut Problem, stop: &AtomicBool| {
            let position = problem.board.position();
            if problem.scores.is_empty() && position.empties() <= DEEPEST_SOLVE {
                let watch = cancel_when(|| stop.load(Ordering::Relaxed));
                let solved =
                    solver.guided(&mut guide, Vec::new()).solve(position, None, watch).ok()?;
                problem.scores.extend(solved.best.map(|best| (best, solved.margin)));
            }
            Some(())
        }
    };
    map_in_order(problems.iter_mut(), threads, stop, worker, |()| {
        on_position();
        true
    });
}

/// Asks for a move in each position, with a player of `contestant` on each of `threads`. A position
/// with no choice of moves or no scores gives `None`. Setting `stop` returns those so far.
///
/// A move that has no score is solved for, with at most 22 empty squares.
///
/// # Errors
/// If the player fails or plays an illegal move.
pub fn judge_moves(
    contestant: &Contestant,
    problems: &[Problem],
    threads: usize,
    stop: &AtomicBool,
    mut on_position: impl FnMut(),
) -> Result<Vec<Option<JudgedMove>>, PlayerError> {
    let worker = |_| {
        let (mut player, mut solver) = (contestant.player(), Solver::new());
        move |(seed, problem), stop: &AtomicBool| {
            player.new_game(seed);
            let one = judge(&mut *player, problem, &mut solver, stop);
            (!stop.load(Ordering::Relaxed)).then_some(one)
        }
    };
    let mut judged = Vec::new();
    map_in_order((0..).zip(problems), threads.min(problems.len()), stop, worker, |one| {
        on_position();
        judged.push_mut(one).is_ok()
    });
    judged.into_iter().collect()
}

fn judge(
    player: &mut dyn Player,
    problem: &Problem,
    solver: &mut Solver,
    stop: &AtomicBool,
) -> Result<Option<JudgedMove>, PlayerError> {
    let mut exact = |position: Position| {
        let solvable = position.empties() <= DEEPEST_SOLVE;
        solvable.then(|| exact_margin(solver, position, stop))?
    };
    let (mut game, position) = (Game::new(problem.board), problem.board.position());
    let has_choice = position.legal_moves().len() > 1;
    let Some(best) = problem.best_score().filter(|_| has_choice) else { return Ok(None) };
    let square = player.choose(&game, stop)?;
    game.play(square).map_err(PlayerError::illegal)?;
    let score = problem.score_of(square.into()).or_else(|| Some(-exact(game.position())?));
    let loss = score.map(|score| best.abs_diff(score.min(best)));
    Ok(Some(JudgedMove { empties: position.empties(), loss, line: problem.line }))
}

/// Judged moves, added up. The positions of a game are alike, so the intervals are between games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accuracy {
    /// With a win for each best move, and a loss for each other.
    hits: Tally,
    /// With the known losses as margins.
    losses: Tally,
}

impl Accuracy {
    /// Adds up moves, of which those of one game follow each other.
    pub fn of(moves: &[JudgedMove]) -> Self {
        let mut total = Self::default();
        for game in moves.chunk_by(|a, b| a.line == b.line) {
            let hit = |one: &JudgedMove| if one.loss == Some(0) { 1 } else { -1 };
            total.hits.add_opening(&Vec::from_iter(game.iter().map(hit)));
            total
                .losses
                .add_opening(&Vec::from_iter(game.iter().filter_map(|one| Some(one.loss? as i32))));
        }
        total
    }

    /// The positions in which a move was judged.
    pub fn positions(&self) -> u64 {
        self.hits.games()
    }

    /// In how many of them no other move was better.
    pub fn best_moves(&self) -> u64 {
        self.hits.wins()
    }

    /// In how many of them the loss is unknown.
    pub fn unknown_losses(&self) -> u64 {
        self.positions() - self.losses.games()
    }

    /// The share of best moves, from 0 to 1. It is `None` if no position was judged.
    pub fn best_share(&self) -> Option<Estimate> {
        self.hits.score()
    }

    /// The discs lost a move, over the moves whose loss is known. The interval has no upper end
    /// until there is a second game, and a loss to measure its width by.
    pub fn mean_loss(&self) -> Option<Estimate> {
        let value = self.losses.mean_margin()?;
        let error = self.losses.margin_error().filter(|_| value > 0.0);
        let reach = error.map_or(f64::INFINITY, |error| Z_95 * error);
        Some(Estimate { value, low: (value - reach).max(0.0), high: value + reach })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_within_a_game_do_not_narrow_the_intervals() {
        let of = |copies: usize| {
            let one =
                |line: usize| JudgedMove { empties: 14, loss: Some([0, 0, 2, 6][line % 4]), line };
            Accuracy::of(&Vec::from_iter((0..100).flat_map(|line| vec![one(line); copies])))
        };
        let (once, often) = (of(1), of(7));
        assert_eq!((often.positions(), often.best_moves()), (700, 350));
        // The losses have a standard deviation of √6.
        let loss = once.mean_loss().unwrap();
        assert_eq!(loss.value, 2.0);
        assert!((loss.error() - 1.96 * (6.0_f64 / 99.0).sqrt()).abs() < 1e-4);
        assert!((often.mean_loss().unwrap().error() - loss.error()).abs() < 1e-9);
        assert!((often.best_share().unwrap().low - 0.4038).abs() < 1e-3);
    }
}
