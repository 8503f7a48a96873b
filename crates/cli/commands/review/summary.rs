//! `flipside review --summary`

use flipside_analysis::{Effort, PlayerSummary, Summary, review_many};
use flipside_records::Record;

use crate::interrupt;
use crate::output::{self, Format};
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
    let width = output::column_width(players.iter().map(name).chain(["player".to_owned()]));
    out!(
        "{:width$}  games  moves  mean loss  inaccuracies  mistakes  blunders  most lost in",
        "player"
    )?;
    for one in &players {
        let PlayerSummary { games, moves, mean_loss, inaccuracies, mistakes, blunders, .. } = one;
        let phase = one.worst_phase.map_or("-".to_owned(), |phase| phase.to_string());
        out!(
            "{:width$}  {games:>5}  {moves:>5}  {mean_loss:>9.2}  {inaccuracies:>12}  \
             {mistakes:>8}  {blunders:>8}  {phase}",
            name(one)
        )?;
    }
    Ok(())
}
