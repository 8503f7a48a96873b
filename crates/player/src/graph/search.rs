//! Batch after batch, on every thread, until the budget is spent.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;

use super::batch::Batch;
use super::table::Reserve;
use super::{Aim, Graph, Root};
use crate::team::Team;

/// A batch has one more leaf for each so many visits of the root.
const VISITS_PER_LEAF: u32 = 44;
const MAX_BATCH: u32 = 256;
/// Helpers join once the root has this many visits. Before that they would only meet each other.
const VISITS_BEFORE_HELP: u32 = 256;
/// Beyond this, a count of visits could overflow.
const MAX_VISITS: u32 = 2_000_000_000;

/// What the threads of one search share.
struct Run<'a> {
    graph: &'a Graph,
    root: &'a Root,
    aim: Aim,
    threads: usize,
    budget: u32,
    /// The simulations that are done or under way.
    claimed: &'a AtomicU32,
    halt: &'a AtomicBool,
}

impl Graph {
    /// Runs up to `simulations` from the root, and returns how many there were. It ends early if
    /// there is nothing left to prove, or if `stop`, which only this thread calls, says so.
    pub(crate) fn search(
        &mut self,
        team: &mut Team,
        aim: Aim,
        simulations: u32,
        stop: &dyn Fn(&Self) -> bool,
    ) -> u32 {
        let (claimed, halt) = (AtomicU32::new(0), AtomicBool::new(false));
        loop {
            let mut reserves = std::mem::take(&mut self.reserves);
            let threads = (1 + team.helpers.len()).min(self.table.max_threads());
            reserves.resize_with(threads, Reserve::default);
            self.table.make_room(threads);
            let Some(root) = &self.root else { return 0 };
            let (graph, claimed, halt) = (&*self, &claimed, &halt);
            let run = Run { graph, root, aim, threads, budget: simulations, claimed, halt };
            run.on_all_threads(team, &mut reserves, stop);
            self.reserves = reserves;
            let needs_room = self.table.is_full() || self.table.is_cramped(threads);
            if halt.load(Ordering::Relaxed) || !needs_room {
                return claimed.load(Ordering::Relaxed);
            }
            if self.table.is_full() {
                self.prune(stop);
            }
        }
    }
}

impl Run<'_> {
    fn on_all_threads(
        &self,
        team: &mut Team,
        reserves: &mut [Reserve],
        stop: &dyn Fn(&Graph) -> bool,
    ) {
        let Graph { table, .. } = self.graph;
        let [own_reserve, reserves @ ..] = reserves else { return };
        let mut own = Batch::new(table, team.evaluator, team.solver, own_reserve);
        let goes_on = || {
            let stopped = stop(self.graph);
            if stopped {
                self.halt.store(true, Ordering::Relaxed);
            }
            !stopped
        };
        let root = table.node(self.root.node);
        self.work(&mut own, &|| root.visits.get() < VISITS_BEFORE_HELP && goes_on());
        if self.halt.load(Ordering::Relaxed) || self.is_over() {
            return;
        }
        thread::scope(|scope| {
            for (helper, reserve) in team.helpers.iter_mut().zip(reserves) {
                let help = move || {
                    let (evaluator, solver) = (&mut *helper.evaluator, &mut helper.solver);
                    let mut batch = Batch::new(table, evaluator, solver, reserve);
                    self.work(&mut batch, &|| !self.halt.load(Ordering::Relaxed));
                };
                // A system that refuses threads gets fewer.
                let _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            // Otherwise a panic in this thread's evaluator would wait for the helpers for ever.
            let _guard = HaltOnPanic(self.halt);
            self.work(&mut own, &goes_on);
        });
    }

    /// Runs one batch, and then more for as long as `goes_on`.
    fn work(&self, batch: &mut Batch, goes_on: &dyn Fn() -> bool) {
        while !self.is_over() {
            let size = self.claim();
            if size == 0 {
                return;
            }
            let completed = batch.run(self.root, self.aim, size);
            if completed < size {
                self.claimed.fetch_sub(size - completed, Ordering::Relaxed);
            }
            if !goes_on() {
                return;
            }
        }
    }

    /// Takes a batch from the budget. Its simulations cannot learn from each other, so it stays a
    /// small part of the root's visits. It also stays a small part of this search, which a slow
    /// evaluator then cannot make late.
    fn claim(&self) -> u32 {
        let visits = self.graph.table.node(self.root.node).visits.get();
        let size = |claimed: u32| {
            let wanted = 1 + (visits / VISITS_PER_LEAF).min(claimed / 4);
            wanted.min(MAX_BATCH).min(self.budget - claimed)
        };
        let grown = |claimed| claimed + size(claimed);
        size(self.claimed.update(Ordering::Relaxed, Ordering::Relaxed, grown))
    }

    fn is_over(&self) -> bool {
        let table = &self.graph.table;
        let root = table.node(self.root.node);
        let mut edges = table.edges(root).iter();
        let is_done = match self.aim {
            Aim::BestMove => root.is_solved(),
            Aim::EveryMove => edges.all(|edge| edge.bounds.get().exact().is_some()),
            Aim::Glance => edges.all(|edge| edge.visits.get() > 0),
        };
        is_done
            || table.is_full()
            || table.is_cramped(self.threads)
            || root.visits.get() > MAX_VISITS
    }
}

struct HaltOnPanic<'a>(&'a AtomicBool);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(thread::panicking(), Ordering::Relaxed);
    }
}
