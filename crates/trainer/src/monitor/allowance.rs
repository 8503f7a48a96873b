//! Keeping rating matches within their share of the time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flipside_arena::{Contestant, Tally, generate_openings};
use flipside_core::{MonitorConfig, play_match};
use flipside_net::Device;
use flipside_rules::Start;
use serde::{Deserialize, Serialize};

use crate::stopwatch::Stopwatch;
use crate::ticker::ticking;

/// The first matches have no known cost, and get at least this long.
const MIN_TIME: Duration = Duration::from_secs(1);
const MAX_TIME: Duration = Duration::from_secs(24 * 3600);
const STOP_LATENCY: Duration = Duration::from_millis(20);

/// The conditions of a net's matches.
pub(crate) struct Matches<'a> {
    pub(crate) config: &'a MonitorConfig,
    pub(crate) device: &'a Device,
    pub(crate) due: Due,
    pub(crate) stop: &'a AtomicBool,
}

/// When matches are played.
#[derive(Clone, Copy)]
pub(crate) enum Due {
    /// If their share of this time covers them.
    IfAffordable { seconds_trained: f64 },
    /// Now, for at most this long.
    Now { seconds: f64 },
}

/// What one kind of match has cost so far, in one thread's seconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Allowance {
    seconds_spent: f64,
    expected_cost: f64,
}

impl Allowance {
    /// Plays so many `games` against each opponent, if that is due for matches that have this `share`
    /// of the time. The openings are the same every time, so that ratings differ by the net alone.
    pub(super) fn spend(
        &mut self,
        share: f32,
        games: usize,
        player: &Contestant,
        opponents: &[Contestant],
        matches: &Matches<'_>,
    ) -> Option<Tally> {
        let left = match matches.due {
            _ if share == 0.0 => return None,
            Due::Now { seconds } => seconds,
            Due::IfAffordable { seconds_trained } => {
                Some(seconds_trained * f64::from(share) - self.seconds_spent)
                    .filter(|&left| left > self.expected_cost)?
            }
        };
        let left = Duration::try_from_secs_f64(left).ok()?.clamp(MIN_TIME, MAX_TIME);
        let openings = generate_openings(Start::Standard, games.div_ceil(2), 0);
        let play = |stop: &AtomicBool| play_match(player, opponents, &openings, stop);
        let (tally, seconds) = Stopwatch::during(|watch| {
            let is_late = || watch.seconds() >= left.as_secs_f64();
            (until(is_late, matches.stop, play), watch.seconds())
        });
        // A short match cannot fill many threads, and counting them all would leave a large machine unrated.
        let cost = seconds * rayon::current_num_threads().min(2) as f64;
        self.seconds_spent += cost;
        // Matches that ran out of time are tried again when there is much more.
        self.expected_cost = cost * if tally.is_some() { 1.25 } else { 4.0 };
        tally
    }
}

/// Runs `job` with a stop flag that follows `stop`, and is also set once it is late.
fn until<T>(
    is_late: impl Fn() -> bool + Sync,
    stop: &AtomicBool,
    job: impl FnOnce(&AtomicBool) -> T,
) -> T {
    let give_up = &AtomicBool::new(false);
    let is_over = || stop.load(Ordering::Relaxed) || is_late();
    let watch = || give_up.store(is_over(), Ordering::Relaxed);
    ticking(STOP_LATENCY, watch, |is_watched| job(if is_watched { give_up } else { stop }))
}
