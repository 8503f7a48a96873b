//! The nodes and edges, and keeping them within their memory.

use std::collections::BinaryHeap;
use std::ops::Range;

use flipside_rules::{Position, SquareSet};

use super::chunks::Chunks;
use super::index::{Index, Lookup};
use super::node::{Edge, NO_NODE, Node, NodeId};

/// On average.
const EDGES_PER_NODE: usize = 10;
const BYTES_PER_NODE: usize =
    size_of::<Node>() + EDGES_PER_NODE * size_of::<Edge>() + Index::BYTES_PER_NODE;
const NODES_PER_CHUNK: usize = 64;
const EDGES_PER_CHUNK: usize = 512;
/// More than one thread adds in a batch, with what it holds in reserve.
const NODES_PER_THREAD: usize = 1024;
/// The share of a table that [`Table::pruned`] may fill.
const MAX_SHARE_KEPT: f32 = 1.0 / 3.0;

/// Discs never leave the board, so the graph has no cycles.
pub(super) struct Table {
    bytes: usize,
    nodes: Chunks<Node, NODES_PER_CHUNK>,
    edges: Chunks<Edge, EDGES_PER_CHUNK>,
    index: Index,
}

/// Room that one thread has set aside for its new nodes. It belongs to one table, until that is
/// cleared.
#[derive(Default)]
pub(super) struct Reserve {
    nodes: Range<u32>,
    edges: Range<u32>,
}

impl Table {
    /// A table that takes at most `bytes`, even while it is pruned.
    pub(super) fn new(bytes: usize) -> Self {
        let capacity = (bytes as f32 / (1.0 + MAX_SHARE_KEPT)) as usize / BYTES_PER_NODE;
        Self {
            bytes,
            nodes: Chunks::new(capacity),
            edges: Chunks::new(capacity * EDGES_PER_NODE),
            index: Index::for_nodes(NODES_PER_THREAD),
        }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.index.clear();
    }

    /// How many threads can each have a reserve, and still leave most of the room.
    pub(super) fn max_threads(&self) -> usize {
        (self.nodes.capacity() / NODES_PER_THREAD).max(1)
    }

    /// About how many nodes it holds.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.nodes.is_full() || self.edges.is_full()
    }

    /// Whether the index must grow before these threads run a batch each.
    pub(super) fn is_cramped(&self, threads: usize) -> bool {
        (self.len() + threads * NODES_PER_THREAD).min(self.nodes.capacity()) > self.index.capacity()
    }

    /// Ends that. The index starts small, so that a short search touches little memory.
    pub(super) fn make_room(&mut self, threads: usize) {
        if self.is_cramped(threads) {
            self.index
                .grow((2 * (self.len() + threads * NODES_PER_THREAD)).min(self.nodes.capacity()));
        }
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes.get(id, 1)[0]
    }

    #[inline]
    pub(super) fn edges(&self, node: &Node) -> &[Edge] {
        match node.edge_count.get() {
            0 => &[],
            count => self.edges.get(node.first_edge.get(), count.into()),
        }
    }

    pub(super) fn find(&self, position: Position) -> Option<NodeId> {
        let found =
            self.index.find_or_add(position, |id| self.node(id).position() == position, || None);
        found.map(|(Lookup::Known(id) | Lookup::Added(id))| id)
    }

    /// The position's node, unless it has none and the table is full. If it is to be `expanded`, it
    /// has an edge for each move.
    #[inline]
    pub(super) fn find_or_add(
        &self,
        position: Position,
        expanded: bool,
        reserve: &mut Reserve,
    ) -> Option<Lookup> {
        let is_wanted = |id| {
            let node = self.node(id);
            node.position() == position
                && (!expanded || node.edge_count.get() > 0 || position.is_over())
        };
        self.index.find_or_add(position, is_wanted, || self.add(position, expanded, reserve))
    }

    #[inline]
    pub(super) fn touch(&self, position: Position) -> u64 {
        self.index.touch(position)
    }

    /// A table with only what `root` leads to, and the root's place in it.
    ///
    /// The most visited nodes are copied first, until the room for them is used up or `stop` says
    /// so. An edge whose node is left behind keeps its findings.
    pub(super) fn pruned(&self, root: NodeId, stop: &dyn Fn() -> bool) -> (Self, NodeId) {
        const NODES_BETWEEN_STOPS: usize = 1024;
        let (mut kept, mut reserve) = (Self::new(self.bytes), Reserve::default());
        // For each edge of a copied node: its visits, its old child, its new parent and its index.
        let mut waiting = BinaryHeap::from([(u32::MAX, root, NO_NODE, 0)]);
        let (mut new_root, mut copied) = (NO_NODE, 0);
        while let Some((_, old, parent, index)) = waiting.pop() {
            let (old, old_edges) = (self.node(old), self.edges(self.node(old)));
            kept.make_room(1);
            let id = match kept.find_or_add(old.position(), !old_edges.is_empty(), &mut reserve) {
                Some(Lookup::Known(id)) => id,
                None => break,
                Some(Lookup::Added(id)) => {
                    kept.node(id).copy_findings(old);
                    for (index, (edge, old)) in
                        kept.edges(kept.node(id)).iter().zip(old_edges).enumerate()
                    {
                        edge.copy_findings(old);
                        if old.child.get() != NO_NODE {
                            waiting.push((old.visits.get(), old.child.get(), id, index as u8));
                        }
                    }
                    id
                }
            };
            match parent {
                NO_NODE => new_root = id,
                _ => kept.edges(kept.node(parent))[usize::from(index)].child.set(id),
            }
            copied += 1;
            let is_crowded = kept.nodes.share_used().max(kept.edges.share_used()) > MAX_SHARE_KEPT;
            if is_crowded || copied % NODES_BETWEEN_STOPS == 0 && stop() {
                break;
            }
        }
        (kept, new_root)
    }

    #[inline]
    fn add(&self, position: Position, expanded: bool, reserve: &mut Reserve) -> Option<NodeId> {
        let squares = if expanded { position.legal_moves() } else { SquareSet::EMPTY };
        let has_pass = expanded && squares.is_empty() && !position.is_over();
        let edge_count = squares.len() as u16 + u16::from(has_pass);
        let first_edge = self.edges.take(&mut reserve.edges, edge_count.into())?;
        let id = self.nodes.take(&mut reserve.nodes, 1)?;
        let node = self.node(id);
        node.mover.set(position.mover());
        node.opponent.set(position.opponent());
        node.squares.set(squares);
        node.first_edge.set(first_edge);
        node.edge_count.set(edge_count);
        Some(id)
    }
}
