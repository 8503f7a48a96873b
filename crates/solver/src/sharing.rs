//! What the threads of one solve tell each other.
//!
//! All run the same probe on one table. They spread out because each puts off the moves that
//! another has taken, and they leave a node once the table settles it (ABDADA). No thread waits for
//! another's result, so one that the system suspends holds up nobody.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use flipside_rules::Position;

use crate::knowledge::{hash, place};

/// Threads keep out of each other's way in nodes with at least this many empty squares.
pub(crate) const SHARED_EMPTIES: usize = 11;
/// Several times the nodes that a hundred threads are in.
const MARKS: usize = 1 << 12;

/// What the calling thread wants of the others.
#[derive(Clone, Copy)]
enum Order {
    Wait,
    Probe(Position, i32),
    Quit,
}

pub(crate) struct SharedProbe {
    order: Mutex<Order>,
    /// How many orders there have been. It changes only while `order` is locked.
    round: AtomicUsize,
    new_order: Condvar,
    nodes: AtomicU64,
    /// The hashes of nodes that threads are in. They only steer, so races and collisions are harmless.
    marks: Vec<AtomicU64>,
}

impl SharedProbe {
    pub(crate) fn new() -> Self {
        Self {
            order: Mutex::new(Order::Wait),
            round: AtomicUsize::new(0),
            new_order: Condvar::new(),
            nodes: AtomicU64::new(0),
            marks: (0..MARKS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// Turns all threads to this probe.
    pub(crate) fn announce(&self, position: Position, gamma: i32) {
        self.give(Order::Probe(position, gamma));
    }

    /// Ends all threads.
    pub(crate) fn dismiss(&self) {
        self.give(Order::Quit);
    }

    /// Waits for a probe later than that of round `done`, and gives its round, position and gamma.
    pub(crate) fn next_probe(&self, done: usize) -> Option<(usize, Position, i32)> {
        let mut order = self.lock();
        loop {
            match *order {
                Order::Quit => return None,
                Order::Probe(position, gamma) if self.round() != done => {
                    return Some((self.round(), position, gamma));
                }
                _ => order = self.new_order.wait(order).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }

    pub(crate) fn round(&self) -> usize {
        self.round.load(Relaxed)
    }

    /// Adds to the count of all threads' nodes, and gives it.
    pub(crate) fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    pub(crate) fn take(&self, position: Position) {
        self.mark(position).store(hash(position), Relaxed);
    }

    pub(crate) fn release(&self, position: Position) {
        if self.is_taken(position) {
            self.mark(position).store(0, Relaxed);
        }
    }

    pub(crate) fn is_taken(&self, position: Position) -> bool {
        self.mark(position).load(Relaxed) == hash(position)
    }

    fn mark(&self, position: Position) -> &AtomicU64 {
        &self.marks[place(position, MARKS)]
    }

    fn give(&self, new: Order) {
        let mut order = self.lock();
        *order = new;
        self.round.fetch_add(1, Relaxed);
        self.new_order.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Order> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
