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
}

impl Clock {
    /// This much time for the rest of the game.
    pub fn new(left: Duration) -> Self {
        Self { left, ..Self::default() }
    }

    /// Takes a move's time off.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// The time for a move, by the search's `doubt` from 0 to 1.
    pub(crate) fn allowance(self, position: Position, doubt: f32) -> Duration {
        let to_the_end = position.empties().saturating_sub(SOLVED_EMPTIES).div_ceil(2) as u32;
        let moves = if self.moves > 0 { self.moves.min(to_the_end) } else { to_the_end };
        let usable = self.left.saturating_sub(RESERVE);
        // Passes can give one side more than half of the moves, so some is always left over.
        let shares = SETTLED_SHARE + doubt * (DOUBTFUL_SHARE - SETTLED_SHARE);
        let allowed = (usable / (moves + 2)).min(Duration::from_secs(1 << 32));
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
        let mut clock = Clock::new(Duration::from_secs(10));
        for empties in (1..=60).rev() {
            clock.spend(clock.allowance(with_empties(empties), 1.0));
            assert!(clock.left >= RESERVE);
        }
    }

    #[test]
    fn a_close_choice_gets_several_times_as_long_as_a_settled_one() {
        let allowed =
            |doubt| Clock::new(Duration::from_secs(60)).allowance(with_empties(40), doubt);
        assert!(allowed(1.0) > 4 * allowed(0.0) && allowed(0.0) > Duration::from_secs(1));
    }
}
