//! Working a node's margin out from its edges.
//!
//! A tree search keeps a running mean of the simulations through a node. In a graph that goes
//! wrong, since a child also learns from simulations that came by another way. So the margin is
//! computed anew after each visit, as KataGo's `docs/GraphSearch.md` explains.

use flipside_evaluator::Bounds;

use super::fast_log2;
use super::node::{Edge, Node, within};

/// The evaluator's own estimate counts as so many visits.
const ESTIMATE_WEIGHT: f32 = 2.9;
/// The weight of the best edge against the mean, at 2³ visits. It grows by the next with each doubling.
const MINIMAX_WEIGHT: f32 = 0.53;
const MINIMAX_GROWTH: f32 = 0.012;
/// An edge with more than twice its child's visits, plus this many, has had its child pruned. A
/// smaller gap may just be other threads' simulations under way.
const VISITS_IN_FLIGHT: u32 = 32;

/// Takes the mean of the node's own estimate and its edges' margins, weighted by their visits, and
/// mixes the best edge's into it.
#[inline]
pub(super) fn recompute(node: &Node, edges: &[Edge]) {
    let (mut visits, mut total, mut best) = (0, 0.0, -64.0);
    let mut bounds = Bounds::exactly(-64);
    for edge in edges {
        let (edge_visits, margin) = (edge.visits.get(), edge.margin.get());
        visits += edge_visits;
        total += edge_visits as f32 * margin;
        let known = std::hint::select_unpredictable(edge_visits > 0, margin, -64.0);
        best = if known > best { known } else { best };
        bounds = bounds.best_of(edge.bounds.get());
    }
    if visits == 0 {
        return;
    }
    let own_weight = if node.must_pass() { 0.0 } else { ESTIMATE_WEIGHT };
    let mean = (own_weight * node.estimate.get() + total) / (own_weight + visits as f32);
    let minimax_weight = MINIMAX_WEIGHT + MINIMAX_GROWTH * (fast_log2(visits as f32) - 3.0);
    let bounds = node.bounds.tighten(bounds);
    node.margin.set(within(bounds, mean + minimax_weight.clamp(0.0, 1.0) * (best - mean)));
    node.visits.set(visits + u32::from(!node.must_pass()));
}

/// Brings an edge up to date with its child, after `added` more visits. `before` was its margin.
#[inline]
pub(super) fn refresh(edge: &Edge, child: &Node, before: f32, added: u32) {
    let (visits, child_visits) = (edge.visits.get(), child.visits.get());
    if child_visits == 0 {
        return edge.margin.set(before);
    }
    let mut margin = -child.margin.get();
    // The child was dropped from a full table, and so far knows less than the edge remembers.
    if visits > 2 * child_visits + VISITS_IN_FLIGHT {
        margin = before + (margin - before) * added as f32 / visits as f32;
    }
    edge.margin.set(within(edge.bounds.tighten(-child.bounds.get()), margin));
}
