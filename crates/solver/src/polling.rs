//! What a thread attends to while it searches: the caller's watcher, and the other threads.

use std::ops::ControlFlow;

use flipside_rules::Position;

use crate::sharing::SharedProbe;
use crate::table::Table;
use crate::{Cancelled, SolveProgress};

/// In nodes, or their worth of other work. It is about a tenth of a millisecond.
const WORK_BETWEEN_LOOKS: u64 = 1 << 12;

pub(crate) type Watcher<'a> = &'a mut dyn FnMut(SolveProgress) -> ControlFlow<()>;

/// Why a thread leaves a node unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    Cancelled,
    /// Another thread has `found` the answer for the node at this depth of the path.
    Settled {
        depth: u8,
        found: i8,
    },
}

pub(crate) struct Poller<'a> {
    table: &'a Table,
    watcher: Watcher<'a>,
    shared: Option<&'a SharedProbe>,
    /// The shared nodes that this thread is in, with their bars, from the root down.
    path: Vec<(Position, i32)>,
    next_look: u64,
    /// This thread's nodes, and how many of them the shared has been told of.
    nodes: u64,
    nodes_told: u64,
    pub(crate) progress: SolveProgress,
}

impl<'a> Poller<'a> {
    pub(crate) fn new(
        table: &'a Table,
        shared: Option<&'a SharedProbe>,
        watcher: Watcher<'a>,
    ) -> Self {
        let (path, next_look, progress) = (Vec::new(), WORK_BETWEEN_LOOKS, SolveProgress::NONE);
        Self { table, watcher, shared, path, next_look, nodes: 0, nodes_told: 0, progress }
    }

    /// Takes the thread's count of nodes, and looks around if that is due.
    #[inline(always)]
    pub(crate) fn tick(&mut self, nodes: u64) -> Result<(), Interruption> {
        self.nodes = nodes;
        if nodes >= self.next_look { self.look() } else { Ok(()) }
    }

    /// Accounts for work that took as long as so many nodes.
    #[inline(always)]
    pub(crate) fn spend(&mut self, work: u64) -> Result<(), Interruption> {
        self.next_look = self.next_look.saturating_sub(work);
        self.tick(self.nodes)
    }

    /// Takes the thread's count of nodes, and gives that of all threads.
    pub(crate) fn total_nodes(&mut self, nodes: u64) -> u64 {
        let untold = nodes - std::mem::replace(&mut self.nodes_told, nodes);
        self.shared.map_or(nodes, |shared| shared.add_nodes(untold))
    }

    /// Calls the watcher.
    pub(crate) fn report(&mut self) -> Result<(), Cancelled> {
        self.progress.nodes = self.total_nodes(self.nodes);
        (self.watcher)(self.progress).continue_value().ok_or(Cancelled)
    }

    #[cold]
    fn look(&mut self) -> Result<(), Interruption> {
        self.next_look = self.nodes + WORK_BETWEEN_LOOKS;
        self.report().map_err(|Cancelled| Interruption::Cancelled)?;
        for (depth, &(position, gamma)) in (0..).zip(&self.path) {
            if let Some(found) = self.table.get(position).settles(gamma) {
                return Err(Interruption::Settled { depth, found: found as i8 });
            }
        }
        Ok(())
    }

    /// Tells the other threads that this one is in a node. If there are any, it gives true, and
    /// [`leave`](Self::leave) must follow.
    #[inline(always)]
    pub(crate) fn enter(&mut self, position: Position, gamma: i32) -> bool {
        let Some(shared) = self.shared else { return false };
        shared.take(position);
        self.path.push((position, gamma));
        true
    }

    /// Ends the last node that was entered, with its own result or with another thread's.
    pub(crate) fn leave(&mut self, result: Result<i32, Interruption>) -> Result<i32, Interruption> {
        if let Some((shared, (position, _))) = self.shared.zip(self.path.pop()) {
            shared.release(position);
        }
        match result {
            Err(Interruption::Settled { depth, found })
                if usize::from(depth) == self.path.len() =>
            {
                Ok(found.into())
            }
            _ => result,
        }
    }

    /// Whether another thread seems to be in this node.
    #[inline(always)]
    pub(crate) fn is_taken(&self, position: Position) -> bool {
        self.shared.is_some_and(|shared| shared.is_taken(position))
    }
}
