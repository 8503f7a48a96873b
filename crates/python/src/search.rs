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

/// A solve of more would take weeks.
const MAX_EMPTIES: usize = 40;

/// Orders the solver's moves.
static GUIDE: LazyLock<flipside_net::Net> = LazyLock::new(|| flipside::nets::builtin().net);

/// What a search found. Margins are final leads in discs, for the side to move.
#[pyclass(frozen, get_all, module = "flipside")]
pub(crate) struct Analysis {
    /// The best move, or None once the game is over.
    best: Option<String>,
    /// The lead that it promises.
    margin: f32,
    /// The same on the net's scale: tanh(margin / 20).
    value: f32,
    /// Whether the margin is proven.
    exact: bool,
    /// How many simulations the search ran.
    simulations: u32,
    /// Every legal move, the best first.
    moves: Vec<MoveAnalysis>,
}

/// What a search found of one move, for the side that plays it.
#[pyclass(frozen, get_all, module = "flipside")]
#[derive(Clone)]
pub(crate) struct MoveAnalysis {
    /// The square.
    r#move: String,
    /// The final lead in discs.
    margin: f32,
    /// The same on the net's scale.
    value: f32,
    /// Whether the margin is proven.
    exact: bool,
    /// The simulations that went through it.
    visits: u32,
    /// The evaluator's probability for it.
    prior: f32,
    /// The move and the play that is expected to follow, without passes.
    line: Vec<String>,
}

/// The outcome of perfect play.
#[pyclass(frozen, get_all, module = "flipside")]
pub(crate) struct Solution {
    /// A best move, or None once the game is over.
    best: Option<String>,
    /// The final lead in discs of the side to move.
    margin: i32,
    /// How many positions the solver visited.
    nodes: u64,
}

#[pymethods]
impl Analysis {
    fn __repr__(&self) -> String {
        format!("<Analysis {} {:+.1}>", self.best.as_deref().unwrap_or("over"), self.margin)
    }
}

#[pymethods]
impl MoveAnalysis {
    fn __repr__(&self) -> String {
        format!("<MoveAnalysis {} {:+.1}>", self.r#move, self.margin)
    }
}

#[pymethods]
impl Solution {
    fn __repr__(&self) -> String {
        format!("<Solution {} {:+}>", self.best.as_deref().unwrap_or("over"), self.margin)
    }
}

fn name(played: Move) -> Option<String> {
    played.square().map(|square| square.to_string())
}

impl From<flipside_analysis::Analysis> for Analysis {
    fn from(found: flipside_analysis::Analysis) -> Self {
        let describe = |one: flipside_analysis::MoveAnalysis| MoveAnalysis {
            r#move: one.played.to_string(),
            margin: one.score.margin,
            value: one.score.value,
            exact: one.score.exact,
            visits: one.visits,
            prior: one.prior,
            line: one.line.into_iter().filter_map(name).collect(),
        };
        let (Score { margin, value, exact, .. }, best) = (found.score, found.best.and_then(name));
        let moves = found.moves.into_iter().map(describe).collect();
        Self { best, margin, value, exact, simulations: found.simulations, moves }
    }
}

pub(crate) fn simulations(sims: i128) -> PyResult<Limit> {
    within("sims", sims, 0..=MAX_SIMULATIONS).map(Limit::Simulations)
}

pub(crate) fn solve_from(solve: Option<i128>) -> PyResult<Option<usize>> {
    solve.map(|empties| within("solve", empties, 0..=MAX_SOLVE)).transpose()
}

pub(crate) fn analysis(
    judge: &Judge,
    game: &Bound<'_, Game>,
    sims: i128,
    solve: Option<i128>,
    threads: i128,
    progress: bool,
) -> PyResult<Analysis> {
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
    found.map(Analysis::from)
}

/// The exact result of perfect play, and a move that reaches it.
///
/// Twenty empty squares take under a second, and each further one about twice as long.
#[pyfunction]
#[pyo3(signature = (game, *, threads = None, progress = true))]
pub(crate) fn solve(
    game: &Bound<'_, Game>,
    threads: Option<i128>,
    progress: bool,
) -> PyResult<Solution> {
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
    Ok(Solution {
        best: solution.best.and_then(name),
        margin: solution.margin,
        nodes: solution.nodes,
    })
}
