//! Many games between two contestants, on many threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use flipside_rules::Game;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::referee::Referee;
use crate::scoreboard::Scoreboard;
use crate::{Contestant, EarlyEnd, MatchResult, PlayedGame, STOP_LATENCY, Sprt};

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
}

impl<'a> Match<'a> {
    /// A pair of games for each opening, played out on the calling thread.
    pub fn new(openings: &'a [Game]) -> Self {
        Self { openings, pairs: openings.len(), seed: 0, threads: 1, adjudicate: 0, sprt: None }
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
        let mut record = |played: PlayedGame| {
            scoreboard.record(&played);
            watch(&played, &scoreboard.result);
            recorded += 1;
            scoreboard.result.cut_short.is_none()
        };
        let queue =
            Queue { rules: self, contestants: [player, opponent], next: AtomicUsize::new(0) };
        match self.threads.min(self.games()) {
            0 | 1 => queue.work(stop, record),
            threads => queue.share(threads, stop, &mut record),
        }
        let mut result = scoreboard.finish();
        if recorded < self.games() {
            result.cut_short.get_or_insert(EarlyEnd::Stopped);
        }
        result
    }
}

/// The games that no thread has begun.
struct Queue<'a> {
    rules: &'a Match<'a>,
    contestants: [&'a Contestant; 2],
    next: AtomicUsize,
}

impl Queue<'_> {
    /// Plays games until none is left, `stop` is set or `deliver` returns false.
    fn work(&self, stop: &AtomicBool, mut deliver: impl FnMut(PlayedGame) -> bool) {
        let Match { openings, seed, adjudicate, .. } = *self.rules;
        let first_seed: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
        let mut referee = Referee::new(self.contestants, adjudicate);
        while !stop.load(Ordering::Relaxed) {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.rules.games() {
                return;
            }
            let opening = &openings[index / 2 % openings.len()];
            let seeds =
                Xoshiro256PlusPlus::seed_from_u64(first_seed.wrapping_add(index as u64)).random();
            if !referee.play(index, opening, seeds, stop).is_some_and(&mut deliver) {
                return;
            }
        }
    }

    /// As [`work`](Self::work) on several threads. Games are put back in order before they are
    /// delivered, so that a test stops at the same game however the threads ran.
    fn share(
        &self,
        threads: usize,
        stop: &AtomicBool,
        deliver: &mut impl FnMut(PlayedGame) -> bool,
    ) {
        let halt = &AtomicBool::new(stop.load(Ordering::Relaxed));
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            let spawn = |_: &usize| {
                let sender = sender.clone();
                let work = move || self.work(halt, |played| sender.send(played).is_ok());
                thread::Builder::new().spawn_scoped(scope, work).is_ok()
            };
            // A system that refuses threads gets fewer.
            if (0..threads).take_while(spawn).count() == 0 {
                return self.work(stop, deliver);
            }
            drop(sender);

            let (mut early, mut due) = (BTreeMap::new(), 0);
            loop {
                match finished.recv_timeout(STOP_LATENCY) {
                    Ok(played) => drop(early.insert(played.index, played)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                while let Some(played) = early.remove(&due) {
                    due += 1;
                    if !deliver(played) {
                        return halt.store(true, Ordering::Relaxed);
                    }
                }
                halt.fetch_or(stop.load(Ordering::Relaxed), Ordering::Relaxed);
            }
            // After a stop, some games were never finished, and later ones were.
            early.into_values().all(deliver);
        });
    }
}
