//! Reading a search's results.

use flipside_rules::{Move, Position};

use crate::tree::{Node, NodeId, ROOT};
use crate::{Bounds, RootPolicy, Search, dirichlet, puct};
use flipside_evaluator::softmax;

/// What a search knows of one of the root's moves. Values and bounds are for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveReport {
    /// The move.
    pub played: Move,
    /// Simulations through it, those of earlier searches in a reused tree included.
    pub visits: u32,
    /// The evaluator's probability for it, or in a search with Dirichlet noise, the noisy one.
    pub prior: f32,
    /// Its value, if it was visited.
    pub value: Option<f32>,
    /// What is proven about its margin.
    pub bounds: Bounds,
}

/// The outcome of a self-play search: a move, and what a net should learn from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// The move to play, which may be exploratory.
    pub played: Move,
    /// The position's value for the side to move, under the improved policy.
    pub value: f32,
}

impl Search {
    /// The position at the root.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The strongest move found: the most visited, unless a proof says otherwise. It is `None` if
    /// the game is over or the root has not been evaluated.
    pub fn best_move(&self) -> Option<Move> {
        self.best_child(ROOT).map(|id| self.tree.node(id).played)
    }

    /// The value for the side to move: that of the best move, or else the root's own.
    pub fn value(&self) -> f32 {
        let best = self.best_child(ROOT).map(|id| self.tree.node(id));
        best.filter(|child| child.visits > 0).map_or(-self.tree.node(ROOT).value, |best| best.value)
    }

    /// What is proven about the final margin of the side to move.
    pub fn bounds(&self) -> Bounds {
        -self.tree.node(ROOT).bounds
    }

    /// The root's moves, in the order of their squares.
    pub fn moves(&self) -> Vec<MoveReport> {
        let noisy = self.root_is_ready && matches!(self.policy, RootPolicy::Dirichlet(_));
        let (children, temperature) = (self.tree.children(ROOT), self.config.prior_temperature);
        let mut priors: Vec<f32> = children.iter().map(|child| child.logit(temperature)).collect();
        softmax(&mut priors);
        let report = |(index, child): (usize, &Node)| MoveReport {
            played: child.played,
            visits: child.visits,
            prior: if noisy { self.noisy_priors[index] } else { priors[index] },
            value: (child.visits > 0).then_some(child.value),
            bounds: child.bounds,
        };
        children.iter().enumerate().map(report).collect()
    }

    /// Picks a move as the [`RootPolicy`] says, and fills `policy` with the training target: a
    /// probability for each of the root's moves, in the order of their squares. It is `None` if the
    /// game is over or the root has not been evaluated.
    pub fn decide(&mut self, policy: &mut Vec<f32>) -> Option<Decision> {
        let (root, children) = (self.tree.node(ROOT), self.tree.children(ROOT));
        let best = self.best_child(ROOT)? - root.child_ids().start;
        policy.clear();
        policy.resize(children.len(), 0.0);
        let (chosen, value) = match &self.policy {
            RootPolicy::Gumbel(config) if self.root_is_ready && root.bounds.exact().is_none() => {
                let value = self.gumbel.improved_policy(root, children, config, policy);
                let winner = self.gumbel.winner(children, config);
                (puct::overrule_by_proof(children, winner), self.bounds().clamp(value))
            }
            RootPolicy::Dirichlet(config) => {
                visit_distribution(children, best, policy);
                let drawn = dirichlet::sample(policy, config.temperature, &mut self.rng);
                (drawn.unwrap_or(best), self.value())
            }
            _ => {
                visit_distribution(children, best, policy);
                (best, self.value())
            }
        };
        Some(Decision { played: children[chosen].played, value })
    }

    fn best_child(&self, id: NodeId) -> Option<NodeId> {
        let node = self.tree.node(id);
        node.is_expanded().then(|| node.child_ids().start + puct::best(self.tree.children(id)))
    }
}

/// AlphaZero's policy target π: the distribution of the visits. Once a proof steers the search, they
/// no longer rank the moves, and the best one takes all.
fn visit_distribution(children: &[Node], best: usize, policy: &mut [f32]) {
    let total: u32 = children.iter().map(|child| child.visits).sum();
    if total == 0 || children[best].bounds != Bounds::UNKNOWN {
        policy[best] = 1.0;
        return;
    }
    for (probability, child) in policy.iter_mut().zip(children) {
        *probability = child.visits as f32 / total as f32;
    }
}
