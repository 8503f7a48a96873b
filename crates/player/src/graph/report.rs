//! Reading a search's results.

use flipside_evaluator::Bounds;
use flipside_rules::{Move, Position, Symmetry};

use super::Graph;
use super::expand::PRIOR_TEMPERATURE;
use super::node::{Edge, NO_NODE, Node, WHOLE_PRIOR, within};

/// A move with one visit is marked down by so many discs, and one with n visits by this over √n.
const LCB_DISCS: f32 = 4.5;

/// What is known of one legal move, for the side that plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveFinding {
    /// The move.
    pub played: Move,
    /// The simulations through it, those of earlier searches included.
    pub visits: u32,
    /// The evaluator's probability for it.
    pub prior: f32,
    /// The final lead in discs that it promises.
    pub margin: f32,
    /// What is proven about its margin.
    pub bounds: Bounds,
    /// The move and the play that is expected to follow.
    pub line: Vec<Move>,
}

impl Graph {
    fn root_and_edges(&self) -> (&Node, &[Edge]) {
        let node = self.table.node(self.root.as_ref().expect("a root was set").node);
        (node, self.table.edges(node))
    }

    /// The move to play, its margin, and what is proven about the root.
    pub(crate) fn choice(&self) -> (Option<Move>, f32, Bounds) {
        let (root, edges) = self.root_and_edges();
        let best = most_trusted(edges);
        let visited = best.map(|best| &edges[best]).filter(|edge| edge.visits.get() > 0);
        let margin = visited.map_or(root.margin.get(), |edge| edge.margin.get());
        (best.map(|best| root.played(best)), margin, root.bounds.get())
    }

    /// From 0 to 1: the runner-up's visits over the favourite's.
    pub(crate) fn doubt(&self) -> f32 {
        let (_, edges) = self.root_and_edges();
        let (Some(best), Some(root)) = (most_trusted(edges), &self.root) else { return 0.0 };
        let visits = |edge: &Edge| edge.visits.get() as f32;
        let others = edges.iter().zip(&root.successors);
        let rivals = others.filter(|(_, next)| **next != root.successors[best]);
        let rival_visits = rivals.map(|(edge, _)| visits(edge)).fold(0.0, f32::max);
        (rival_visits / visits(&edges[best]).max(1.0)).min(1.0)
    }

    /// The visits of each of the root's moves.
    pub(crate) fn visits(&self) -> Vec<u32> {
        self.root_and_edges().1.iter().map(|edge| edge.visits.get()).collect()
    }

    /// The root's moves, in the order of their squares.
    pub(crate) fn moves(&self) -> Vec<MoveFinding> {
        let ((node, edges), Some(root)) = (self.root_and_edges(), &self.root) else {
            return Vec::new();
        };
        // The system's powf differs between platforms in its last bit.
        let sharpened =
            |edge: &Edge| libm::powf(f32::from(edge.prior.get()) / WHOLE_PRIOR, PRIOR_TEMPERATURE);
        let total: f32 = edges.iter().map(sharpened).sum();
        let describe = |(index, edge): (usize, &Edge)| {
            // Moves that are equal by symmetry all report the most visited of them.
            let twins = edges.iter().zip(&root.successors);
            let twins = twins.filter(|(_, next)| **next == root.successors[index]);
            let known = twins.map(|(twin, _)| twin).max_by_key(|twin| twin.visits.get());
            let (known, played) = (known.unwrap_or(edge), node.played(index));
            MoveFinding {
                played,
                visits: edge.visits.get(),
                prior: sharpened(edge) / total,
                margin: known.margin.get(),
                bounds: known.bounds.get(),
                line: self.line(played, root.position.play(played), known),
            }
        };
        edges.iter().enumerate().map(describe).collect()
    }

    /// `first`, which leads to `next`, and then the best move of each side, as far as the search
    /// has looked. The edge may lead to an image of `next`.
    fn line(&self, first: Move, next: Position, edge: &Edge) -> Vec<Move> {
        let child = |edge: &Edge| {
            Some(edge.child.get()).filter(|&id| id != NO_NODE).map(|id| self.table.node(id))
        };
        let (mut line, mut at) = (vec![first], child(edge));
        let turns_back =
            |back: &Symmetry| at.is_some_and(|at| at.position().transformed(*back) == next);
        let Some(back) = Symmetry::ALL.into_iter().find(turns_back) else { return line };
        while let Some(node) = at
            && let edges = self.table.edges(node)
            && let Some(best) = most_trusted(edges).filter(|&best| edges[best].visits.get() > 0)
        {
            let square = node.played(best).square();
            line.push(square.map_or(Move::Pass, |square| back.square(square).into()));
            at = child(&edges[best]);
        }
        line
    }
}

/// The edge with the highest lower confidence bound (LCB): its margin, marked down for having few
/// visits. A proven win comes before any estimate, and with no visits at all the prior decides.
fn most_trusted(edges: &[Edge]) -> Option<usize> {
    let rank = |edge: &Edge| {
        let (visits, bounds) = (edge.visits.get(), edge.bounds.get());
        let cautious = within(bounds, edge.margin.get() - LCB_DISCS / (visits as f32).sqrt());
        (
            bounds.lower() > 0,
            visits > 0,
            if visits > 0 { cautious } else { 0.0 },
            bounds.lower(),
            edge.prior.get(),
        )
    };
    let order = |&a: &usize, &b: &usize| rank(&edges[a]).partial_cmp(&rank(&edges[b]));
    (0..edges.len()).max_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal))
}
