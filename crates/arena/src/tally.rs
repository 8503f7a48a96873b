//! Results added up, and what they say about strength.
//!
//! The games of one opening are not independent: a lopsided opening gives each player a win, and a
//! misjudged one gives the same player both. So every variance here is taken between openings.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// 95% of a normal distribution lies within this many standard deviations.
pub(crate) const Z_95: f64 = 1.959_964;
/// Elo points to one unit of log-odds.
pub(crate) const ELO_SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// The variance, in openings, that is assumed before any is seen. It keeps an interval honest when
/// all openings ended alike.
const PRIOR_VARIANCE: f64 = 0.5;

/// An estimate and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// Half of the interval. Where that has only one end, it is the distance to that.
    pub fn error(&self) -> f64 {
        let (below, above) = (self.value - self.low, self.high - self.value);
        if (below + above).is_finite() { below.midpoint(above) } else { below.min(above) }
    }
}

/// One player's finished games against one opponent.
///
/// ```
/// use flipside_arena::Tally;
///
/// let mut tally = Tally::default();
/// tally.add_opening(&[10, -4]);
/// tally.add_opening(&[2, 0]);
/// assert_eq!((tally.wins(), tally.draws(), tally.losses()), (2, 1, 1));
/// assert_eq!(tally.score().unwrap().value, 0.625);
/// assert_eq!(tally.mean_margin(), Some(2.0));
/// ```
// Stored field by field: a new one needs a new version of the ladder results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
    points: GroupSums,
    margins: GroupSums,
}

impl Tally {
    /// The tally of independent games of which only the outcomes are known. It has no margins.
    pub fn from_counts(wins: u32, draws: u32, losses: u32) -> Self {
        let [won, drawn, lost] = [wins, draws, losses].map(f64::from);
        let (games, total) = (won + drawn + lost, won + drawn / 2.0);
        let points =
            GroupSums { games, total, games2: games, total2: won + drawn / 4.0, cross: total };
        let [wins, draws, losses] = [wins, draws, losses].map(u64::from);
        Self { wins, draws, losses, points, margins: GroupSums::default() }
    }

    /// Adds the player's final margins in the games from one opening.
    pub fn add_opening(&mut self, margins: &[i32]) {
        self.add_repeat(margins, 0);
    }

    /// Adds games that were played move for move `earlier` times before. They count in the score,
    /// but join their copies in one group and so are no new evidence.
    pub(crate) fn add_repeat(&mut self, margins: &[i32], earlier: u32) {
        let mut points = 0.0;
        for margin in margins {
            let (count, worth) = match margin.cmp(&0) {
                Ordering::Greater => (&mut self.wins, 1.0),
                Ordering::Equal => (&mut self.draws, 0.5),
                Ordering::Less => (&mut self.losses, 0.0),
            };
            *count += 1;
            points += worth;
        }
        let games = margins.len() as f64;
        self.points.add(games, points, earlier);
        self.margins.add(games, margins.iter().copied().map(f64::from).sum(), earlier);
    }

    /// The games won.
    pub fn wins(&self) -> u64 {
        self.wins
    }

    /// The games drawn.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// The games lost.
    pub fn losses(&self) -> u64 {
        self.losses
    }

    /// All games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, where a draw is half a win. It is `None` without games.
    ///
    /// The interval is Wilson's, for as many coin flips as the games are worth.
    pub fn score(&self) -> Option<Estimate> {
        let value = self.points.mean()?;
        let pull = Z_95 * Z_95 / self.effective_games();
        let center = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if value == 0.0 { 0.0 } else { center - reach };
        let high = if value == 1.0 { 1.0 } else { center + reach };
        Some(Estimate { value, low, high })
    }

    /// The player's lead in Elo points. It is `None` without games.
    ///
    /// A score of 0 or 1 is rated as if one more game had been drawn. The interval then has an
    /// infinite end, since such a score sets no limit on that side.
    pub fn elo(&self) -> Option<Estimate> {
        let score = self.score()?;
        let least = 0.5 / (self.points.games + 1.0);
        let elo = |score: f64| ELO_SCALE * (score / (1.0 - score)).ln();
        let (value, low, high) =
            (elo(score.value.clamp(least, 1.0 - least)), elo(score.low), elo(score.high));
        Some(Estimate { value, low, high })
    }

    /// The mean lead in discs. It is `None` without margins.
    pub fn mean_margin(&self) -> Option<f64> {
        self.margins.mean()
    }

    /// The standard error of the mean margin. It is `None` before a second opening.
    pub fn margin_error(&self) -> Option<f64> {
        let groups = self.margins.groups();
        (groups > 1.0)
            .then(|| (self.margins.scatter() * groups / (groups - 1.0)).sqrt() / self.margins.games)
    }

    /// How many independent games without draws would fix the score as well as these do.
    pub(crate) fn effective_games(&self) -> f64 {
        let Some(score) = self.points.mean() else { return 0.0 };
        let groups = self.points.groups();
        let prior = PRIOR_VARIANCE * self.points.games2 / groups;
        // The scatter is greatest if every opening is either all won or all lost.
        let greatest = score * (1.0 - score) * self.points.games2;
        groups * (greatest + prior) / (self.points.scatter() + prior)
    }
}

/// Sums over groups of games, which give the mean a game and its variance between groups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct GroupSums {
    games: f64,
    total: f64,
    /// Σ games², over the groups.
    games2: f64,
    /// Σ total².
    total2: f64,
    /// Σ games · total.
    cross: f64,
}

impl GroupSums {
    /// Adds a group, or one more copy to a group that holds `earlier` copies.
    fn add(&mut self, games: f64, total: f64, earlier: u32) {
        let growth_of_square = 2.0 * f64::from(earlier) + 1.0;
        self.games += games;
        self.total += total;
        self.games2 += growth_of_square * games * games;
        self.total2 += growth_of_square * total * total;
        self.cross += growth_of_square * games * total;
    }

    fn mean(&self) -> Option<f64> {
        (self.games > 0.0).then(|| self.total / self.games)
    }

    /// The number of groups, or somewhat fewer if their sizes differ.
    fn groups(&self) -> f64 {
        if self.games > 0.0 { self.games * self.games / self.games2 } else { 0.0 }
    }

    /// Σ (total − mean · games)².
    fn scatter(&self) -> f64 {
        let mean = self.mean().unwrap_or(0.0);
        (self.total2 - 2.0 * mean * self.cross + mean * mean * self.games2).max(0.0)
    }
}
