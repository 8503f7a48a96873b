//! The rules, for pages that know none.

use std::fmt::Display;
use std::str::FromStr;

use flipside_records::opening_name;
use flipside_rules::{Board, Color, Game, Start};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::CallError;

/// A game as the pages hold it.
#[derive(Debug, Deserialize, Serialize)]
pub struct GameSpec {
    /// The name of a start, or a board string.
    start: String,
    moves: String,
}

impl GameSpec {
    pub(crate) fn of(game: &Game) -> Self {
        Self { start: game.start().to_string(), moves: game.transcript() }
    }

    /// The game, with a forced pass at its end played too.
    pub(crate) fn game(&self) -> Result<Game, CallError> {
        let start = match self.start.parse::<Start>() {
            Ok(start) => start.board(),
            Err(unknown) => self.start.parse().map_err(|_| CallError::bad_request(unknown))?,
        };
        let mut game = Game::from_transcript(start, &self.moves).map_err(CallError::bad_request)?;
        game.pass_if_forced();
        Ok(game)
    }
}

/// For serde: a board, a square or the like from its text.
pub(crate) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<T, D::Error> {
    String::deserialize(from)?.parse().map_err(D::Error::custom)
}

/// Every position of a game.
///
/// # Errors
/// If its start or one of its moves is faulty.
pub fn replay(spec: &GameSpec) -> Result<Vec<Value>, CallError> {
    let game = spec.game()?;
    let mut positions = vec![describe(game.start(), None, "")];
    let mut transcript = String::new();
    for (board, played) in game.turns() {
        transcript.extend(played.square().map(|square| square.to_string()));
        positions.push(describe(board.play(played), Some(played.to_string()), &transcript));
    }
    Ok(positions)
}

fn describe(board: Board, played: Option<String>, transcript: &str) -> Value {
    let winner = [Color::Light, Color::Dark].into_iter().find(|&side| board.margin_for(side) > 0);
    let result = json!({ "winner": winner.map(|side| side.to_string()) });
    let legal: Vec<_> = board.position().legal_moves().map(|square| square.to_string()).collect();
    json!({
        "board": board.to_string(),
        "to_move": board.to_move().to_string(),
        "legal": legal,
        "discs": { "light": board.discs(Color::Light).len(), "dark": board.discs(Color::Dark).len() },
        "played": played,
        "moves": transcript,
        "opening": opening_name(board.position()),
        "result": board.position().is_over().then_some(result),
    })
}
