//! Deep solves, with a net to order the moves and with threads to share them.

use std::cell::Cell;
use std::fmt;
use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use flipside_evaluator::Evaluator;
use flipside_rules::{Move, Position};

use crate::cache::Cache;
use crate::guide::Guide;
use crate::polling::Watcher;
use crate::root::Root;
use crate::search::Search;
use crate::sharing::SharedProbe;
use crate::table::Table;
use crate::{Cancelled, Solution, SolveProgress, Solver};

/// With fewer empty squares, a solve is over before a thread has repaid its start.
const THREADED_EMPTIES: usize = 15;
/// How long the calling thread naps between reports, while the others end.
const NAP: Duration = Duration::from_micros(20);

/// A [`Solver`] with a net to order its moves, and perhaps with threads. [`Solver::guided`] makes
/// one.
///
/// Margins are exact whatever the net says. With one thread, the node count and the choice among
/// equal moves repeat too. The watcher runs on the calling thread, several times a millisecond. A
/// net that is not [cheap](Evaluator::is_cheap) is never asked.
pub struct Guided<'a> {
    pub(crate) solver: &'a mut Solver,
    pub(crate) guide: &'a mut dyn Evaluator,
    pub(crate) helpers: Vec<&'a mut (dyn Evaluator + Send)>,
}

impl Guided<'_> {
    /// The exact margin and a move that reaches it. A close `guess` at the margin saves time, and
    /// without one the net guesses.
    ///
    /// # Errors
    /// If the watcher breaks.
    pub fn solve(
        &mut self,
        position: Position,
        guess: Option<i32>,
        mut watcher: impl FnMut(SolveProgress) -> ControlFlow<()>,
    ) -> Result<Solution, Cancelled> {
        self.ask(position, &mut watcher, |root| root.solve(guess))
    }

    /// As [`Solver::score_moves`].
    ///
    /// # Errors
    /// If the watcher breaks.
    pub fn score_moves(
        &mut self,
        position: Position,
        mut watcher: impl FnMut(SolveProgress) -> ControlFlow<()>,
    ) -> Result<Vec<(Move, i32)>, Cancelled> {
        self.ask(position, &mut watcher, |root| root.score_moves())
    }

    fn ask<T>(
        &mut self,
        position: Position,
        watcher: Watcher,
        question: impl FnOnce(&mut Root) -> Result<T, Cancelled>,
    ) -> Result<T, Cancelled> {
        let empties = position.empties();
        let helpers = if empties < THREADED_EMPTIES { &mut [] } else { &mut self.helpers[..] };
        let (table, cache, cache_bytes) =
            self.solver.prepare(empties, 1 + helpers.len(), watcher)?;
        let guide = Guide::new(self.guide);
        let shared = (!helpers.is_empty()).then(SharedProbe::new);
        let shared = shared.as_ref();
        let mut root =
            Root { position, search: Search::new(table, cache, guide, shared, watcher), shared };
        let Some(shared) = shared else { return question(&mut root) };

        thread::scope(|scope| {
            let dismissal = Dismissal(shared);
            let mut threads = Vec::new();
            for net in helpers {
                let work = move || {
                    let mut cache = Cache::default();
                    cache.reset(empties, cache_bytes);
                    help(shared, table, &mut cache, *net);
                };
                // A system that refuses a thread gets fewer.
                let Ok(thread) = thread::Builder::new().spawn_scoped(scope, work) else { break };
                threads.push(thread);
                root.search.poller.report()?;
            }
            let answer = question(&mut root)?;
            drop(dismissal);
            while !threads.iter().all(|thread| thread.is_finished()) {
                thread::sleep(NAP);
                // The answer is there, so it is too late to cancel.
                if root.search.poller.report().is_err() {
                    break;
                }
            }
            Ok(answer)
        })
    }
}

impl fmt::Debug for Guided<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guided").field("threads", &(1 + self.helpers.len())).finish_non_exhaustive()
    }
}

/// Joins in each probe that the calling thread announces. The results reach it through the table.
fn help(shared: &SharedProbe, table: &Table, cache: &mut Cache, net: &mut dyn Evaluator) {
    let round = Cell::new(0);
    let mut watcher = |_| match shared.round() == round.get() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let mut search = Search::new(table, cache, Guide::new(net), Some(shared), &mut watcher);
    while let Some((next, position, gamma)) = shared.next_probe(round.get()) {
        round.set(next);
        let _ = search.probe(position, gamma);
    }
}

/// Ends the other threads however the calling one leaves, even by a panic in its watcher.
struct Dismissal<'a>(&'a SharedProbe);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismiss();
    }
}
