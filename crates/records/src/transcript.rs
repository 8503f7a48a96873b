//! A game on one line, which names its start unless that is the usual one.

use flipside_rules::{Game, Start};

use crate::text::pattern;

/// The game as a line that is read back with the same colours: `f5d6` from the tournament start,
/// `standard start: f5d6` from another named one, and otherwise a board with the moves after it.
pub fn write_transcript(game: &Game) -> String {
    let line = match (Start::of(game.start()), game.transcript()) {
        (Some(Start::OF_BARE_MOVES), moves) if !moves.is_empty() => moves,
        (Some(start), moves) => format!("{start} start: {moves}"),
        (None, moves) => format!("{} {moves}", game.start()),
    };
    line.trim_end().to_owned()
}

/// The start that a line names, with the text before and after that.
pub(crate) fn split_at_start(line: &str) -> Option<(&str, Start, &str)> {
    let (before, after) = line.split_once(" start:")?;
    let name = pattern!(r"\w+$").find(before)?;
    Some((&before[..name.start()], name.as_str().parse().ok()?, after))
}
