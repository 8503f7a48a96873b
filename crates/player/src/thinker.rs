//! The player: the solver where it can finish, and the search everywhere else.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use flipside_evaluator::{Bounds, Evaluator, Limit, ValueTarget};
use flipside_rules::{Move, Position};
use flipside_solver::{Cancelled, Solver, cancel_when};

use crate::effort::Timer;
use crate::graph::{Aim, Graph};
use crate::team::{Helper, Team};
use crate::{Effort, MoveFinding};

/// Bytes for a thinker's graph and its solver's table together: about a million positions.
pub const DEFAULT_MEMORY: usize = 500_000_000;
/// Fewer bytes than this count as this.
pub const MIN_MEMORY: usize = 1_000_000;
/// Beyond this, the graph's nodes could not be numbered in 32 bits.
const MAX_GRAPH_BYTES: u64 = 128 << 30;
/// The solver gains little from a larger table.
const MAX_SOLVER_BYTES: usize = 256 << 20;

/// A solve that has not finished in this share of a move's time gives way to the search.
const SOLVER_SHARE: f32 = 0.75;
/// The share of a survey's time that comes before a solve, so that a stop finds something to show.
const FIRST_SEARCH_SHARE: f32 = 0.1;
/// Solving every move is about this many times the work of solving the best.
const EVERY_MOVE_WORK: f32 = 4.0;
/// Pruning what an earlier search left may take this share of the time that remains.
const PRUNING_SHARE: f32 = 0.25;
/// A forced move is searched only to have a margin to show.
const FORCED_MOVE_SIMULATIONS: u32 = 32;
const FORCED_MOVE_SOLVE: usize = 14;

/// A position's best move and its worth, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The best move found, which may be a pass. There is none once the game is over.
    pub best: Option<Move>,
    /// The final lead in discs that it promises.
    pub margin: f32,
    /// What is proven about the final margin.
    pub bounds: Bounds,
    /// How many simulations the search ran.
    pub simulations: u32,
}

/// Every move of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    /// The legal moves, the one with the best margin first.
    pub moves: Vec<MoveFinding>,
    /// Under [`ValueTarget::Outcome`], a margin that is not proven only ranks the moves.
    pub value_target: ValueTarget,
    /// How many simulations the search ran.
    pub simulations: u32,
}

/// An evaluator with a search, a solver and a clock. It keeps what it learns for the next position.
///
/// Each question takes a `stop` function, which is called often and only on the caller's thread.
/// Once it returns true, the answer is the best so far. On one thread and without a time, the
/// same questions in the same order get the same answers.
pub struct Thinker<E> {
    evaluator: E,
    solver: Solver,
    /// The lock is never waited for. It lets a thinker be shared, though an evaluator cannot.
    helpers: Mutex<Vec<Helper>>,
    graph: Graph,
}

impl<E: Evaluator> Thinker<E> {
    /// A thinker on the caller's thread alone, which takes up to `memory` bytes as it needs them.
    pub fn new(evaluator: E, memory: usize) -> Self {
        let (mut solver, memory) = (Solver::new(), memory.max(MIN_MEMORY));
        let solver_bytes = (memory / 5).min(MAX_SOLVER_BYTES);
        solver.set_memory(solver_bytes);
        let graph = Graph::new(((memory - solver_bytes) as u64).min(MAX_GRAPH_BYTES) as usize);
        Self { evaluator, solver, helpers: Mutex::default(), graph }
    }

    /// What its evaluator's values stand for.
    pub fn value_target(&self) -> ValueTarget {
        self.evaluator.value_target()
    }

    /// Forgets all that it has searched.
    pub fn forget(&mut self) {
        self.graph.clear();
    }

