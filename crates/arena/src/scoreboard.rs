//! Keeping a match's score, game by game.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Concession, PlayedGame, Sprt, SprtResult, Tally};

/// A match is given up after this many forfeits in a row.
const FORFEITS_TO_ABANDON: u32 = 10;

/// How a match stands, for its first contestant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchResult {
    /// The finished games. While the match runs, it grows a pair of games at a time.
    pub tally: Tally,
    /// How many of the finished games differ in their moves.
    pub distinct_games: u64,
    /// The games that either side forfeited. They are not in the tally.
    pub forfeits: u64,
    /// The games that either side resigned. They are in the tally.
    pub resignations: u64,
    /// The games that the player lost on time, and those that its opponent did. They are in the tally.
    pub losses_on_time: [u64; 2],
    /// Why the match ended before its last game, if it did.
    pub cut_short: Option<EarlyEnd>,
}

impl MatchResult {
    /// The score if every forfeited game had been lost, and if every one had been won.
    pub fn score_range(&self) -> (f64, f64) {
        let points = self.tally.wins() as f64 + self.tally.draws() as f64 / 2.0;
        let games = (self.tally.games() + self.forfeits).max(1) as f64;
        (points / games, (points + self.forfeits as f64) / games)
    }
}

/// Why a match ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlyEnd {
    /// Its [`Sprt`] reached a verdict.
    Decided(SprtResult),
    /// The stop flag was set.
    Stopped,
    /// Ten games in a row were forfeited.
    Abandoned,
}

#[derive(Default)]
pub(crate) struct Scoreboard {
    pub(crate) result: MatchResult,
    sprt: Option<Sprt>,
    forfeits_in_a_row: u32,
    seen_games: HashSet<u64>,
    /// How often each pair of games has been played.
    seen_pairs: HashMap<u64, u32>,
    /// The pair whose games are coming in, with their margins and fingerprints.
    pair: usize,
    margins: Vec<i32>,
    fingerprints: Vec<u64>,
}

impl Scoreboard {
    pub(crate) fn new(sprt: Option<Sprt>) -> Self {
        Self { sprt, ..Self::default() }
    }

    /// Takes the games in their order, of which some may be missing.
    pub(crate) fn record(&mut self, played: &PlayedGame) {
        if std::mem::replace(&mut self.pair, played.index / 2) != self.pair {
            self.close_pair();
        }
        if let Ok(margin) = played.margin {
            let moves = fingerprint(&(played.game.start(), played.game.moves()));
            self.result.distinct_games += u64::from(self.seen_games.insert(moves));
            match played.concession {
                Some(Concession::Resignation) => self.result.resignations += 1,
                Some(Concession::Time) => self.result.losses_on_time[usize::from(margin > 0)] += 1,
                None => {}
            }
            self.margins.push(margin);
            self.fingerprints.push(moves);
            self.forfeits_in_a_row = 0;
        } else {
            self.result.forfeits += 1;
            self.forfeits_in_a_row += 1;
        }
        if played.index % 2 == 1 {
            self.close_pair();
            let verdict = self.sprt.and_then(|sprt| sprt.verdict(&self.result.tally));
            self.result.cut_short = verdict.map(EarlyEnd::Decided);
        }
        if self.forfeits_in_a_row >= FORFEITS_TO_ABANDON {
            self.result.cut_short = Some(EarlyEnd::Abandoned);
        }
    }

    pub(crate) fn finish(mut self) -> MatchResult {
        self.close_pair();
        self.result
    }

    fn close_pair(&mut self) {
        if self.margins.is_empty() {
            return;
        }
        let times = self.seen_pairs.entry(fingerprint(&self.fingerprints)).or_default();
        self.result.tally.add_repeat(&self.margins, *times);
        *times += 1;
        self.margins.clear();
        self.fingerprints.clear();
    }
}

fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
