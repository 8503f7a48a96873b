//! The scores that follow a board in a problem file: `G8:+18; H1:+12;`, or just `+18;`.

use flipside_rules::{Game, Move};

use crate::Fault;
use crate::entry::Scores;
use crate::text::{self, pattern};

const SEPARATORS: [char; 2] = [';', '"'];
/// What Edax writes where it has no score.
const NO_SCORE: i32 = -127;

/// Splits what follows a board into the moves played from it and the scores.
pub(super) fn split(text: &str) -> (&str, &str) {
    // A table's further columns are neither.
    if pattern!(r#"^\s*;"?\s*(,[-+\d.e"\s]*)+$"#).is_match(text) {
        return ("", "");
    }
    let is_number = |text: &str| text.trim().parse::<i32>().is_ok();
    let is_scored = |(written, score): (&str, &str)| {
        let is_one_word = !written.trim().contains(' ');
        written.trim().parse::<Move>().is_ok() || (is_one_word && is_number(score))
    };
    let is_score = |entry: &str| is_number(entry) || entry.split_once(':').is_some_and(is_scored);
    let moves = text.split_inclusive(SEPARATORS);
    let moves = moves.take_while(|entry| !is_score(entry.trim_end_matches(SEPARATORS)));
    text.split_at(moves.map(str::len).sum())
}

/// Reads the scores of a game's last position.
pub(super) fn read(text: &str, game: &Game) -> Result<Scores, Fault> {
    let mut scores = Scores::default();
    for entry in text.split(SEPARATORS).map(str::trim).filter(|entry| !entry.is_empty()) {
        let malformed = || {
            let entry = text::excerpt(entry);
            Fault::invalid(format!("{entry:?} is not a scored move such as G8:+18"))
        };
        let (written, score) = entry.split_once(':').unwrap_or(("", entry));
        let score = match score.trim().parse() {
            Ok(NO_SCORE) => continue,
            Ok(score @ -64..=64) => score,
            _ => return Err(malformed()),
        };
        if written.is_empty() {
            if scores.margin.replace(score).is_some() {
                return Err(malformed());
            }
            continue;
        }
        let written: Move = written.trim().parse().map_err(|_| malformed())?;
        match Game::new(game.board()).play(written) {
            Ok(()) => scores.moves.push((written, score)),
            // A game that is over has a score, but no move to give it to.
            Err(_) if written == Move::Pass && game.is_over() => scores.margin = Some(score),
            Err(cause) => {
                return Err(Fault::invalid(format!("{written} is scored, but illegal: {cause}")));
            }
        }
    }
    Ok(scores)
}
