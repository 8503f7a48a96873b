//! What all the seeds of a variant say together.

use flipside_arena::{Estimate, elo_over_seeds};
use serde_json::json;

use super::Trial;
use super::variants::Variant;
use crate::output::{self, Format, NameColumn, count};
use crate::scores;

pub(super) struct Summary<'a> {
    pub(super) name: &'a str,
    /// The Elo of each seed's match.
    pub(super) leads: Vec<f64>,
    pub(super) elo: Option<Estimate>,
    /// The mean self-play games of its runs, and of the base's.
    training_games: [u64; 2],
}

impl<'a> Summary<'a> {
    pub(super) fn new((variant, trials): (&'a Variant, &Vec<Trial>)) -> Self {
        let tallies: Vec<_> = trials.iter().map(|trial| trial.result.tally).collect();
        let total =
            |side: usize| trials.iter().map(|trial| trial.training_games[side]).sum::<u64>();
        Self {
            name: &variant.name,
            leads: tallies.iter().filter_map(|tally| Some(tally.elo()?.value)).collect(),
            elo: elo_over_seeds(&tallies),
            training_games: [0, 1].map(|side| total(side) / trials.len() as u64),
        }
    }

    /// Whether the interval leaves out 0.
    pub(super) fn is_clear(&self) -> bool {
        self.elo.is_some_and(|elo| elo.low > 0.0 || elo.high < 0.0)
    }

    fn verdict(&self) -> &'static str {
        match self.elo {
            _ if self.leads.len() < 2 => "try --seeds 1,2,3",
            Some(elo) if elo.low > 0.0 => "clearly stronger",
            Some(elo) if elo.high < 0.0 => "clearly weaker",
            _ => "no clear difference",
        }
    }
}

pub(super) fn print(summaries: &[Summary], format: Format) -> anyhow::Result<()> {
    if format == Format::Json {
        return summaries.iter().try_for_each(|summary| {
            let [elo, elo_low, elo_high] = scores::fields(summary.elo);
            let [games, base_games] = summary.training_games;
            output::json(&json!({
                "variant": summary.name, "seeds": summary.leads.len(),
                "elo": elo, "elo_low": elo_low, "elo_high": elo_high, "clear": summary.is_clear(),
                "training_games": games, "base_training_games": base_games,
            }))
        });
    }
    let names =
        NameColumn::new(summaries.iter().map(|summary| summary.name).chain(["variant"]), 59);
    let line = |[name, elo, interval, games, verdict]: [&str; 5]| {
        names.row(name, format_args!("  {elo:>5}  {interval:>14}  {games:>13}  {verdict}"))
    };
    line(["variant", "Elo", "95% over seeds", "games trained", ""])?;
    if let Some(first) = summaries.first() {
        line([super::BASE, "0", "", &count(first.training_games[1]), ""])?;
    }
    summaries.iter().try_for_each(|summary| {
        let elo = summary.elo.map(|elo| scores::signed(elo.value));
        let interval = summary.elo.filter(|elo| elo.low.is_finite()).map(scores::elo_interval);
        let [elo, interval] = [elo, interval].map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        line([summary.name, &elo, &interval, &count(summary.training_games[0]), summary.verdict()])
    })
}
