//! `flipside review --summary`

use std::sync::OnceLock;

use flipside_analysis::{Effort, PlayerSummary, Review, Summary, review_many};
use flipside_records::Record;

use super::Chosen;
use crate::interrupt;
use crate::output::{self, Format, NameColumn};
use crate::players::NetAnalyst;

/// Reviews the games, `at_once` at a time, and hands each to `keep`. After Ctrl-C, or once `keep`
/// has failed, it has those that were finished.
pub(super) fn add_up(
    at_once: usize,
    analyst: impl Fn() -> NetAnalyst + Sync,
    games: impl Iterator<Item = Chosen> + Send,
    effort: Effort,
    mut keep: impl FnMut(&Record, &Review) -> anyhow::Result<()>,
) -> (Summary, anyhow::Result<()>) {
    let (mut summary, spinner) = (Summary::default(), indicatif::ProgressBar::new_spinner());
    let failure = OnceLock::new();
    let games = games.map(|Chosen { found, sides }| {
        let game = found.record.game.clone();
        ((found.record, sides), game)
    });
    let stop = || interrupt::check().is_err() || failure.get().is_some();
    review_many(at_once, analyst, games, effort, stop, |(record, sides), review| {
        summary.add_sides(&review, record.dark.as_deref(), record.light.as_deref(), &sides);
        if let Err(cause) = keep(&record, &review) {
            failure.get_or_init(|| cause);
        }
        spinner.inc(1);
        spinner.set_message(format!("{} reviewed", output::counted(spinner.position(), "game")));
    });
    spinner.finish_and_clear();
    (summary, failure.into_inner().map_or(Ok(()), Err))
}

pub(super) fn print(summary: &Summary, format: Format) -> anyhow::Result<()> {
    let players = summary.players();
    if format == Format::Json || players.is_empty() {
        return players.iter().try_for_each(output::json);
    }
    let name = |one: &PlayerSummary| output::printable(&one.player);
    let names = NameColumn::new(players.iter().map(name).chain(["player".to_owned()]), 62);
    names.row(
        "player",
        format_args!(" games  moves  loss inaccuracies mistakes blunders worst phase"),
    )?;
    for one in &players {
        let PlayerSummary { games, moves, mean_loss, inaccuracies, mistakes, blunders, .. } = one;
        let phase = one.worst_phase.map_or("-".to_owned(), |phase| phase.to_string());
        names.row(&name(one), format_args!(" {games:>5} {moves:>6} {mean_loss:>5.2} {inaccuracies:>12} {mistakes:>8} {blunders:>8} {phase}"))?;
    }
    Ok(())
}
