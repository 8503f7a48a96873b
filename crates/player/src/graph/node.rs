//! What the graph knows of a position, and of a move.
//!
//! Threads change both without a lock, so an update may be lost. That costs little: a margin is
//! worked out anew at the next visit. Proofs are only ever tightened, and never lost.

use flipside_evaluator::Bounds;
use flipside_rules::{Move, Position, SquareSet};

use super::chunks::Reset;
use super::shared::Shared;

pub(super) type NodeId = u32;
/// In an edge that has not been followed, or whose node was dropped.
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// A position. Its margins are in discs, for the side to move.
#[derive(Default)]
pub(super) struct Node {
    pub(super) mover: Shared<SquareSet>,
    pub(super) opponent: Shared<SquareSet>,
    /// The square of each edge, in order. There is none if the only edge is a pass.
    pub(super) squares: Shared<SquareSet>,
    pub(super) first_edge: Shared<u32>,
    /// A node that was solved as soon as it was found has none.
    pub(super) edge_count: Shared<u16>,
    pub(super) bounds: Shared<Bounds>,
    /// The evaluator's own margin.
    pub(super) estimate: Shared<f32>,
    /// The search's.
    pub(super) margin: Shared<f32>,
    /// Its edges' visits, and one for its own evaluation. At 0 it has no margin yet.
    pub(super) visits: Shared<u32>,
}

/// A move. Its margins are for the player who makes it, and are copies of its node's, so that
/// choosing a move reads no other node.
#[derive(Default)]
pub(super) struct Edge {
    pub(super) child: Shared<NodeId>,
    /// Counted here and not in the child, which other moves may lead to as well.
    pub(super) visits: Shared<u32>,
    /// Before the first visit it is what the evaluator foresees, if that looks ahead.
    pub(super) margin: Shared<f32>,
    pub(super) bounds: Shared<Bounds>,
    /// The evaluator's probability for it, at the search's temperature, in 65,535ths.
    pub(super) prior: Shared<u16>,
}

pub(super) const WHOLE_PRIOR: f32 = u16::MAX as f32;

/// The nearest margin that does not contradict the proof.
#[inline]
pub(super) fn within(bounds: Bounds, margin: f32) -> f32 {
    margin.max(bounds.lower() as f32).min(bounds.upper() as f32)
}

impl Node {
    #[inline]
    pub(super) fn position(&self) -> Position {
        Position::new(self.mover.get(), self.opponent.get()).expect("a node holds a position")
    }

    /// The move of its edge with this index.
    #[inline]
    pub(super) fn played(&self, index: usize) -> Move {
        self.squares.get().nth(index).map_or(Move::Pass, Move::Place)
    }

    #[inline]
    pub(super) fn must_pass(&self) -> bool {
        self.squares.get().is_empty() && self.edge_count.get() > 0
    }

    /// Whether it waits for the evaluator or the solver. A pass needs neither.
    #[inline]
    pub(super) fn is_pending(&self) -> bool {
        self.visits.get() == 0 && !self.must_pass()
    }

    #[inline]
    pub(super) fn is_solved(&self) -> bool {
        self.bounds.get().exact().is_some()
    }

    pub(super) fn set_solved(&self, margin: i32) {
        self.margin.set(margin as f32);
        self.bounds.set(Bounds::exactly(margin));
        self.visits.set(self.visits.get().max(1));
    }

    /// Takes on all that is known of the same position in another graph.
    pub(super) fn copy_findings(&self, from: &Self) {
        self.bounds.set(from.bounds.get());
        self.estimate.set(from.estimate.get());
        self.margin.set(from.margin.get());
        self.visits.set(from.visits.get());
    }
}

impl Reset for Node {
    #[inline]
    fn reset(&self) {
        self.bounds.set(Bounds::UNKNOWN);
        self.estimate.set(0.0);
        self.margin.set(0.0);
        self.visits.set(0);
    }
}

impl Reset for Edge {
    #[inline]
    fn reset(&self) {
        self.child.set(NO_NODE);
        self.visits.set(0);
        self.margin.set(0.0);
        self.bounds.set(Bounds::UNKNOWN);
        self.prior.set(u16::MAX);
    }
}

impl Edge {
    /// As [`Node::copy_findings`].
    pub(super) fn copy_findings(&self, from: &Self) {
        self.visits.set(from.visits.get());
        self.margin.set(from.margin.get());
        self.bounds.set(from.bounds.get());
        self.prior.set(from.prior.get());
    }
}
