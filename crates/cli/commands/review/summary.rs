//! `flipside review --summary`

use flipside_analysis::{Effort, PlayerSummary, Summary, review_many};
use flipside_records::Record;

use crate::interrupt;
use crate::output::{self, Format, NameColumn};
use crate::players::NetAnalyst;

/// Reviews the games, `at_once` at a time. After Ctrl-C it has those that were finished.
pub(super) fn add_up(
    at_once: usize,
    analyst: impl Fn() -> NetAnalyst + Sync,
    records: impl Iterator<Item = Record> + Send,
    effort: Effort,
) -> Summary {
    let (mut summary, spinner) = (Summary::default(), indicatif::ProgressBar::new_spinner());
    let games = records.map(|Record { game, dark, light, .. }| ((dark, light), game));
    let stop = || interrupt::check().is_err();
    review_many(at_once, analyst, games, effort, stop, |(dark, light), review| {
        summary.add(&review, dark.as_deref(), light.as_deref());
        spinner.inc(1);
        spinner.set_message(format!("{} reviewed", output::counted(spinner.position(), "game")));
    });
    spinner.finish_and_clear();
    summary
}

pub(super) fn print(summary: &Summary, format: Format) -> anyhow::Result<()> {
    let players = summary.players();
    if format == Format::Json || players.is_empty() {
        return players.iter().try_for_each(output::json);
    }
    let name = |one: &PlayerSummary| super::printable(&one.player);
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