    /// A move to play. It is [`judge`](Self::judge), except that a forced move takes no time.
    pub fn choose(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Finding {
        if position.legal_moves().len() > 1 {
            return self.judge(position, effort, stop);
        }
        // A referee may play a forced move without asking, so it must leave the graph as it is.
        let limit = Limit::Simulations(FORCED_MOVE_SIMULATIONS);
        let brief = Effort::new(limit, effort.solve_from.min(FORCED_MOVE_SOLVE));
        let timer = Timer::start(effort, position);
        let must_stop = || stop() || timer.has_used(1.0, || 0.0);
        Thinker::new(&mut self.evaluator as &mut dyn Evaluator, MIN_MEMORY)
            .judge(position, brief, must_stop)
    }

    /// Finds the best move, which is cheaper than to [`survey`](Self::survey) them all.
    pub fn judge(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Finding {
        let timer = Timer::start(effort, position);
        let (graph, mut team) = self.parts();
        let tries_solver = timer.allows_solve(1.0 / team.threads(), SOLVER_SHARE);
        if tries_solver {
            let guess = graph.margin_of(position).map(|margin| margin.round() as i32);
            let must_stop = || stop() || timer.has_used(SOLVER_SHARE, || 1.0);
            if let Ok(solution) = team.solver().solve(position, guess, cancel_when(must_stop)) {
                let (margin, bounds) = exactly(solution.margin);
                return Finding { best: solution.best, margin, bounds, simulations: 0 };
            }
        }
        let mut team = team.with_at_most(effort.helpers());
        // The solver had its share of the longest time that a clock allows, so the search gets the
        // rest of that.
        let (used, least_doubt) = if tries_solver { (SOLVER_SHARE, 1.0) } else { (0.0, 0.0) };
        let pruning_ends = used + PRUNING_SHARE * (1.0 - used);
        graph.set_root(position, &mut team, &|| {
            stop() || timer.has_used(pruning_ends, || least_doubt)
        });
        let must_stop =
            |graph: &Graph| stop() || timer.has_used(1.0, || graph.doubt().max(least_doubt));
        let simulations = graph.search(&mut team, Aim::BestMove, effort.simulations(), &must_stop);
        if position.must_pass() {
            graph.search(&mut team, Aim::Glance, 1, &|_| false);
        }
        let (best, margin, bounds) = graph.choice();
        Finding { best, margin, bounds, simulations }
    }

    /// Gives every move a margin: each gets a fair part of the search, or near the end is solved.
    pub fn survey(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Survey {
        let timer = Timer::start(effort, position);
        let must_stop = |share| stop() || timer.has_used(share, || 1.0);
        let (graph, mut team) = self.parts();
        graph.set_root(position, &mut team, &|| must_stop(PRUNING_SHARE));
        let mut simulations = 0;
        let mut search = |team: &mut Team, share| {
            let (mut team, left) =
                (team.with_at_most(effort.helpers()), effort.simulations() - simulations);
            simulations += graph.search(&mut team, Aim::EveryMove, left, &|_| must_stop(share));
        };
        let mut margins = None;
        if timer.allows_solve(EVERY_MOVE_WORK / team.threads(), SOLVER_SHARE) {
            search(&mut team, FIRST_SEARCH_SHARE);
            margins =
                team.solver().score_moves(position, cancel_when(|| must_stop(SOLVER_SHARE))).ok();
        }
        if margins.is_none() {
            search(&mut team, 1.0);
        }
        let mut moves = every_move(graph, &mut team);
        for (one, (_, margin)) in moves.iter_mut().zip(margins.iter().flatten()) {
            (one.margin, one.bounds) = exactly(*margin);
            one.line.truncate(1);
        }
        moves.sort_by(|a, b| b.margin.total_cmp(&a.margin).then(b.visits.cmp(&a.visits)));
        if let (Some(best), Some(_)) = (moves.first_mut(), margins) {
            let _ =
                play_out(&mut team, position.play(best.played), &mut best.line, &|| must_stop(1.0));
        }
        Survey { moves, value_target: self.value_target(), simulations }
    }

    fn parts(&mut self) -> (&mut Graph, Team<'_>) {
        let helpers = self.helpers.get_mut().unwrap_or_else(PoisonError::into_inner);
        (
            &mut self.graph,
            Team { evaluator: &mut self.evaluator, solver: &mut self.solver, helpers },
        )
    }
}

impl Thinker<Box<dyn Evaluator + Send>> {
    /// A thinker that shares each position among `threads`, the caller's included. Each gets an
    /// evaluator from `make`.
    pub fn on_threads(
        threads: usize,
        make: impl Fn() -> Box<dyn Evaluator + Send>,
        memory: usize,
    ) -> Self {
        let helper = |_| Helper { evaluator: make(), solver: Solver::new() };
        Self {
            helpers: Mutex::new((1..threads).map(helper).collect()),
            ..Self::new(make(), memory)
        }
    }
}

impl<E> fmt::Debug for Thinker<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Thinker").finish_non_exhaustive()
    }
}

/// The root's moves, after one look at any that has had none. That look is not counted as a visit.
fn every_move(graph: &mut Graph, team: &mut Team) -> Vec<MoveFinding> {
    let visits = graph.visits();
    graph.search(&mut team.with_at_most(0), Aim::Glance, u32::MAX, &|_| false);
    graph
        .moves()
        .into_iter()
        .zip(visits)
        .map(|(one, visits)| MoveFinding { visits, ..one })
        .collect()
}

fn exactly(margin: i32) -> (f32, Bounds) {
    (margin as f32, Bounds::exactly(margin))
}

/// Adds perfect play from `position` to the end of the game.
fn play_out(
    team: &mut Team,
    mut position: Position,
    line: &mut Vec<Move>,
    stop: &dyn Fn() -> bool,
) -> Result<(), Cancelled> {
    while let Some(next) = team.solver().solve(position, None, cancel_when(stop))?.best {
        line.push(next);
        position = position.play(next);
    }
    Ok(())
}
