//! One search: descend to a leaf, expand it, back its value up.

use flipside_rules::{Position, SquareSet};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::gumbel::GumbelRoot;
use crate::tree::{Node, NodeId, ROOT, Tree};
use crate::{
    Bounds, Evaluation, Evaluator, Limit, RootPolicy, SearchConfig, dirichlet, margin_to_value,
    puct,
};

/// A search ends when its tree has this many. A simulation adds about ten, of 32 bytes each.
const MAX_NODES: usize = 8_000_000;

/// A tree search was given a time, and counts only simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tree search keeps no clock; give it simulations, or use flipside_player::Thinker")]
pub struct NoClock;

/// A search tree and the search that is growing it. The tree outlives a move:
/// [`set_position`](Self::set_position) keeps the part that is still of use.
#[derive(Clone, Debug)]
pub struct Search {
    pub(crate) config: SearchConfig,
    pub(crate) tree: Tree,
    pub(crate) position: Position,
    pub(crate) policy: RootPolicy,
    pub(crate) rng: Xoshiro256PlusPlus,
    pub(crate) gumbel: GumbelRoot,
    pub(crate) noisy_priors: Vec<f32>,
    /// Whether this search's noise is drawn, which must wait until the root has its priors.
    pub(crate) root_is_ready: bool,
    budget: u32,
    simulations: u32,
    /// The current simulation's nodes, from the root down.
    path: Vec<NodeId>,
    /// The legal moves of the leaf that awaits its evaluation.
    pending_moves: Option<SquareSet>,
}

impl Search {
    /// An empty tree for `position`.
    pub fn new(config: SearchConfig, position: Position) -> Self {
        Self {
            config,
            tree: Tree::new(),
            position,
            policy: RootPolicy::Puct,
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            gumbel: GumbelRoot::default(),
            noisy_priors: Vec::new(),
            root_is_ready: false,
            budget: 0,
            simulations: 0,
            path: Vec::new(),
            pending_moves: None,
        }
    }

    /// Moves the root to `position`, and keeps its subtree if the tree has one.
    pub fn set_position(&mut self, position: Position) {
        match self.tree.find(ROOT, self.position, position) {
            Some(ROOT) => {}
            Some(id) => self.tree.keep_subtree(id),
            None => self.tree.clear(),
        }
        self.position = position;
        self.begin(RootPolicy::Puct, 0, 0);
    }

    /// Forgets the tree, and moves the root to `position`.
    pub fn reset(&mut self, position: Position) {
        self.tree.clear();
        self.set_position(position);
    }

    /// Searches by PUCT without noise. Calling it again goes on with the same tree.
    ///
    /// A forced move is searched like any other, since a caller may want its value.
    ///
    /// # Errors
    /// If the limit is a time.
    pub fn think(
        &mut self,
        evaluator: &mut (impl Evaluator + ?Sized),
        limit: Limit,
    ) -> Result<(), NoClock> {
        let Limit::Simulations(simulations) = limit else { return Err(NoClock) };
        self.begin(RootPolicy::Puct, simulations, 0);
        while let Some(leaf) = self.next_leaf() {
            self.apply(&evaluator.evaluate_one(leaf));
        }
        Ok(())
    }

    /// Starts a search that the caller drives with [`next_leaf`](Self::next_leaf) and
    /// [`apply`](Self::apply). All of its noise comes from `seed`.
    pub fn begin(&mut self, policy: RootPolicy, simulations: u32, seed: u64) {
        self.policy = policy;
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        self.root_is_ready = false;
        self.budget = simulations;
        self.simulations = 0;
        self.pending_moves = None;
    }

    /// The next position to evaluate, or `None` once the budget is spent, the root is solved or the
    /// tree is full. Simulations that end in a finished game need no evaluation and run right here.
    pub fn next_leaf(&mut self) -> Option<Position> {
        loop {
            let root = self.tree.node(ROOT);
            if root.bounds.exact().is_some() {
                return None;
            }
            if root.visits > 0 {
                self.draw_root_noise();
                if self.simulations >= self.budget || self.tree.len() >= MAX_NODES {
                    return None;
                }
                self.simulations += 1;
            }
            if let Some(leaf) = self.descend() {
                return Some(leaf);
            }
        }
    }

