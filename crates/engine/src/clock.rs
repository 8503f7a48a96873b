//! How much of a clock one move may use.

use std::time::Duration;

use flipside_rules::Position;

/// Kept back for the pipe and for the referee's own delays.
const RESERVE: Duration = Duration::from_millis(100);

/// One side's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) left: Duration,
    /// How many moves `left` must last for, or 0 for the rest of the game.
    pub(crate) moves: u32,
    /// What each move may take once `left` is gone.
    pub(crate) overtime_a_move: Duration,
}

impl Clock {
    pub(crate) fn allowance(self, position: Position) -> Duration {
        let to_the_end = position.empties().div_ceil(2) as u32;
        let moves = if self.moves > 0 { self.moves.min(to_the_end) } else { to_the_end };
        // Passes can give one side more than half of the moves, so one share is left over.
        let share = self.left.saturating_sub(RESERVE) / (moves + 1);
        share.max(self.overtime_a_move / 2)
    }

    pub(crate) fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }
}

/// Reads a number of seconds. A clock that has run out may be negative.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    // Longer than any game, and short enough for a `Duration`.
    const MOST: f64 = 1e8;
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| seconds.is_finite());
    let seconds = seconds.ok_or_else(|| format!("{text:?} is not a number of seconds"))?;
    Ok(Duration::from_secs_f64(seconds.clamp(0.0, MOST)))
}

/// Reads a GGF time: `90`, `1:30` or `0:01:30`, before any slash or comma.
pub(crate) fn ggf_time(text: &str) -> Option<Duration> {
    let mut parts = text.split(['/', ',']).next()?.split(':');
    parts.try_fold(Duration::ZERO, |total, part| {
        total.checked_mul(60)?.checked_add(seconds(part).ok()?)
    })
}

#[cfg(test)]
mod tests {
    use flipside_rules::SquareSet;

    use super::*;

    #[test]
    fn a_side_that_makes_every_move_still_ends_with_time() {
        let mut clock = Clock { left: Duration::from_secs(10), ..Clock::default() };
        for empties in (1..=60).rev() {
            let position = Position::new(SquareSet(u64::MAX << empties), SquareSet::EMPTY).unwrap();
            let allowance = clock.allowance(position);
            assert!(allowance > Duration::ZERO);
            clock.spend(allowance);
        }
        assert!(clock.left >= RESERVE);
    }

    #[test]
    fn reads_ggf_times() {
        let read = |text| ggf_time(text).map(|time| time.as_secs_f64());
        assert_eq!(read("15:00//02:00"), Some(900.0));
        assert_eq!(read("1:00:01.5"), Some(3601.5));
        assert_eq!([read(""), read("soon"), read("NaN")], [None; 3]);
    }
}
