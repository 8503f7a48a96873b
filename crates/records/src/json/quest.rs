//! The games of Othello Quest.

use flipside_rules::{Color, Game, Move, Start};
use serde_json::Value;

use crate::record::play_written;
use crate::warning::Warnings;
use crate::{Fault, Outcome, Record, text};

pub(super) fn read(
    object: &Value,
    moves: &[Value],
    warnings: &mut Warnings,
) -> Result<Record, Fault> {
    let (mut game, mut stated) = (Game::new(Start::Tournament.board()), None);
    for (entry, ply) in moves.iter().zip(1..) {
        let (written, ending) = (entry["m"].as_str(), entry["s"].as_str());
        match written.map(str::trim) {
            Some("-") => play_written(&mut game, Move::Pass, ply)?,
            Some(square) => {
                let written = square.parse().map_err(|cause| Fault::Unreadable { ply, cause })?;
                play_written(&mut game, written, ply)?;
            }
            None if ending.is_some() => {}
            None => return Err(Fault::invalid(format!("ply {ply} has no square as its \"m\""))),
        }
        if let Some(ending) = ending {
            stated = read_ending(ending, &game, warnings);
        }
    }
    let known = |value: &Value| value.as_str().and_then(text::known);
    Ok(Record {
        dark: known(&object["players"][0]["name"]),
        light: known(&object["players"][1]["name"]),
        date: known(&object["created"]),
        ..Record::stating(game, stated)
    })
}

fn read_ending(ending: &str, game: &Game, warnings: &mut Warnings) -> Option<Outcome> {
    let (board, ending) = (game.board(), ending.trim().to_ascii_uppercase());
    if ending.starts_with("LOSE:TIME") {
        return Some(Outcome::WinOnTime(!board.to_move()));
    }
    if ending.starts_with("LOSE:") {
        return Some(Outcome::Win(!board.to_move()));
    }
    // The difference does not say whose it is, so only a final board can.
    let difference = ending.strip_prefix("SCORE:").and_then(|discs| discs.parse::<i32>().ok());
    let counted = board.discs(Color::Dark).len().abs_diff(board.discs(Color::Light).len());
    let on_board = [counted as u32, board.margin_for(Color::Dark).unsigned_abs()];
    match difference.map(i32::unsigned_abs) {
        Some(discs) if game.is_over() && on_board.contains(&discs) => None,
        Some(0) => Some(Outcome::Margin(0)),
        _ => {
            let ending = text::excerpt(&ending);
            warnings.add(format_args!(
                "passed over the ending {ending:?}: it names no winner, and the moves do not end so"
            ));
            None
        }
    }
}
