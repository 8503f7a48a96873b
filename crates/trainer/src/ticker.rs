//! Doing something now and then while a job runs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Runs `job` on this thread, and `tick` once a `period` on another until the job ends. The job is
/// told whether the system granted that thread.
pub(crate) fn ticking<T>(
    period: Duration,
    mut tick: impl FnMut() + Send,
    job: impl FnOnce(bool) -> T,
) -> T {
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let watch = move || {
            while done.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        };
        let is_ticking = std::thread::Builder::new().spawn_scoped(scope, watch).is_ok();
        let _until_the_job_ends = working;
        job(is_ticking)
    })
}
