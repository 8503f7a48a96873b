//! The one parallel map: for the games of a match, a file of positions or a list of games to review.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

const STOP_LATENCY: Duration = Duration::from_millis(10);

/// Shares `jobs` among `threads`, and hands their results to `receive` in order, on the calling
/// thread. With one thread, or if the system refuses all, the calling thread does the work.
///
/// Each thread gets a worker of its own from `worker`, which is told the thread's number. A worker
/// is given a job and a flag, and gives up with `None` once the flag is set. That happens when
/// `stop` is set or `receive` returns false. After a stop, what was finished is still received.
pub fn map_in_order<Job, T: Send, Worker: FnMut(Job, &AtomicBool) -> Option<T>>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    stop: &AtomicBool,
    worker: impl Fn(usize) -> Worker + Sync,
    mut receive: impl FnMut(T) -> bool,
) {
    let (jobs, halt) = (Mutex::new(jobs.enumerate()), AtomicBool::new(stop.load(Relaxed)));
    let work = |thread, halt: &AtomicBool, deliver: &mut dyn FnMut((usize, T)) -> bool| {
        let (mut worker, next) =
            (worker(thread), || jobs.lock().unwrap_or_else(PoisonError::into_inner).next());
        while !halt.load(Relaxed)
            && let Some((place, job)) = next()
            && let Some(result) = worker(job, halt)
            && deliver((place, result))
        {}
    };
    thread::scope(|scope| {
        let ((sender, finished), work, halt) = (mpsc::channel(), &work, &halt);
        let spawn = |(thread, sender): (usize, mpsc::Sender<_>)| {
            let send = move || work(thread, halt, &mut |done| sender.send(done).is_ok());
            thread::Builder::new().spawn_scoped(scope, send).ok()
        };
        let senders = std::iter::repeat_n(sender, if threads > 1 { threads } else { 0 });
        if senders.enumerate().filter_map(spawn).count() == 0 {
            return work(0, stop, &mut |(_, result)| receive(result));
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        loop {
            match finished.recv_timeout(STOP_LATENCY) {
                Ok((place, result)) => drop(early.insert(place, result)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(result) = early.remove(&due) {
                if !receive(result) {
                    return halt.store(true, Relaxed);
                }
                due += 1;
            }
            halt.fetch_or(stop.load(Relaxed), Relaxed);
        }
        early.into_values().all(receive);
    });
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    /// Job 0 waits for the flag, or for all others to be done.
    fn received(stops: bool, wanted: usize) -> Vec<usize> {
        let (done, stop, mut received) =
            (&AtomicUsize::new(0), &AtomicBool::new(false), Vec::new());
        let worker = |_| {
            |job, halt: &AtomicBool| {
                while job == 0 && (done.load(Relaxed) < 9 || stops) {
                    if halt.load(Relaxed) {
                        return None;
                    }
                    thread::yield_now();
                }
                stop.fetch_or(done.fetch_add(1, Relaxed) == 8 && stops, Relaxed);
                Some(job)
            }
        };
        map_in_order(0..10, 3, stop, worker, |job| {
            received.push(job);
            received.len() < wanted
        });
        received
    }

    #[test]
    fn results_come_in_order_until_enough_or_a_stop() {
        assert_eq!(received(false, 99), Vec::from_iter(0..10));
        assert_eq!(received(false, 3), [0, 1, 2]);
        assert_eq!(received(true, 99), Vec::from_iter(1..10));
    }

    #[test]
    fn one_thread_is_the_callers() {
        let (worker, mut threads) =
            (|_| |_, _: &AtomicBool| Some(thread::current().id()), Vec::new());
        map_in_order(0..2, 1, &AtomicBool::new(false), worker, |id| {
            threads.push(id);
            true
        });
        assert_eq!(threads, [thread::current().id(); 2]);
    }
}
