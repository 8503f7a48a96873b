//! Opening and saving game records.

use axum::Json;
use axum::extract::{Query, State};
use flipside_records::{Record, RecordFormat, Records};
use flipside_rules::Start;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game::GameSpec;
use super::{Answer, Ask, Body, Shared};
use crate::limits;
use crate::refusal::Refusal;

/// How many bad games are named one by one.
const NAMED_FAULTS: usize = 10;

#[derive(Deserialize, Serialize)]
struct NamedGame {
    #[serde(flatten)]
    game: GameSpec,
    names: Names,
}

#[derive(Deserialize, Serialize)]
struct Names {
    light: String,
    dark: String,
}

#[derive(Deserialize)]
pub(super) struct OpenRequest {
    /// Where a bare transcript begins.
    #[serde(default)]
    start: Start,
}

#[derive(Deserialize)]
pub(super) struct SaveRequest {
    #[serde(flatten)]
    named: NamedGame,
    format: String,
}

pub(super) async fn open(
    State(app): Shared,
    Query(request): Query<OpenRequest>,
    Body(bytes): Body<{ limits::RECORD_BYTES }>,
) -> Answer<Value> {
    app.readers.run(move |_| read(bytes.into(), request.start)).await.map(Json)
}

fn read(bytes: Vec<u8>, start: Start) -> Result<Value, Refusal> {
    let mut records = Records::from_bytes(bytes, start)
        .map_err(|fault| Refusal::bad_request(format!("The record {fault}")))?;
    let (mut games, mut skipped) = (Vec::new(), Vec::new());
    for record in records.by_ref().take(limits::GAMES) {
        match record {
            Ok(Record { game, light, dark, .. }) => games.push(NamedGame {
                game: GameSpec::of(&game),
                names: Names { light: light.unwrap_or_default(), dark: dark.unwrap_or_default() },
            }),
            Err(bad) => skipped.push(format!("Skipped {bad}")),
        }
    }
    if games.is_empty() {
        return Err(Refusal::bad_request(skipped.first().map_or("There is no game.", |s| s)));
    }
    if skipped.len() > NAMED_FAULTS {
        let more = skipped.drain(NAMED_FAULTS..).count();
        skipped.push(format!("Skipped {more} more."));
    }
    if records.next().is_some() {
        skipped.push(format!("Only the first {} games were read.", limits::GAMES));
    }
    Ok(json!({ "games": games, "skipped": skipped }))
}

pub(super) async fn save(Ask(request): Ask<SaveRequest>) -> Answer<Value> {
    let format: RecordFormat = request.format.parse().map_err(Refusal::bad_request)?;
    let NamedGame { game, names } = request.named;
    let record = Record::new(game.game()?).with_players(names.dark, names.light);
    let text = format.write(&record).map_err(Refusal::bad_request)?;
    Ok(Json(json!({ "text": text, "file_name": format!("flipside-game.{}", format.extension()) })))
}
