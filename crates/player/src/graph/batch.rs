//! A batch of simulations: descend to some leaves, evaluate them together, back their margins up.
//!
//! The simulations go down together and part only where they choose different moves, so a node
//! that several of them pass is read once and updated once.

use std::ops::BitXor;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::Position;
use flipside_solver::Solver;

use super::expand::Expansion;
use super::index::Lookup;
use super::node::{Edge, NO_NODE, Node};
use super::select::{Allocation, Puct};
use super::table::{Reserve, Table};
use super::{Aim, Root, backup, endgame};

/// One thread's work on a table.
pub(super) struct Batch<'a> {
    table: &'a Table,
    evaluator: &'a mut dyn Evaluator,
    logits_per_disc: Option<f32>,
    solver: &'a mut Solver,
    reserve: &'a mut Reserve,
    /// The root first, and every step after its parent.
    steps: Vec<Step<'a>>,
    /// Steps that wait for their node to be looked up, and so still hold their parent's.
    unlinked: Vec<(Step<'a>, Position)>,
    allocation: Allocation,
    leaves: Vec<&'a Node>,
    positions: Vec<Position>,
    evaluations: Vec<Evaluation>,
}

/// Some simulations that have come to a node along an edge.
#[derive(Clone, Copy)]
struct Step<'a> {
    parent: usize,
    /// The root has none.
    edge: Option<&'a Edge>,
    node: &'a Node,
    /// What the edge had before this step.
    margin_before: f32,
    arrived: u32,
    /// Those that found something to do. The others met a leaf that was taken, and do not count.
    completed: u32,
    /// Whether they went on to the node's edges, so that it must be recomputed.
    went_on: bool,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        table: &'a Table,
        evaluator: &'a mut dyn Evaluator,
        solver: &'a mut Solver,
        reserve: &'a mut Reserve,
    ) -> Self {
        Self {
            table,
            logits_per_disc: evaluator.logits_per_disc(),
            evaluator,
            solver,
            reserve,
            steps: Vec::new(),
            unlinked: Vec::new(),
            allocation: Allocation::new(),
            leaves: Vec::new(),
            positions: Vec::new(),
            evaluations: Vec::new(),
        }
    }

    /// Runs up to `simulations` from the root, and returns how many it completed.
    pub(super) fn run(&mut self, root: &Root, aim: Aim, simulations: u32) -> u32 {
        self.leave_root(root, aim, simulations);
        let mut next = 1;
        while next < self.steps.len() || !self.unlinked.is_empty() {
            // All lookups wait until no other step is left, to be made together.
            if next == self.steps.len() {
                self.link();
            }
            let ply = next..self.steps.len();
            next = ply.end;
            self.warm_cache(&self.steps[ply.clone()]);
            ply.for_each(|at| self.descend(at));
        }
        self.evaluate_leaves();
        self.back_up()
    }

    /// Gives a new root its margin and its priors.
    pub(super) fn evaluate_root(&mut self, root: &'a Node) {
        self.begin_leaf(root);
        self.evaluate_leaves();
    }

    fn leave_root(&mut self, root: &Root, aim: Aim, simulations: u32) {
        let node = self.table.node(root.node);
        let (edges, puct) = (self.table.edges(node), self.puct(node));
        self.steps.clear();
        self.steps.push(Step {
            parent: 0,
            edge: None,
            node,
            margin_before: 0.0,
            arrived: simulations,
            completed: 0,
            went_on: true,
        });
        self.allocation.for_aim(aim, node, edges, &puct, simulations);
        while let Some((index, count)) = self.allocation.next() {
            self.follow(0, &edges[index], count, &puct, || root.successors[index]);
        }
    }

    #[inline]
    fn puct(&self, node: &Node) -> Puct {
        Puct::at(node, self.logits_per_disc.is_some())
    }

    /// Reads a little of each node, so that their misses of the cache overlap.
    fn warm_cache(&self, steps: &[Step]) {
        let of_node = |step: &Step| step.node.first_edge.get() ^ step.node.visits.get();
        let of_edges = |step: &Step| match self.table.edges(step.node) {
            all @ [first, .., last] => {
                first.visits.get() ^ all[all.len() / 2].visits.get() ^ last.visits.get()
            }
            _ => 0,
        };
        std::hint::black_box(steps.iter().map(of_node).fold(0, u32::bitxor));
        std::hint::black_box(steps.iter().map(of_edges).fold(0, u32::bitxor));
    }

    /// Ends the step's simulations at its node, or sends them on.
    #[inline]
    fn descend(&mut self, at: usize) {
        let Step { node, arrived, completed, .. } = self.steps[at];
        if completed > 0 || node.is_pending() {
            return;
        }
        if !node.is_solved() && endgame::is_due(node) {
            endgame::solve(node, self.solver);
        }
        if node.is_solved() {
            self.steps[at].completed = 1;
            return;
        }
        let (edges, puct) = (self.table.edges(node), self.puct(node));
        self.steps[at].went_on = true;
        self.allocation.by_puct(node, edges, &puct, arrived);
        while let Some((index, count)) = self.allocation.next() {
            let successor = || node.position().play(node.played(index));
            self.follow(at, &edges[index], count, &puct, successor);
        }
    }

    /// Sends simulations along an edge. Their visits and their virtual loss (Chaslot et al. 2008) are
    /// stored at once, for other threads to see. The way back up takes the loss off again.
    #[inline]
    fn follow(
        &mut self,
        parent: usize,
        edge: &'a Edge,
        simulations: u32,
        puct: &Puct,
        successor: impl FnOnce() -> Position,
    ) {
        let step = Step {
            parent,
            edge: Some(edge),
            node: self.steps[parent].node,
            margin_before: edge.margin.get(),
            arrived: simulations,
            completed: 0,
            went_on: false,
        };
        edge.margin.set(puct.margin(edge, simulations));
        edge.visits.set(edge.visits.get() + simulations);
        match edge.child.get() {
            NO_NODE => self.unlinked.push((step, successor())),
            child => self.steps.push(Step { node: self.table.node(child), ..step }),
        }
    }

    /// Finds or adds the nodes of the edges that had none.
    fn link(&mut self) {
        let touched = self.unlinked.iter().fold(0, |sum, (_, next)| sum ^ self.table.touch(*next));
        std::hint::black_box(touched);
        while let Some((mut step, position)) = self.unlinked.pop() {
            let Some(edge) = step.edge else { continue };
            let expanded = position.empties() > endgame::SOLVED_AT_ONCE;
            let Some(lookup) = self.table.find_or_add(position, expanded, self.reserve) else {
                edge.margin.set(step.margin_before);
                edge.visits.set(edge.visits.get().saturating_sub(step.arrived));
                continue;
            };
            let (Lookup::Known(id) | Lookup::Added(id)) = lookup;
            let parent = std::mem::replace(&mut step.node, self.table.node(id));
            edge.child.set(id);
            if let Lookup::Added(_) = lookup {
                step.node.margin.set(-parent.margin.get());
                step.completed = u32::from(self.begin_leaf(step.node));
            }
            self.steps.push(step);
        }
    }

    /// Solves a new node or queues it for the net. False if it must pass, and so the descent goes on.
    #[inline]
    fn begin_leaf(&mut self, node: &'a Node) -> bool {
        if node.edge_count.get() == 0 {
            endgame::solve(node, self.solver);
        } else if node.must_pass() {
            return false;
        } else {
            self.leaves.push(node);
            self.positions.push(node.position());
        }
        true
    }

    fn evaluate_leaves(&mut self) {
        let count = self.positions.len();
        if count == 0 {
            return;
        }
        if self.evaluations.len() < count {
            self.evaluations.resize(count, Evaluation::flat(0.0));
        }
        self.evaluator.evaluate(&self.positions, &mut self.evaluations[..count]);
        self.positions.clear();
        let mut expansion = Expansion::new(self.logits_per_disc);
        for (node, evaluation) in self.leaves.drain(..).zip(&self.evaluations) {
            expansion.store(evaluation, node, self.table.edges(node));
        }
    }

    fn back_up(&mut self) -> u32 {
        while let Some(step) = self.steps.pop() {
            if step.went_on {
                backup::recompute(step.node, self.table.edges(step.node));
            }
            let Some(edge) = step.edge else { return step.completed };
            edge.visits.set(edge.visits.get().saturating_sub(step.arrived - step.completed));
            backup::refresh(edge, step.node, step.margin_before, step.completed);
            self.steps[step.parent].completed += step.completed;
        }
        0
    }
}
