//! An analysis that goes on, and reports as it improves.

use std::time::Duration;

use flipside_evaluator::{Evaluator, Limit};
use flipside_rules::Position;
use web_time::Instant;

use crate::{Analysis, Analyst, Effort};

/// The search between two reports.
const ROUND: Duration = Duration::from_millis(400);
/// Solving every move takes up to a few minutes from this many empty squares.
const SOLVE_FROM: usize = 26;
/// A long solve has nothing to show until it ends, so this much search comes first.
const ROUNDS_BEFORE_SOLVING: u32 = 5;

impl<E: Evaluator> Analyst<E> {
    /// Analyses until every move is solved, `time` is up or it is stopped. `report` gets what is
    /// known a few times a second, with the simulations of all rounds so far.
    pub fn deepen(
        &mut self,
        position: Position,
        time: Duration,
        stop: impl Fn() -> bool,
        mut report: impl FnMut(Analysis),
    ) {
        let started = Instant::now();
        let ends = || stop() || started.elapsed() >= time;
        let (thinker, mut simulations) = (self.thinker(), 0_u32);
        for round in 0.. {
            let effort = if round >= ROUNDS_BEFORE_SOLVING && position.empties() <= SOLVE_FROM {
                Effort::new(Effort::ANALYSIS.limit, SOLVE_FROM)
            } else {
                Effort::new(Limit::Time(ROUND), Effort::ANALYSIS.solve_from)
            };
            let analysis = Analysis::of(position, thinker.survey(position, effort, ends));
            simulations = simulations.saturating_add(analysis.simulations);
            let is_solved = analysis.moves.iter().all(|one| one.score.exact);
            report(Analysis { simulations, ..analysis });
            if is_solved || ends() {
                return;
            }
        }
    }
}
