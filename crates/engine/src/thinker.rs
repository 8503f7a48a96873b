//! The part of the engine that both protocols share.

use std::time::Instant;

use flipside_analysis::{Analyst, Effort, Judgement};
use flipside_mcts::{Evaluator, Limit};
use flipside_rules::Position;

use crate::clock::Clock;

pub(crate) struct Thinker {
    pub(crate) analyst: Analyst<Box<dyn Evaluator + Send>>,
    pub(crate) effort: Effort,
}

impl Thinker {
    /// The best move that the effort finds, or that there is time for.
    pub(crate) fn choose(
        &mut self,
        position: Position,
        clock: Option<Clock>,
        stop: impl Fn() -> bool,
    ) -> Judgement {
        let mut effort = self.effort;
        if position.legal_moves().len() < 2 {
            // Only the evaluation is wanted.
            effort.limit = Limit::Simulations(100);
        }
        let Some(allowance) = clock.map(|clock| clock.allowance(position)) else {
            return self.analyst.judge(position, effort, stop);
        };
        let started = Instant::now();
        if position.empties() <= effort.solve_from {
            // A solve that does not finish gives nothing, so the search keeps a third of the time.
            let late = || stop() || started.elapsed() >= allowance / 3 * 2;
            let judgement = self.analyst.judge(position, effort, late);
            if judgement.score.exact {
                return judgement;
            }
            effort.solve_from = 0;
        }
        self.analyst.judge(position, effort, || stop() || started.elapsed() >= allowance)
    }
}
