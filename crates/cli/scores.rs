//! Printing match results, as a table or as JSON.

use flipside_arena::{Estimate, MatchResult, Tally};
use serde::Serialize;

use crate::output::{self, Format, NameColumn};

/// One match as JSON. A figure is `null` where no game gives it, or where an interval has no end.
#[derive(Serialize)]
pub(crate) struct ScoreLine<'a> {
    opponent: &'a str,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: Option<f64>,
    score_low: Option<f64>,
    score_high: Option<f64>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    mean_margin: Option<f64>,
    mean_margin_error: Option<f64>,
    distinct_games: u64,
    forfeits: u64,
    resignations: u64,
    losses_on_time: u64,
    opponent_losses_on_time: u64,
}

impl<'a> ScoreLine<'a> {
    pub(crate) fn new(opponent: &'a str, result: &MatchResult) -> Self {
        let tally = &result.tally;
        let [score, score_low, score_high] = fields(tally.score());
        let [elo, elo_low, elo_high] = fields(tally.elo());
        Self {
            opponent,
            games: tally.games(),
            wins: tally.wins(),
            draws: tally.draws(),
            losses: tally.losses(),
            score,
            score_low,
            score_high,
            elo,
            elo_low,
            elo_high,
            mean_margin: tally.mean_margin(),
            mean_margin_error: tally.margin_error(),
            distinct_games: result.distinct_games,
            forfeits: result.forfeits,
            resignations: result.resignations,
            losses_on_time: result.losses_on_time[0],
            opponent_losses_on_time: result.losses_on_time[1],
        }
    }
}

/// The value and the ends of its interval.
pub(crate) fn fields(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    estimate.map_or([None; 3], |e| [e.value, e.low, e.high].map(|x| x.is_finite().then_some(x)))
}

/// Prints each match as it ends.
pub(crate) struct ScoreTable<'a> {
    format: Format,
    /// The heading of the first column, until it is printed with the first row.
    heading: Option<&'a str>,
    names: NameColumn,
}

impl<'a> ScoreTable<'a> {
    /// A table whose first column has this heading, and room for these names.
    pub(crate) fn new(
        format: Format,
        heading: &'a str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let names =
            names.into_iter().map(|name| name.as_ref().to_owned()).chain([heading.to_owned()]);
        Self { format, heading: Some(heading), names: NameColumn::new(names, 67) }
    }

    pub(crate) fn row(&mut self, name: &str, result: &MatchResult) -> anyhow::Result<()> {
        if self.format == Format::Json {
            return output::json(&ScoreLine::new(name, result));
        }
        if let Some(heading) = self.heading.take() {
            let titles = ["won-drawn-lost", "score", "95%", "Elo", "95%", "margin"];
            self.line(heading, titles.map(str::to_owned), "")?;
        }
        let tally = &result.tally;
        let (score, elo) = (tally.score(), tally.elo());
        let error = tally.margin_error().map(|error| format!(" ±{error:.1}")).unwrap_or_default();
        let cells = [
            Some(outcomes(tally)),
            score.map(|score| format!("{}%", percent(score.value))),
            score.map(|score| format!("{}-{}", percent(score.low), percent(score.high))),
            elo.map(|elo| signed(elo.value)),
            elo.map(elo_interval),
            tally.mean_margin().map(|margin| format!("{margin:+.1}{error}")),
        ];
        let mut remarks = String::new();
        if result.forfeits > 0 {
            let (forfeits, (least, most)) = (result.forfeits, result.score_range());
            remarks += &format!(
                "\n  {forfeits} forfeited: with those, {} to {}%",
                percent(least),
                percent(most)
            );
        }
        if result.resignations > 0 {
            remarks += &format!("\n  {} resigned, each as by 64 discs", result.resignations);
        }
        if let [lost, won] = result.losses_on_time
            && lost + won > 0
        {
            remarks += &format!("\n  on time {won} won and {lost} lost, each as by 64 discs");
        }
        if result.distinct_games < tally.games() {
            remarks += &format!("\n  {} distinct", result.distinct_games);
        }
        self.line(name, cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())), &remarks)
    }

    fn line(&self, name: &str, cells: [String; 6], remarks: &str) -> anyhow::Result<()> {
        let [games, score, score_interval, elo, elo_interval, margin] = cells;
        self.names.row(name, format_args!(" {games:>14} {score:>6} {score_interval:>11} {elo:>5} {elo_interval:>14} {margin:>11}{remarks}"))
    }
}

/// Games won, drawn and lost.
pub(crate) fn outcomes(tally: &Tally) -> String {
    format!("{}-{}-{}", tally.wins(), tally.draws(), tally.losses())
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// Whole Elo points with their sign.
pub(crate) fn signed(elo: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:+}", elo.round() + 0.0)
}

pub(crate) fn elo_interval(elo: Estimate) -> String {
    format!("{} to {}", signed(elo.low), signed(elo.high))
}
