//! Each player's score against each other.

use std::collections::HashMap;

use flipside_arena::Pairing;

use crate::output::{self, LINE};
use crate::scores::percent;

const CELL: usize = 6;
const LONGEST_NAME: usize = 28;

/// `ranked` has each player's index and name, the strongest first. Columns that do not fit in a
/// line go on in further blocks.
pub(super) fn text(ranked: &[(usize, &str)], pairings: &[Pairing]) -> String {
    let mut scores = HashMap::new();
    for Pairing { player, opponent, tally, .. } in pairings {
        if let Some(score) = tally.score() {
            scores.extend([
                ((*player, *opponent), score.value),
                ((*opponent, *player), 1.0 - score.value),
            ]);
        }
    }
    let places: Vec<_> = (1..)
        .zip(ranked)
        .map(|(place, &(index, name))| (place, index, output::end_of(name, LONGEST_NAME)))
        .collect();
    let width = places.iter().map(|(.., name)| name.chars().count()).max().unwrap_or(0);
    let mut lines =
        vec![String::new(), "Each row's score against each column, in percent".to_owned()];
    for columns in places.chunks((LINE - 4 - width) / CELL) {
        let heading: String = columns.iter().map(|(place, ..)| format!("{place:CELL$}")).collect();
        lines.push(format!("    {:width$}{heading}", ""));
        for (place, player, name) in &places {
            let row: Vec<_> =
                columns.iter().map(|(_, opponent, _)| scores.get(&(*player, *opponent))).collect();
            let cell = |score: &Option<&f64>| {
                format!("{:>CELL$}", score.map_or("-".to_owned(), |score| percent(*score)))
            };
            if row.iter().any(Option::is_some) {
                lines.push(format!(
                    "{place:>3} {name:width$}{}",
                    String::from_iter(row.iter().map(cell))
                ));
            }
        }
    }
    lines.join("\n")
}
