//! What the controller has sent while the engine was thinking.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flipside_evaluator::Limit;
use flipside_player::Effort;

/// A script sends `quit` along with its questions, and still wants their answers. So a search that
/// takes no longer than this is finished.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub(crate) struct Overheard {
    /// Those of NBoard that are not yet answered. Each asks the engine to stop thinking.
    pings: Arc<AtomicU64>,
    is_leaving: Arc<AtomicBool>,
}

impl Overheard {
    /// `None` is the end of the input.
    pub(crate) fn hear(&self, line: Option<&str>, counts_pings: bool) {
        let is_id = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        match line.map_or(Some("quit"), |line| line.split_whitespace().find(|word| !is_id(word))) {
            Some("ping") if counts_pings => drop(self.pings.fetch_add(1, Relaxed)),
            Some("quit") => self.is_leaving.store(true, Relaxed),
            _ => {}
        }
    }

    pub(crate) fn answer_ping(&self) {
        // Without a listener, no ping was counted.
        self.pings.update(Relaxed, Relaxed, |pings| pings.saturating_sub(1));
    }

    /// Says when to stop a search that begins now. A clock may make it shorter than its limit.
    pub(crate) fn stop(&self, Effort { limit, clock, .. }: Effort) -> impl Fn() -> bool + Copy {
        let is_long = clock.is_none() && matches!(limit, Limit::Time(time) if time > PATIENCE);
        let started = Instant::now();
        move || {
            self.pings.load(Relaxed) > 0
                || (self.is_leaving.load(Relaxed) && (is_long || started.elapsed() > PATIENCE))
        }
    }
}
