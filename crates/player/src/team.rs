//! The threads that think together, each with an evaluator of its own.

use flipside_evaluator::Evaluator;
use flipside_solver::{Guided, Solver};

/// What a thread other than the caller's works with.
pub(crate) struct Helper {
    pub(crate) evaluator: Box<dyn Evaluator + Send>,
    pub(crate) solver: Solver,
}

/// The calling thread's tools, and the helpers that one piece of work is worth.
pub(crate) struct Team<'a> {
    pub(crate) evaluator: &'a mut dyn Evaluator,
    pub(crate) solver: &'a mut Solver,
    pub(crate) helpers: &'a mut [Helper],
}

impl Team<'_> {
    pub(crate) fn threads(&self) -> f32 {
        (1 + self.helpers.len()) as f32
    }

    pub(crate) fn with_at_most(&mut self, helpers: usize) -> Team<'_> {
        let count = helpers.min(self.helpers.len());
        Team { evaluator: self.evaluator, solver: self.solver, helpers: &mut self.helpers[..count] }
    }

    /// The solver, with the evaluators to order its moves.
    pub(crate) fn solver(&mut self) -> Guided<'_> {
        let helpers = self.helpers.iter_mut().map(|helper| &mut *helper.evaluator as _);
        self.solver.guided(self.evaluator, helpers.collect())
    }
}
