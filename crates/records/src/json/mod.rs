//! Games in JSON: one object, several in a row, or an array of them.

mod egaroucid;
mod quest;

use flipside_rules::{Game, Start};
use serde_json::{Deserializer, Value};

use crate::cursor::Cursor;
use crate::entry::Entry;
use crate::text::{self, pattern};
use crate::warning::Warnings;
use crate::{Fault, Outcome, Record};

/// Whether a text opens with an object, or an array of objects.
pub(crate) fn opens(text: &[u8]) -> bool {
    let head = text::trimmed(&text[..text.len().min(256)]);
    matches!(head, [b'{' | b'[', ..])
        && pattern!(r#"^\[?\s*\{\s*"[^"]*"\s*:"#).is_match(&String::from_utf8_lossy(head))
}

pub(crate) fn next(text: &mut Cursor<'_>, warnings: &mut Warnings) -> Option<Entry> {
    let begin = text.rest.iter().position(|&byte| byte == b'{');
    text.pass_over(begin.unwrap_or(text.rest.len()), warnings);
    begin?;
    let (line, allowed) = (text.line, &text.rest[..text.rest.len().min(text::MAX_GAME_MIB << 20)]);
    let mut objects = Deserializer::from_slice(allowed).into_iter();
    let (length, record) = match objects.next()? {
        Ok(object) => (objects.byte_offset(), read(&object, warnings.at(line))),
        Err(error) if error.is_eof() && allowed.len() < text.rest.len() => {
            (damaged_length(text.rest), Err(Fault::TooLarge(text::MAX_GAME_MIB)))
        }
        Err(error) => {
            let reason = format!("its JSON is damaged: {error} of the game");
            (damaged_length(text.rest), Err(Fault::invalid(reason)))
        }
    };
    text.take(length);
    Some(Entry::at(line, record))
}

/// Up to the next line that opens a game. An object within a game is indented.
fn damaged_length(text: &[u8]) -> usize {
    let next = text.windows(2).position(|pair| matches!(pair, [b'\n' | b'\r', b'{']));
    next.unwrap_or(text.len())
}

fn read(object: &Value, warnings: &mut Warnings) -> Result<Record, Fault> {
    if let [Some(start), Some(moves)] = ["start", "transcript"].map(|key| object[key].as_str()) {
        return read_own(start, moves, object["out_of_time"].as_str());
    }
    warnings.leave_out("the other fields of the JSON", true);
    if let Some(moves) = object["position"]["moves"].as_array() {
        quest::read(object, moves, warnings)
    } else if let Some(positions) = egaroucid::positions(object) {
        egaroucid::read(object, &positions, warnings)
    } else {
        Err(Fault::invalid("this JSON is neither a game of Othello Quest nor one of Egaroucid"))
    }
}

/// What `flipside play --json` prints.
fn read_own(start: &str, moves: &str, out_of_time: Option<&str>) -> Result<Record, Fault> {
    let start = start.parse().map(Start::board).or_else(|_| start.parse())?;
    let game =
        Game::from_transcript(start, moves).map_err(|error| Fault::of_transcript(error, 0))?;
    let loser = out_of_time.and_then(text::side_named);
    Ok(Record::stating(game, loser.map(|loser| Outcome::WinOnTime(!loser))))
}
