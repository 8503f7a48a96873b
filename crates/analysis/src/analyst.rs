//! A thinker's findings, in the terms that people use.

use flipside_evaluator::{Evaluator, ValueTarget};
use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::Position;

use crate::Analysis;

/// A net that has learnt outcomes was asked for discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this net has learnt who wins, and cannot say how many discs a move loses; choose another")]
pub struct CountsNoDiscs;

impl CountsNoDiscs {
    /// Checks that a net with this target counts discs.
    ///
    /// # Errors
    /// If it has learnt outcomes.
    pub fn check(target: ValueTarget) -> Result<(), Self> {
        (target == ValueTarget::Margin).then_some(()).ok_or(Self)
    }
}

/// Answers questions about positions and games.
#[derive(Debug)]
pub struct Analyst<E> {
    thinker: Thinker<E>,
    /// Whether one question's search is kept for the next.
    remembers: bool,
}

impl<E: Evaluator> Analyst<E> {
    /// An analyst on one thread, whose opinions come from `evaluator`. No answer depends on the
    /// questions before it.
    pub fn new(evaluator: E) -> Self {
        Self { thinker: Thinker::new(evaluator, DEFAULT_MEMORY), remembers: false }
    }

    /// An analyst that builds on its earlier searches, as a player does from move to move.
    pub fn with_thinker(thinker: Thinker<E>) -> Self {
        Self { thinker, remembers: true }
    }

    /// Checks that it can say what a move loses.
    ///
    /// # Errors
    /// If its evaluator has learnt outcomes.
    pub fn check_counts_discs(&self) -> Result<(), CountsNoDiscs> {
        CountsNoDiscs::check(self.thinker.value_target())
    }

    /// Forgets its earlier searches.
    pub fn forget(&mut self) {
        self.thinker.forget();
    }

    /// Searches every move of a position, or near the end solves each. If it is stopped, it gives
    /// what it has so far.
    pub fn analyze(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Analysis {
        Analysis::of(position, self.thinker().survey(position, effort, stop))
    }

    /// The thinker, ready for a new question.
    pub(crate) fn thinker(&mut self) -> &mut Thinker<E> {
        if !self.remembers {
            self.forget();
        }
        &mut self.thinker
    }
}
