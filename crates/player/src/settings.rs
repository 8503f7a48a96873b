//! How a thinker searches, and in how much memory.

use flipside_mcts::SearchConfig;

/// What [`SearchConfig::max_nodes`] counts: the nodes of a tree search.
const BYTES_PER_TREE_NODE: usize = 32;
/// Beyond this, the graph's nodes could not be numbered in 32 bits.
const MAX_GRAPH_BYTES: u64 = 128 << 30;
/// The solver gains little from a larger table.
const MAX_SOLVER_BYTES: usize = 256 << 20;

/// What stays the same for the life of a [`Thinker`](crate::Thinker).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The search's constants. The default is tuned for the graph, and is not a tree's. Its
    /// `max_nodes` is a further cap on memory, at 32 bytes each.
    pub config: SearchConfig,
    /// The most bytes for the graph and the solver's table together. They are taken as they are
    /// needed.
    pub memory: usize,
}

impl Settings {
    /// Less than this counts as this.
    pub const MIN_MEMORY: usize = 1_000_000;
    /// Enough for about a million positions.
    pub const DEFAULT_MEMORY: usize = 500_000_000;

    /// The default search, in at most this many bytes.
    pub fn with_memory(memory: usize) -> Self {
        Self { memory, ..Self::default() }
    }

    pub(crate) fn solver_bytes(self) -> usize {
        (self.bytes() / 5).min(MAX_SOLVER_BYTES)
    }

    pub(crate) fn graph_bytes(self) -> usize {
        ((self.bytes() - self.solver_bytes()) as u64).min(MAX_GRAPH_BYTES) as usize
    }

    fn bytes(self) -> usize {
        let by_nodes = self.config.max_nodes.saturating_mul(BYTES_PER_TREE_NODE);
        self.memory.min(by_nodes).max(Self::MIN_MEMORY)
    }
}

impl Default for Settings {
    fn default() -> Self {
        let mut config = SearchConfig::default();
        config.exploration = 0.68;
        config.prior_temperature = 3.3;
        config.first_play_penalty = 0.05;
        config.minimax_weight = 0.53;
        config.max_nodes = usize::MAX;
        Self { config, memory: Self::DEFAULT_MEMORY }
    }
}
