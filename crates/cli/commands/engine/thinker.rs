//! The part of the engine that both protocols share.

use std::time::Instant;

use flipside_analysis::{Analyst, Effort, Judgement};
use flipside_mcts::{Evaluator, Limit};
use flipside_rules::Position;

use super::clock::Clock;

pub(super) struct Thinker {
    pub(super) analyst: Analyst<Box<dyn Evaluator + Send>>,
    pub(super) effort: Effort,
}

impl Thinker {
    /// The best move that the effort finds, or that there is time for.
    pub(super) fn choose(
        &mut self,
        position: Position,
        clock: Option<Clock>,
        stop: &dyn Fn() -> bool,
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
        if position.empties() <= effort.solve {
            // A solve that does not finish gives nothing, so the search keeps a third of the time.
            let late = || stop() || started.elapsed() >= allowance * 2 / 3;
            let judgement = self.analyst.judge(position, effort, &late);
            if judgement.score.exact {
                return judgement;
            }
            effort.solve = 0;
        }
        self.analyst.judge(position, effort, &|| stop() || started.elapsed() >= allowance)
    }
}
