//! PUCT: which child to visit next, and which move to trust in the end.

use crate::tree::Node;
use crate::{SearchConfig, margin_to_value};

/// The index of the child with the highest Q + c_puct · P · √N / (1 + visits), as in AlphaGo Zero
/// (Silver et al. 2017, Methods, "Search algorithm").
///
/// Two things are added. First-play urgency (FPU) gives an unvisited child its parent's value, less
/// a reduction. And as in MCTS-Solver (see [`Bounds`](crate::Bounds)), a child that provably cannot
/// beat what the mover already has is left alone.
#[inline]
pub(crate) fn select(
    parent: &Node,
    children: &[Node],
    prior: impl Fn(usize, &Node) -> f32,
    config: &SearchConfig,
) -> usize {
    let assured = (-parent.bounds).lower();
    let fpu_value = -parent.value - config.first_play_penalty;
    let exploration = config.exploration * (parent.visits as f32).sqrt();
    let (mut best, mut best_score) = (0, f32::NEG_INFINITY);
    for (index, child) in children.iter().enumerate() {
        let value = std::hint::select_unpredictable(child.visits == 0, fpu_value, child.value);
        let score = value + exploration * prior(index, child) / (child.visits as i32 + 1) as f32;
        let better = (score > best_score) & (child.bounds.upper() > assured);
        best = std::hint::select_unpredictable(better, index, best);
        best_score = std::hint::select_unpredictable(better, score, best_score);
    }
    best
}

/// The index of the most visited child, unless a proof says otherwise.
pub(crate) fn best(children: &[Node]) -> usize {
    let assured = children.iter().map(|child| child.bounds.lower()).max();
    let open = (0..children.len()).filter(|&index| Some(children[index].bounds.upper()) > assured);
    let favourite = open.max_by(|&a, &b| {
        let rank = |child: &Node| (child.visits, child.value, child.prior);
        rank(&children[a]).partial_cmp(&rank(&children[b])).unwrap_or(std::cmp::Ordering::Equal)
    });
    overrule_by_proof(children, favourite.unwrap_or(0))
}

/// Swaps `favourite` for the move with the best guarantee, if that is at least as promising or if
/// it is a proven win and the favourite is not.
pub(crate) fn overrule_by_proof(children: &[Node], favourite: usize) -> usize {
    let safest = (0..children.len()).max_by_key(|&index| children[index].bounds.lower());
    let Some(safest) = safest else { return favourite };
    let (assured, liked) = (children[safest].bounds.lower(), &children[favourite]);
    let overruled = assured > liked.bounds.lower()
        && (liked.visits == 0
            || margin_to_value(assured) >= liked.value
            || (assured > 0 && liked.bounds.lower() <= 0));
    if overruled { safest } else { favourite }
}
