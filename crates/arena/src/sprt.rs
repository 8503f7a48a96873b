//! Wald's sequential probability ratio test.

use crate::Tally;
use crate::tally::ELO_SCALE;

/// The chance of each wrong verdict when the truth lies at the other bound.
const ERROR_RATE: f64 = 0.05;

/// A test that ends a match once it can tell a lead of `low` Elo from one of `high`.
///
/// If the true lead lies outside the bounds, at most 5% of verdicts are wrong. Between them either
/// verdict may come. Bounds twice as close need about four times the games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    low: f64,
    high: f64,
}

/// Which of an [`Sprt`]'s bounds the games support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SprtResult {
    /// The lead is below the upper bound.
    Weaker,
    /// The lead is above the lower bound.
    Stronger,
}

impl Sprt {
    /// The test between two leads in Elo, if `low` is less than `high` and both are within ±1000.
    pub fn new(low: f64, high: f64) -> Option<Self> {
        (-1000.0 <= low && low < high && high <= 1000.0).then_some(Self { low, high })
    }

    /// The two leads.
    pub fn bounds(&self) -> (f64, f64) {
        (self.low, self.high)
    }

    /// The test ends when the log-likelihood ratio is this far from zero.
    pub fn threshold(&self) -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log of how much likelier the games are at the upper bound than at the lower, with the
    /// games taken as the coin flips that they are worth.
    pub fn log_likelihood_ratio(&self, tally: &Tally) -> f64 {
        let Some(score) = tally.score().map(|score| score.value) else { return 0.0 };
        let log_likelihood = |elo: f64| {
            let log_odds = elo / ELO_SCALE;
            score * log_odds - log_odds.exp().ln_1p()
        };
        tally.effective_games() * (log_likelihood(self.high) - log_likelihood(self.low))
    }

    /// The verdict, once there is one.
    pub fn verdict(&self, tally: &Tally) -> Option<SprtResult> {
        let ratio = self.log_likelihood_ratio(tally);
        let leaning = if ratio > 0.0 { SprtResult::Stronger } else { SprtResult::Weaker };
        (ratio.abs() >= self.threshold()).then_some(leaning)
    }
}
