//! Analyses, and `solve`.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use flipside::spelling::MAX_SOLVE;
use flipside_analysis::{Analyst, Score};
use flipside_arena::MAX_SIMULATIONS;
use flipside_evaluator::{Evaluator, Limit};
use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::Move;
use flipside_solver::{SolveProgress, Solver};
use pyo3::prelude::*;

use crate::background;
use crate::errors::{thread_count, value_error, within};
use crate::evaluator::Judge;
use crate::game::Game;
use crate::results::{Made, make};

/// A solve of more would take weeks.
const MAX_EMPTIES: usize = 40;

/// Orders the solver's moves.
static GUIDE: LazyLock<flipside_net::Net> = LazyLock::new(|| flipside::nets::builtin().net);

#[derive(IntoPyObject)]
struct Analysis<'py> {
    best: Option<String>,
    margin: Option<f32>,
    value: f32,
    exact: bool,
    simulations: u32,
    moves: Vec<Bound<'py, PyAny>>,
}

#[derive(IntoPyObject)]
struct MoveAnalysis {
    #[pyo3(item("move"))]
    played: String,
    margin: Option<f32>,
    value: f32,
    exact: bool,
    visits: u32,
    prior: f32,
    line: Vec<String>,
}

#[derive(IntoPyObject)]
struct Solution {
    best: Option<String>,
    margin: i32,
    nodes: u64,
}

fn name(played: Move) -> Option<String> {
    played.square().map(|square| square.to_string())
}

fn described(py: Python<'_>, found: flipside_analysis::Analysis) -> Made<'_> {
    let describe = |one: flipside_analysis::MoveAnalysis| {
        let fields = MoveAnalysis {
            played: one.played.to_string(),
            margin: one.score.discs(),
            value: one.score.value,
            exact: one.score.exact,
            visits: one.visits,
            prior: one.prior,
            line: one.line.into_iter().filter_map(name).collect(),
        };
        make(py, "MoveAnalysis", fields)
    };
    let (Score { value, exact, .. }, margin, best) =
        (found.score, found.score.discs(), found.best.and_then(name));
    let moves = found.moves.into_iter().map(describe).collect::<PyResult<_>>()?;
    make(
        py,
        "Analysis",
        Analysis { best, margin, value, exact, simulations: found.simulations, moves },
    )
}

pub(crate) fn simulations(sims: i128) -> PyResult<Limit> {
    within("sims", sims, 0..=MAX_SIMULATIONS).map(Limit::Simulations)
}

pub(crate) fn solve_from(solve: Option<i128>) -> PyResult<Option<usize>> {
    solve.map(|empties| within("solve", empties, 0..=MAX_SOLVE)).transpose()
}

pub(crate) fn analysis<'py>(
    judge: &Judge,
    game: &Bound<'py, Game>,
    sims: i128,
    solve: Option<i128>,
    threads: i128,
    progress: bool,
) -> Made<'py> {
    let (limit, threads) = (simulations(sims)?, thread_count(Some(threads))?);
    let effort = Effort::new(limit, solve_from(solve)?.unwrap_or(Effort::solve_from_for(limit)));
    let position = game.try_borrow()?.game.position();
    let found = background::run(game.py(), progress, |link| {
        link.report("searching".to_owned());
        let stop = || link.is_stopped();
        let Judge::Net(net) = judge else {
            return Analyst::new(judge.evaluator(link)).analyze(position, effort, stop);
        };
        let thinker = Thinker::on_threads(threads, || net.evaluator(), DEFAULT_MEMORY);
        Analyst::with_thinker(thinker).analyze(position, effort, stop)
    });
    described(game.py(), found?)
}

/// The exact result of perfect play, and a move that reaches it.
///
/// Twenty empty squares take under a second, and each further one about twice as long.
#[pyfunction]
#[pyo3(signature = (game, *, threads = None, progress = true))]
pub(crate) fn solve<'py>(
    game: &Bound<'py, Game>,
    threads: Option<i128>,
    progress: bool,
) -> Made<'py> {
    let (position, threads) = (game.try_borrow()?.game.position(), thread_count(threads)?);
    let empties = position.empties();
    if empties > MAX_EMPTIES && !position.is_over() {
        let message = format!(
            "the game has {empties} empty squares, and the limit for a solve is {MAX_EMPTIES}"
        );
        return Err(value_error(message));
    }
    let solved = background::run(game.py(), progress, |link| {
        let mut known = None;
        let watch = |SolveProgress { at_least, at_most, .. }| {
            if known.replace((at_least, at_most)) != known {
                link.report(format!("solving; the margin is from {at_least:+} to {at_most:+}"));
            }
            if link.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut nets: Vec<_> = (1..threads).map(|_| GUIDE.evaluator()).collect();
        let helpers = nets.iter_mut().map(|net| net as &mut (dyn Evaluator + Send)).collect();
        Solver::new().guided(&mut GUIDE.evaluator(), helpers).solve(position, None, watch)
    });
    let solution = solved?.map_err(value_error)?;
    let (best, margin, nodes) = (solution.best.and_then(name), solution.margin, solution.nodes);
    make(game.py(), "Solution", Solution { best, margin, nodes })
}
