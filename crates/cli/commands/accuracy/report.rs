//! Printing accuracies, as a table or as JSON.

use std::collections::BTreeMap;

use flipside_arena::{Accuracy, JudgedMove};
use serde_json::json;

use super::candidates::Candidate;
use crate::output::{self, Format, NameColumn};
use crate::scores::{self, percent};

pub(super) struct Report {
    format: Format,
    /// Whether each number of empty squares gets a row, below its player's total.
    has_rows: bool,
    names: NameColumn,
    has_begun: bool,
}

impl Report {
    pub(super) fn new(format: Format, candidates: &[Candidate], has_rows: bool) -> Self {
        let titles = candidates.iter().filter(|one| !one.is_earlier_stage()).map(Candidate::title);
        let names = NameColumn::new(titles.chain(["  14 empty".to_owned()]), 54);
        Self { format, has_rows, names, has_begun: false }
    }

    pub(super) fn add(
        &mut self,
        candidate: &Candidate,
        moves: &[JudgedMove],
        skipped: usize,
    ) -> anyhow::Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            if skipped > 0 {
                note!("Positions left out for lack of a choice or of scores: {skipped}");
            }
            if self.format == Format::Text {
                self.line(
                    ["player", "best moves", "share", "95%", "discs lost", "95%"]
                        .map(str::to_owned),
                )?;
            }
        }
        let total = Accuracy::of(moves);
        if let unknown @ 1.. = total.unknown_losses() {
            note!(
                "warning: {unknown} moves of {} have no score, and are not in its mean loss",
                candidate.title()
            );
        }
        self.row(candidate, None, total, skipped)?;
        let mut by_empties = BTreeMap::<_, Vec<_>>::new();
        for one in moves.iter().filter(|_| self.has_rows && !candidate.is_earlier_stage()) {
            by_empties.entry(one.empties).or_default().push(*one);
        }
        by_empties.iter().try_for_each(|(&empties, moves)| {
            self.row(candidate, Some(empties), Accuracy::of(moves), 0)
        })
    }

    fn row(
        &self,
        candidate: &Candidate,
        empties: Option<usize>,
        record: Accuracy,
        skipped: usize,
    ) -> anyhow::Result<()> {
        let ([share, share_low, share_high], [loss, loss_low, loss_high]) =
            (scores::fields(record.best_share()), scores::fields(record.mean_loss()));
        if self.format == Format::Json {
            return output::json(&json!({
                "player": candidate.contestant.name(), "method": candidate.method, "empties": empties,
                "training_seconds": candidate.stage.as_ref().map(|stage| stage.seconds),
                "positions": record.positions(), "best_moves": record.best_moves(),
                "accuracy": share, "accuracy_low": share_low, "accuracy_high": share_high,
                "mean_loss": loss, "mean_loss_low": loss_low, "mean_loss_high": loss_high,
                "unknown_losses": record.unknown_losses(), "skipped": skipped,
            }));
        }
        if candidate.is_earlier_stage() {
            return Ok(());
        }
        let cells = [
            Some(empties.map_or(candidate.title(), |empties| format!("  {empties:>2} empty"))),
            Some(format!("{} of {}", record.best_moves(), record.positions())),
            share.map(|share| format!("{}%", percent(share))),
            share_low
                .zip(share_high)
                .map(|(low, high)| format!("{:.0} to {:.0}", 100.0 * low, 100.0 * high)),
            loss.map(|loss| format!("{loss:.2}")),
            loss_low.zip(loss_high).map(|(low, high)| format!("±{:.2}", (high - low) / 2.0)),
        ];
        self.line(cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())))
    }

    fn line(&self, [name, found, share, shares, loss, losses]: [String; 6]) -> anyhow::Result<()> {
        self.names.row(
            &name,
            format_args!("  {found:>14}  {share:>6}  {shares:>9}  {loss:>10}  {losses:>5}"),
        )
    }
}
