//! What one position may cost, and keeping to it.

use std::fmt;
use std::time::Duration;

use flipside_evaluator::Limit;
use flipside_rules::Position;
use web_time::Instant;

use crate::Clock;

/// About what one core takes to solve a position of 20 empty squares.
const SECONDS_AT_20_EMPTIES: f32 = 0.12;
/// Each further empty square multiplies the work by about this.
const GROWTH: f32 = 2.3;
/// A solve as short as this is tried even if there is no time at all.
const FREE_SECONDS: f32 = 1e-4;
/// No clock has time for a solve beyond this.
const MAX_TIMED_SOLVE: usize = 32;
/// A helper is worth starting for this much work.
const SIMULATIONS_PER_HELPER: u32 = 2_000;
const TIME_PER_HELPER: Duration = Duration::from_millis(2);

/// How hard to think about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// When the search ends. A time includes the solver's.
    pub limit: Limit,
    /// Positions with at most this many empty squares are solved exactly, if there is time.
    pub solve_from: usize,
    /// The mover's clock, which may end the work before `limit` does.
    pub clock: Option<Clock>,
}

impl Effort {
    /// Enough for a hint or one analysis, in a fraction of a second.
    pub const ANALYSIS: Self = Self::new(Limit::Simulations(100_000), 18);

    /// Enough to review a whole game in a few seconds.
    pub const REVIEW: Self = Self::new(Limit::Simulations(8_000), 18);

    /// A limit that leaves every move's time to the clock.
    pub const BY_THE_CLOCK: Limit = Limit::Time(Duration::from_secs(1 << 30));

    /// The same effort, within a clock if there is one.
    #[must_use]
    pub const fn on(self, clock: Option<Clock>) -> Self {
        Self { clock, ..self }
    }

    /// A search up to `limit`, or the solver from `solve_from` empty squares.
    pub const fn new(limit: Limit, solve_from: usize) -> Self {
        Self { limit, solve_from, clock: None }
    }

    /// The `solve_from` that suits a limit. For simulations it is where a solve takes about as
    /// long, and at least 14, but a raw policy gets no solver. With a time, the solver goes as deep
    /// as that allows.
    pub fn solve_from_for(limit: Limit) -> usize {
        match limit {
            Limit::Simulations(0) => 0,
            Limit::Simulations(count) => {
                (5.0 + 3.0 * f64::from(count).log10()).round().clamp(14.0, 26.0) as usize
            }
            _ => MAX_TIMED_SOLVE,
        }
    }

    pub(crate) fn simulations(self) -> u32 {
        match self.limit {
            Limit::Simulations(count) => count,
            _ => u32::MAX,
        }
    }

    /// The most helpers that a search can keep busy.
    pub(crate) fn helpers(self) -> usize {
        match self.limit {
            Limit::Time(time) => time.div_duration_f32(TIME_PER_HELPER) as usize,
            _ => (self.simulations() / SIMULATIONS_PER_HELPER) as usize,
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Limit::Simulations(0) => f.write_str("raw policy"),
            Limit::Simulations(1) => f.write_str("1 simulation a move"),
            Limit::Time(Duration::ZERO) => f.write_str("the opponent's time a move"),
            Self::BY_THE_CLOCK => f.write_str("as long as the clock allows"),
            Limit::Time(time) => write!(f, "{time:?} a move"),
            _ => write!(f, "{} simulations a move", self.simulations()),
        }?;
        match self.solve_from {
            0 => f.write_str(", no solver"),
            MAX_TIMED_SOLVE if matches!(self.limit, Limit::Time(_)) => {
                f.write_str(", solver as time allows")
            }
            empties => write!(f, ", solver from {empties} empty squares"),
        }
    }
}

/// The one clock of a move, for its search and its solver alike.
pub(crate) struct Timer {
    started: Instant,
    effort: Effort,
    position: Position,
}

impl Timer {
    pub(crate) fn start(effort: Effort, position: Position) -> Self {
        Self { started: Instant::now(), effort, position }
    }

    /// Whether `share` of the move's time has passed. Under a game clock, that time grows with
    /// `doubt`.
    pub(crate) fn has_used(&self, share: f32, doubt: impl FnOnce() -> f32) -> bool {
        self.seconds(doubt).is_some_and(|all| self.started.elapsed().as_secs_f32() >= share * all)
    }

    /// Whether to try a solve that is `work` times an ordinary one, in `share` of the time.
    pub(crate) fn allows_solve(&self, work: f32, share: f32) -> bool {
        let empties = self.position.empties();
        let expected = work * SECONDS_AT_20_EMPTIES * GROWTH.powi(empties as i32 - 20);
        empties <= self.effort.solve_from
            && self.seconds(|| 1.0).is_none_or(|all| expected <= (share * all).max(FREE_SECONDS))
    }

    fn seconds(&self, doubt: impl FnOnce() -> f32) -> Option<f32> {
        let by_clock = self.effort.clock.map(|clock| clock.allowance(self.position, doubt()));
        let by_limit = match self.effort.limit {
            Limit::Time(time) => Some(time),
            _ => None,
        };
        by_clock.into_iter().chain(by_limit).min().map(|time| time.as_secs_f32())
    }
}
