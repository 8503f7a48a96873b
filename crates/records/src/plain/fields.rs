//! The `Key: value` lines and the result below a game, as Othello Sensei and people write them.

use flipside_rules::Game;

use super::line::{Kind, Line, Lines};
use crate::details::{Details, Key};
use crate::warning::Warnings;
use crate::{leftovers, text};

/// More than a game has.
const MAX_FIELDS: usize = 16;

/// Reads those that belong to the game above, and do not head the next one.
pub(super) fn read_later(lines: &mut Lines<'_>, details: &mut Details, warnings: &mut Warnings) {
    let mut goes_on = !head_next_game(*lines);
    while goes_on && !details.are_senseis() {
        let read = lines.next_if(|line| match line.kind {
            Kind::Field(key, value) if !details.has(key) => {
                details.set(key, &value, warnings.at(line.number));
                Some(())
            }
            Kind::Players(dark, light) if !details.names_a_side() => {
                details.set_players(&dark, &light);
                Some(())
            }
            Kind::Result(outcome) => {
                details.state(outcome, warnings.at(line.number));
                Some(())
            }
            _ => None,
        });
        goes_on = read.is_some();
    }
    if details.are_senseis() {
        skip_notes(lines, warnings);
    }
}

/// Moves past a web address that only repeats the game, and any title above it.
pub(super) fn skip_link(lines: &mut Lines<'_>, game: &Game) {
    let mut ahead = *lines;
    let repeats =
        |text: &str| text.contains("://") && text.to_lowercase().contains(&game.transcript());
    let mut prose = ahead.by_ref().take(2).take_while(|line| matches!(line.kind, Kind::Prose));
    if !game.moves().is_empty() && prose.any(|line| repeats(&line.text)) {
        *lines = ahead;
    }
}

/// Whether a gap follows, then fields, and then without a gap a game.
fn head_next_game(lines: Lines<'_>) -> bool {
    if !text::lines(lines.text.rest).next().is_some_and(text::is_blank) {
        return false;
    }
    let mut above = None;
    for line in lines.take(MAX_FIELDS) {
        let touches = above.replace(line.number).is_none_or(|above| above + 1 == line.number);
        match line.kind {
            Kind::Field(key, _) if touches && key != Key::Notes => {}
            Kind::Moves(_) | Kind::Board(_) | Kind::Row(_) | Kind::Grid(_) | Kind::Turn(..) => {
                return touches;
            }
            _ => break,
        }
    }
    false
}

/// Sensei's notes are free text, up to the moves and the round of another game.
fn skip_notes(lines: &mut Lines<'_>, warnings: &mut Warnings) {
    let (mut ahead, is_round) =
        (*lines, |line: Line| matches!(line.kind, Kind::Field(Key::Round, _)));
    while let Some(line) = ahead.next() {
        if matches!(line.kind, Kind::Moves(_)) && ahead.take(1).any(is_round) {
            return;
        }
        *lines = ahead;
        leftovers::check(&line.text, warnings.at(line.number));
    }
}
