//! Gumbel search at the root: algorithm 2 of Danihelka et al., "Policy improvement by planning with
//! Gumbel" (ICLR 2022).
//!
//! Unlike there, nodes below the root use PUCT and not the rule of §5, and q is not rescaled. The
//! target may also damp the logits, which gives up the guarantee of an improvement.

use rand::{Rng, RngExt};

use crate::GumbelConfig;
use crate::halving::Halving;
use crate::tree::Node;
use flipside_evaluator::softmax;

/// How much values weigh before any visit.
const C_VISIT: f32 = 50.0;

/// The state of one search. The noise lives here and not in the tree, so a reused subtree has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct GumbelRoot {
    logits: Vec<f32>,
    /// g + logit for each move. By the Gumbel-max trick, its arg max is a sample from the prior.
    noisy_logits: Vec<f32>,
    halving: Halving,
}

impl GumbelRoot {
    pub(crate) fn restart(
        &mut self,
        logits: impl Iterator<Item = f32>,
        config: &GumbelConfig,
        budget: u32,
        rng: &mut impl Rng,
    ) {
        let mut gumbel = || -(-rng.sample::<f32, _>(rand::distr::Open01).ln()).ln();
        self.logits.clear();
        self.logits.extend(logits);
        self.noisy_logits.clear();
        self.noisy_logits.extend(self.logits.iter().map(|logit| gumbel() + logit));
        let score = |index: usize| self.noisy_logits[index];
        self.halving.restart(self.logits.len(), config.considered_moves, budget, score);
    }

    pub(crate) fn select(&mut self, children: &[Node], config: &GumbelConfig) -> usize {
        self.halving.next(|index| score(&self.noisy_logits, children, index, config))
    }

    /// The best by g + logit + σ(q) among the most visited.
    pub(crate) fn winner(&self, children: &[Node], config: &GumbelConfig) -> usize {
        let score = |index| score(&self.noisy_logits, children, index, config);
        let finalists = self.halving.most_visited().iter().copied();
        finalists.max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
    }

    /// Writes the improved policy, softmax(logit + σ(completed Q)), to `policy` (§4, eq. 10 and 11),
    /// and returns its expected value.
    pub(crate) fn improved_policy(
        &self,
        root: &Node,
        children: &[Node],
        config: &GumbelConfig,
        policy: &mut [f32],
    ) -> f32 {
        policy.copy_from_slice(&self.logits);
        softmax(policy);
        let unvisited_value = mixed_value(root, children, policy);
        let completed_q =
            |child: &Node| if child.visits > 0 { child.value } else { unvisited_value };
        let slope = sigma_slope(children, config);
        for ((improved, logit), child) in policy.iter_mut().zip(&self.logits).zip(children) {
            *improved = config.prior_damping * logit + slope * completed_q(child);
        }
        softmax(policy);
        policy
            .iter()
            .zip(children)
            .map(|(probability, child)| probability * completed_q(child))
            .sum()
    }
}

fn score(noisy_logits: &[f32], children: &[Node], index: usize, config: &GumbelConfig) -> f32 {
    noisy_logits[index] + sigma_slope(children, config) * children[index].value
}

/// σ(q) = (c_visit + the most visits) · c_scale · q (eq. 8).
fn sigma_slope(children: &[Node], config: &GumbelConfig) -> f32 {
    let most_visits = children.iter().map(|child| child.visits).max().unwrap_or(0);
    (C_VISIT + most_visits as f32) * config.value_scale
}

/// The stand-in for an unvisited move, the paper's v_mix (appendix D): the evaluator's value for the
/// root, counted as one visit, mixed with the prior-weighted value of the visited moves.
fn mixed_value(root: &Node, children: &[Node], priors: &[f32]) -> f32 {
    let (mut visits, mut visited_priors, mut weighted) = (0.0, 0.0, 0.0);
    for (child, prior) in children.iter().zip(priors).filter(|(child, _)| child.visits > 0) {
        let prior = prior.max(1e-30);
        visits += child.visits as f32;
        visited_priors += prior;
        weighted += prior * child.value;
    }
    (-root.raw_value + visits * weighted / f32::max(visited_priors, 1e-30)) / (1.0 + visits)
}
