//! Many games between two contestants, on many threads.

use std::sync::atomic::AtomicBool;

use flipside_parallel::map_in_order;
use flipside_rules::Game;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::referee::Table;
use crate::scoreboard::Scoreboard;
use crate::{Clock, Contestant, EarlyEnd, MatchResult, PlayedGame, Sprt};

/// The conditions of a match. Each opening is played twice, with the colours exchanged.
///
/// Results do not depend on the number of threads, if the players' moves do not.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Match<'a> {
    /// Where the games begin, in order. After the last they start over.
    pub openings: &'a [Game],
    /// How many pairs of games to play.
    pub pairs: usize,
    /// The source of the players' chance.
    pub seed: u64,
    /// How many games are played at once. With 1, they are played on the calling thread.
    pub threads: usize,
    /// Score a game by perfect play from this many empty squares. At 0, games are played out.
    pub adjudicate: usize,
    /// A test that may end the match early.
    pub sprt: Option<Sprt>,
    /// Each side's time for a game. A player who oversteps it loses.
    pub clock: Option<Clock>,
}

impl<'a> Match<'a> {
    /// A pair of games for each opening, played out on the calling thread.
    pub fn new(openings: &'a [Game]) -> Self {
        Self {
            openings,
            pairs: openings.len(),
            seed: 0,
            threads: 1,
            adjudicate: 0,
            sprt: None,
            clock: None,
        }
    }

    /// How many games a whole match has.
    pub fn games(&self) -> usize {
        if self.openings.is_empty() { 0 } else { self.pairs.saturating_mul(2) }
    }

    /// Plays the match, and returns `player`'s result.
    ///
    /// `watch` gets each game, in order and on the calling thread, with the result so far. Setting
    /// `stop` drops the games under way and returns what has been finished.
    pub fn play(
        &self,
        player: &Contestant,
        opponent: &Contestant,
        stop: &AtomicBool,
        mut watch: impl FnMut(&PlayedGame, &MatchResult),
    ) -> MatchResult {
        let (mut scoreboard, mut recorded) = (Scoreboard::new(self.sprt), 0);
        let record = |played: PlayedGame| {
            scoreboard.record(&played);
            watch(&played, &scoreboard.result);
            recorded += 1;
            scoreboard.result.cut_short.is_none()
        };
        let new_worker = |_| {
            let mut table = Table::new(self, [player, opponent]);
            move |index: usize, stop: &AtomicBool| table.play(index, stop)
        };
        // In order, so that a test stops at the same game however the threads ran.
        map_in_order(0..self.games(), self.threads.min(self.games()), stop, new_worker, record);
        let mut result = scoreboard.finish();
        if recorded < self.games() {
            result.cut_short.get_or_insert(EarlyEnd::Stopped);
        }
        result
    }

    /// The result of games that a [`Referee`](crate::Referee) has run, in their order.
    pub fn result_of(games: &[PlayedGame]) -> MatchResult {
        let mut scoreboard = Scoreboard::new(None);
        games.iter().for_each(|played| scoreboard.record(played));
        scoreboard.finish()
    }

    /// For the player and the opponent.
    pub fn seeds_of_game(&self, index: usize) -> [u64; 2] {
        let first_seed: u64 = Xoshiro256PlusPlus::seed_from_u64(self.seed).random();
        Xoshiro256PlusPlus::seed_from_u64(first_seed.wrapping_add(index as u64)).random()
    }
}
