//! How much of a game's time one move may use.

use std::time::Duration;

use flipside_rules::Position;

/// Kept back for the pipe and for the referee's own delays.
const RESERVE: Duration = Duration::from_millis(100);
/// The solver plays the moves after this many empty squares in next to no time.
const SOLVED_EMPTIES: usize = 14;
/// A move takes from this much of its share, where the choice is settled …
const SETTLED_SHARE: f32 = 0.45;
/// … to this much, where two moves look alike.
const DOUBTFUL_SHARE: f32 = 2.5;

/// One side's time for a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that it has.
    pub left: Duration,
    /// How many moves `left` must last for, or 0 for the rest of the game.
    pub moves: u32,
    /// What each move may take once `left` is gone.
    pub overtime_a_move: Duration,
    /// What is added after each move.
    pub increment: Duration,
}

impl Clock {
    /// This much time for the rest of the game.
    pub fn new(left: Duration) -> Self {
        Self { left, ..Self::default() }
    }

    /// This much time, and `increment` more after each move.
    pub fn with_increment(left: Duration, increment: Duration) -> Self {
        Self { increment, ..Self::new(left) }
    }

    /// Takes a move's time off, and adds the increment.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time).saturating_add(self.increment);
    }

    /// The time for a move, by the search's `doubt` from 0 to 1.
    pub(crate) fn allowance(self, position: Position, doubt: f32) -> Duration {
        let to_the_end = position.empties().saturating_sub(SOLVED_EMPTIES).div_ceil(2) as u32;
        let moves = if self.moves > 0 { self.moves.min(to_the_end) } else { to_the_end };
        let usable = self.left.saturating_sub(RESERVE);
        // Passes can give one side more than half of the moves, so some is always left over.
        let shares = SETTLED_SHARE + doubt * (DOUBTFUL_SHARE - SETTLED_SHARE);
        let to_come = self.increment.saturating_mul(moves);
        let allowed =
            (usable.saturating_add(to_come) / (moves + 2)).min(Duration::from_secs(1 << 32));
        allowed.mul_f32(shares).min(usable / 2).max(self.overtime_a_move / 2)
    }
}

#[cfg(test)]
mod tests {
    use flipside_rules::SquareSet;

    use super::*;

    fn with_empties(empties: u32) -> Position {
        Position::new(SquareSet(u64::MAX << empties), SquareSet::EMPTY).unwrap()
    }

    #[test]
    fn a_side_that_makes_every_move_in_doubt_still_ends_with_time() {
        for increment in [0, 10, 60_000].map(Duration::from_millis) {
            let mut clock = Clock::with_increment(Duration::from_secs(1), increment);
            for empties in (1..=60).rev() {
                let allowed = clock.allowance(with_empties(empties), 1.0);
                assert!(allowed + RESERVE <= clock.left);
                clock.spend(allowed);
            }
        }
    }

    #[test]
    fn an_increment_is_spent() {
        let second = Duration::from_secs(1);
        let allowed = |clock: Clock| clock.allowance(with_empties(50), 0.5);
        assert!(
            allowed(Clock::with_increment(5 * second, second))
                > allowed(Clock::new(5 * second)) + second
        );
    }

    #[test]
    fn a_close_choice_gets_several_times_as_long_as_a_settled_one() {
        let allowed =
            |doubt| Clock::new(Duration::from_secs(60)).allowance(with_empties(40), doubt);
        assert!(allowed(1.0) > 4 * allowed(0.0) && allowed(0.0) > Duration::from_secs(1));
    }
}
