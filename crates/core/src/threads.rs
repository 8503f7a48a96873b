//! How the threads of the current pool share a generation.
//!
//! One of them leads the learning, and the rest play. Whenever learning has fallen behind the games,
//! they take shards of its batches too. So both end at about the same time, and a machine with few
//! cores pays nothing for sharing.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::Yield;

use crate::{Host, Played, SelfPlay};

pub(crate) struct Threads<'a> {
    pub(crate) host: &'a Host<'a>,
    /// The share of this generation's steps that are begun, as the bits of a float.
    share_learnt: AtomicU32,
    /// The time in which there was work for every thread.
    parallel_nanoseconds: AtomicU64,
}

impl<'a> Threads<'a> {
    pub(crate) fn new(host: &'a Host<'a>) -> Self {
        Self { host, share_learnt: AtomicU32::new(0), parallel_nanoseconds: AtomicU64::new(0) }
    }

    pub(crate) fn play(&self, selfplay: SelfPlay<'_>) -> Played {
        self.play_beside(selfplay, || ()).0
    }

    /// Plays all games, while the first thread begins with `learn`.
    pub(crate) fn play_beside<T: Send>(
        &self,
        selfplay: SelfPlay<'_>,
        learn: impl FnOnce() -> T + Send,
    ) -> (Played, T) {
        let (learn, clock) = (Mutex::new(Some(learn)), self.host.clock);
        let is_behind =
            || f32::from_bits(self.share_learnt.load(Relaxed)) < selfplay.share_played();
        let help_to_learn = || while is_behind() && rayon::yield_now() == Some(Yield::Executed) {};
        let started = clock();
        let learnt = rayon::broadcast(|thread| {
            let learn = (thread.index() == 0).then(|| learn.lock().ok()?.take()).flatten();
            let learnt = learn.map(|learn| (learn(), clock() - started));
            learnt.iter().for_each(|_| self.set_share_learnt(f32::INFINITY));
            selfplay.work(thread.num_threads(), self.host, help_to_learn);
            learnt
        });
        let (learnt, learning_time) =
            learnt.into_iter().flatten().next().expect("a pool has a first thread");
        // Learning counts its own parallel parts.
        self.count_parallel((clock() - started).saturating_sub(learning_time));
        (selfplay.finish(), learnt)
    }

    pub(crate) fn set_share_learnt(&self, share: f32) {
        self.share_learnt.store(share.to_bits(), Relaxed);
    }

    /// Runs a job that has work for every thread.
    pub(crate) fn in_parallel<T>(&self, job: impl FnOnce() -> T) -> T {
        let (started, result) = ((self.host.clock)(), job());
        self.count_parallel((self.host.clock)() - started);
        result
    }

    pub(crate) fn count_parallel(&self, time: Duration) {
        self.parallel_nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub(crate) fn parallel_seconds(&self) -> f64 {
        Duration::from_nanos(self.parallel_nanoseconds.load(Relaxed)).as_secs_f64()
    }
}
