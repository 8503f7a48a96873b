//! Monte Carlo graph search: transpositions, the positions that several lines lead to, share one node.
//!
//! It works in discs, and not on the net's scale, on which a mean would understate a large lead.
//!
//! | File | Job |
//! |---|---|
//! | `node`, `table`, `index` | what is stored, and where |
//! | `batch` | simulations, from the root to their leaves and back |
//! | `select`, `expand`, `backup` | the formulas for the way down, the leaf and the way up |
//! | `endgame` | when the solver takes a node over |
//! | `search` | batch after batch, on every thread |
//! | `report` | reading the results |

mod backup;
mod batch;
mod chunks;
mod endgame;
mod expand;
mod index;
mod node;
mod report;
mod search;
mod select;
mod shared;
mod table;

use flipside_evaluator::Bounds;
use flipside_rules::Position;

use self::batch::Batch;
use self::index::Lookup;
use self::node::{NO_NODE, NodeId};
use self::table::{Reserve, Table};
use crate::team::Team;

pub use self::report::MoveFinding;

/// Pruning costs time, so a graph with fewer nodes than this keeps those that it cannot reach.
const NODES_WORTH_PRUNING: usize = 1 << 17;

/// What the simulations at the root are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// To find the best move.
    BestMove,
    /// To give every move a margin that means something.
    EveryMove,
    /// One look at each move that has had none.
    Glance,
}

pub(crate) struct Graph {
    table: Table,
    root: Option<Root>,
    /// One for each thread.
    reserves: Vec<Reserve>,
    nodes_after_pruning: usize,
}

struct Root {
    node: NodeId,
    position: Position,
    /// Where each edge leads. Moves that are equal by symmetry lead to the same one of their
    /// positions, and so have one margin.
    successors: Vec<Position>,
}

impl Graph {
    pub(crate) fn new(bytes: usize) -> Self {
        let table = Table::new(bytes);
        Self { table, root: None, reserves: Vec::new(), nodes_after_pruning: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.reserves.clear();
        (self.root, self.nodes_after_pruning) = (None, 0);
    }

    /// The margin of a position that the search has met, and would keep as a root.
    pub(crate) fn margin_of(&self, position: Position) -> Option<f32> {
        self.root.as_ref().filter(|root| position.empties() <= root.position.empties())?;
        let node = self.table.node(self.table.find(position)?);
        (node.visits.get() > 0).then(|| node.margin.get())
    }

    /// Moves the root to `position` and evaluates it. What is known of it stays, unless it has
    /// more empty squares than the last root, as in a new game.
    pub(crate) fn set_root(
        &mut self,
        position: Position,
        team: &mut Team,
        stop: &dyn Fn() -> bool,
    ) {
        match &self.root {
            Some(old) if old.position == position => return,
            Some(old) if old.position.empties() < position.empties() => self.clear(),
            _ => {}
        }
        let node = self.root_node(position, team);
        self.root = Some(Root { node, position, successors: self.join_equal_moves(node) });
        if self.table.len() > NODES_WORTH_PRUNING.max(4 * self.nodes_after_pruning) {
            self.prune(&|_| stop());
        }
    }

    /// The position's node, with edges and a margin.
    fn root_node(&mut self, position: Position, team: &mut Team) -> NodeId {
        self.table.make_room(1);
        self.reserves.resize_with(self.reserves.len().max(1), Reserve::default);
        let (table, reserve) = (&self.table, &mut self.reserves[0]);
        match table.find_or_add(position, true, reserve) {
            Some(Lookup::Added(id)) => {
                Batch::new(table, team.evaluator, team.solver, reserve)
                    .evaluate_root(table.node(id));
                id
            }
            Some(Lookup::Known(id)) => {
                // The solver names no move, so the root's edges must find its proof again.
                let (node, edges) = (table.node(id), table.edges(table.node(id)));
                if !edges.is_empty() {
                    node.bounds.set(Bounds::UNKNOWN);
                    backup::recompute(node, edges);
                }
                id
            }
            None => {
                self.clear();
                self.root_node(position, team)
            }
        }
    }

    /// The root's successors. It unlinks each edge that is to follow an earlier one.
    fn join_equal_moves(&self, root: NodeId) -> Vec<Position> {
        let node = self.table.node(root);
        let mut successors: Vec<Position> = Vec::new();
        let mut shapes = Vec::new();
        for (index, edge) in self.table.edges(node).iter().enumerate() {
            let next = node.position().play(node.played(index));
            let shape = next.canonical();
            let twin = shapes.iter().position(|&earlier| earlier == shape);
            if twin.is_some() {
                edge.child.set(NO_NODE);
                edge.visits.set(0);
            }
            successors.push(twin.map_or(next, |twin| successors[twin]));
            shapes.push(shape);
        }
        successors
    }

    /// Drops what the root cannot reach, and if that is not enough, what was visited least.
    fn prune(&mut self, stop: &dyn Fn(&Self) -> bool) {
        let Some(root) = &self.root else { return };
        let (table, node) = self.table.pruned(root.node, &|| stop(self));
        self.root.iter_mut().for_each(|root| root.node = node);
        self.nodes_after_pruning = table.len();
        self.table = table;
        self.reserves.clear();
    }
}

/// Within 0.09 of log₂, read off the number's bits. It is the same on every platform.
#[inline]
fn fast_log2(count: f32) -> f32 {
    count.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
