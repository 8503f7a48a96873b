//! Timing a match's moves, and giving the first player as long as its opponent takes.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use flipside_arena::{Clock, Contestant, Player, PlayerError};
use flipside_rules::{Game, Square};
use serde::Serialize;

/// For the first player's moves until the opponent has made one.
const FIRST_MOVE_TIME: Duration = Duration::from_millis(1);
/// Forced and solved moves take next to no time. What they save is spread over this many moves, so
/// that the openings and the middle games get alike.
const MOVES_TO_SPEND: f64 = 60.0;
/// Time that the first player has overdrawn is paid back sooner.
const MOVES_TO_REPAY: f64 = 5.0;
/// How much longer than its opponent a player may take in a match at equal time.
const TOLERANCE: f64 = 1.05;

/// One side's moves so far. Passes are not among them.
#[derive(Clone, Copy, Default)]
struct Moves {
    count: u64,
    seconds: f64,
    slowest: f64,
}

impl Moves {
    fn add(&mut self, seconds: f64) {
        self.count += 1;
        self.seconds += seconds;
        self.slowest = self.slowest.max(seconds);
    }

    fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.seconds / self.count as f64)
    }

    /// The time for the next move, by which the mean comes to be the opponent's.
    fn allowance(self, opponent: Self) -> Duration {
        let Some(mean) = opponent.mean() else { return FIRST_MOVE_TIME };
        let saved = mean * self.count as f64 - self.seconds;
        let moves = if saved > 0.0 { MOVES_TO_SPEND } else { MOVES_TO_REPAY };
        Duration::from_secs_f64((mean + saved / moves).max(0.0))
    }
}

/// The times of a match, as JSON has them. They are `null` for a side that made no move.
#[derive(Serialize)]
pub(crate) struct Pace {
    pub(crate) move_seconds: Option<f64>,
    pub(crate) opponent_move_seconds: Option<f64>,
    slowest_move_seconds: Option<f64>,
}

impl Pace {
    /// Whether the first player took too long for the match to count as one at equal time.
    pub(crate) fn is_unequal(&self) -> bool {
        let means = self.move_seconds.zip(self.opponent_move_seconds);
        means.is_some_and(|(own, other)| own > TOLERANCE * other)
    }
}

/// Times both sides of one match, over all of its threads.
#[derive(Clone)]
pub(crate) struct MoveTimer {
    sides: Arc<Mutex<[Moves; 2]>>,
    equal_time: bool,
}

impl MoveTimer {
    pub(crate) fn new(equal_time: bool) -> Self {
        Self { sides: Arc::default(), equal_time }
    }

    /// The first player and its opponent, with their moves timed.
    pub(crate) fn timed(&self, contestants: [&Contestant; 2]) -> [Contestant; 2] {
        [0, 1].map(|side| {
            let (contestant, timer) = (contestants[side].clone(), self.clone());
            Contestant::new(contestants[side].name(), move || Timed {
                player: contestant.player(),
                side,
                timer: timer.clone(),
            })
        })
    }

    pub(crate) fn pace(&self) -> Pace {
        let [own, opponent] = *self.sides();
        Pace {
            move_seconds: own.mean(),
            opponent_move_seconds: opponent.mean(),
            slowest_move_seconds: own.mean().map(|_| own.slowest),
        }
    }

    fn sides(&self) -> MutexGuard<'_, [Moves; 2]> {
        self.sides.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Timed {
    player: Box<dyn Player>,
    side: usize,
    timer: MoveTimer,
}

impl Player for Timed {
    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }

    fn prepare(&mut self, stop: &AtomicBool) -> Result<(), PlayerError> {
        self.player.prepare(stop)
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        if self.timer.equal_time && self.side == 0 {
            let [own, opponent] = *self.timer.sides();
            self.player.set_move_time(own.allowance(opponent));
        }
        self.time(|player| player.choose(game, stop))
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        clocks: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        self.time(|player| player.choose_on_clock(game, clocks, stop))
    }
}

impl Timed {
    fn time(
        &mut self,
        choose: impl FnOnce(&mut dyn Player) -> Result<Square, PlayerError>,
    ) -> Result<Square, PlayerError> {
        let started = Instant::now();
        let square = choose(&mut *self.player)?;
        let seconds = started.elapsed().as_secs_f64();
        self.timer.sides()[self.side].add(seconds);
        Ok(square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_means_meet_though_a_third_of_the_moves_take_no_time() {
        let [mut own, mut opponent] = [Moves::default(); 2];
        for game in 0..100 {
            for number in 0..26 {
                let allowed = own.allowance(opponent).as_secs_f64();
                own.add(if number < 17 { allowed } else { 0.0 });
                opponent.add(if number < 19 { 0.02 + 0.01 * f64::from(game % 3) } else { 0.001 });
            }
            assert!(own.seconds < TOLERANCE * opponent.seconds, "after game {game}");
        }
        assert!(own.seconds > 0.98 * opponent.seconds);
    }
}