    /// Takes the evaluation of the leaf that [`next_leaf`](Self::next_leaf) returned. With no leaf
    /// waiting, it does nothing.
    pub fn apply(&mut self, evaluation: &Evaluation) {
        if let (Some(legal), Some(&leaf)) = (self.pending_moves.take(), self.path.last()) {
            self.tree.expand(leaf, legal, evaluation, self.config.prior_temperature);
            self.back_up(-evaluation.bounded_value(), false);
        }
    }

    /// The descents from the root in this search. Evaluating the root itself is not one.
    pub fn simulations(&self) -> u32 {
        self.simulations
    }

    fn draw_root_noise(&mut self) {
        if std::mem::replace(&mut self.root_is_ready, true) {
            return;
        }
        let children = self.tree.children(ROOT);
        match &self.policy {
            RootPolicy::Puct => {}
            RootPolicy::Dirichlet(config) => {
                dirichlet::noisy_priors(children, config, &mut self.rng, &mut self.noisy_priors);
            }
            RootPolicy::Gumbel(config) => {
                let logits =
                    children.iter().map(|child| child.logit(self.config.prior_temperature));
                self.gumbel.restart(logits, config, self.budget, &mut self.rng);
            }
        }
    }

    /// Walks down to a leaf and returns it, or backs up a known result and returns `None`.
    fn descend(&mut self) -> Option<Position> {
        let (mut id, mut position) = (ROOT, self.position);
        self.path.clear();
        loop {
            self.path.push(id);
            let node = self.tree.node(id);
            if let Some(margin) = node.bounds.exact() {
                self.back_up(margin_to_value(margin), true);
                return None;
            }
            if !node.is_expanded() {
                let legal = position.legal_moves();
                if !legal.is_empty() {
                    self.pending_moves = Some(legal);
                    return Some(position);
                }
                if position.is_over() {
                    let (SearchConfig { value_target, proofs, .. }, margin) =
                        (self.config, -position.margin());
                    if proofs {
                        self.tree.node_mut(id).bounds =
                            Bounds::exactly(value_target.proven(margin));
                    }
                    self.back_up(value_target.value(margin), proofs);
                    return None;
                }
                // A pass needs no opinion: go on to the position behind it.
                self.tree.expand_with_pass(id);
            }
            id = self.tree.node(id).child_ids().start + self.select(id);
            position = position.play(self.tree.node(id).played);
        }
    }

    #[inline]
    fn select(&mut self, id: NodeId) -> usize {
        let (parent, children) = (self.tree.node(id), self.tree.children(id));
        let at_noisy_root = id == ROOT && self.root_is_ready;
        match &self.policy {
            RootPolicy::Gumbel(config) if at_noisy_root => self.gumbel.select(children, config),
            RootPolicy::Dirichlet(_) if at_noisy_root => {
                puct::select(parent, children, |index, _| self.noisy_priors[index], &self.config)
            }
            _ => puct::select(parent, children, |_, child| child.prior, &self.config),
        }
    }

    /// Adds a simulation to every node of the path. `value` is for the player who moved into the
    /// last node, and changes sign at every ply because a pass is a ply too.
    ///
    /// Proofs go up with it (MCTS-Solver), and so do minimax values (Lanctot et al. 2014).
    fn back_up(&mut self, mut value: f32, mut proof_changed: bool) {
        let weight = self.config.minimax_weight;
        for (height, &id) in self.path.iter().rev().enumerate() {
            let (mut bounds, mut minimax) = (self.tree.node(id).bounds, value);
            if height > 0 {
                let children = self.tree.children(id);
                if proof_changed {
                    let best = children.iter().map(|child| child.bounds).reduce(Bounds::best_of);
                    let proven = best.map_or(bounds, |best| -best);
                    proof_changed = std::mem::replace(&mut bounds, proven) != proven;
                }
                if weight > 0.0 {
                    minimax = -best_minimax(children);
                }
            }
            value = bounds.clamp(value);
            let node = self.tree.node_mut(id);
            node.visits += 1;
            node.bounds = bounds;
            node.mean += (value - node.mean) / node.visits as f32;
            node.minimax = minimax;
            node.value = bounds.clamp(node.mean + weight * (minimax - node.mean));
            value = -value;
        }
    }
}

fn best_minimax(children: &[Node]) -> f32 {
    children.iter().fold(-1.0, |best, child| {
        let value = std::hint::select_unpredictable(child.visits > 0, child.minimax, -1.0);
        if value > best { value } else { best }
    })
}
