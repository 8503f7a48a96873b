//! Opening and saving game records.

use flipside_analysis::Verdict;
use flipside_records::{
    Mark, Note, Outcome, Positions, Record, RecordFormat, Records, decode_text,
};
use flipside_rules::{Color, Move, Start};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::CallError;
use crate::GameSpec;
use crate::game::parsed;
use crate::setup::MAX_GAMES;

/// How many warnings are given one by one.
const NAMED_WARNINGS: usize = 10;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct NamedGame {
    #[serde(flatten)]
    pub(crate) game: GameSpec,
    pub(crate) names: Names,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Names {
    pub(crate) light: String,
    pub(crate) dark: String,
}

#[derive(Serialize)]
pub(crate) struct ListedGame {
    #[serde(flatten)]
    named: NamedGame,
    result: String,
    event: String,
    date: String,
    over: bool,
    out_of_time: Option<String>,
    stated: Stated,
}

/// A file's result, which the moves may not show.
#[derive(Debug, Default, Deserialize, Serialize)]
struct Stated {
    dark_margin: Option<i8>,
    /// The side that lost without a count.
    loser: Option<String>,
}

/// What a review says of a move.
#[derive(Debug, Deserialize)]
struct Opinion {
    lead: f32,
    exact: bool,
    verdict: Option<Verdict>,
    #[serde(deserialize_with = "parsed")]
    best: Move,
    loss: f32,
}

/// How to read a file.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct OpenRequest {
    /// Where a bare transcript begins.
    start: Option<Start>,
    /// The bytes of WTHOR's two lists of names, which come before the record in the body.
    players: usize,
    events: usize,
}

/// A game, and the format to write it in.
#[derive(Debug, Deserialize)]
pub struct SaveRequest {
    #[serde(flatten)]
    named: NamedGame,
    format: String,
    date: Option<String>,
    out_of_time: Option<String>,
    resigned: Option<String>,
    event: Option<String>,
    stated: Option<Stated>,
    /// One for each move and pass, if the game is saved with its review.
    #[serde(default)]
    opinions: Vec<Opinion>,
}

/// The records that were read, and what was passed over.
#[derive(Default)]
struct Reading {
    records: Vec<Record>,
    warnings: Vec<String>,
    has_faults: bool,
}

/// The games or positions of a file, and what was passed over.
///
/// # Errors
/// If it holds none.
pub fn open(body: &[u8], request: &OpenRequest) -> Result<Value, CallError> {
    let [players, events, bytes] = split_names(body, request.players, request.events)?;
    let start = request.start.unwrap_or(Start::OF_BARE_MOVES);
    let games = Records::from_bytes(bytes, start);
    let games = games.map(|records| read_games(records.with_wthor_names(players, events)));
    let Reading { mut records, mut warnings, .. } = match games {
        Ok(games) if !games.has_faults => games,
        // What is no clean file of games may be one of positions.
        games => match (games, read_positions(bytes, start)) {
            (_, Some(positions)) => positions,
            (Ok(games), None) => games,
            (Err(fault), None) => {
                return Err(CallError::bad_request(format!("The record {fault}")));
            }
        },
    };
    if records.is_empty() {
        return Err(CallError::bad_request(warnings.first().map_or("There is no game.", |s| s)));
    }
    shorten(&mut warnings);
    if records.len() > MAX_GAMES {
        records.truncate(MAX_GAMES);
        warnings.push(format!("Only the first {} games were read.", MAX_GAMES));
    }
    let games: Vec<_> = records.into_iter().map(ListedGame::of).collect();
    Ok(json!({ "games": games, "skipped": warnings }))
}

/// WTHOR's two lists of names, of these lengths, and the record that follows them.
pub(crate) fn split_names(
    body: &[u8],
    players: usize,
    events: usize,
) -> Result<[&[u8]; 3], CallError> {
    let cut_short = || CallError::bad_request("the lists of names are longer than the request");
    let (players, rest) = body.split_at_checked(players).ok_or_else(cut_short)?;
    let (events, bytes) = rest.split_at_checked(events).ok_or_else(cut_short)?;
    Ok([players, events, bytes])
}

pub(crate) fn shorten(warnings: &mut Vec<String>) {
    if warnings.len() > NAMED_WARNINGS {
        let more = warnings.drain(NAMED_WARNINGS..).count();
        warnings.push(format!("There are {more} more warnings."));
    }
}

fn read_games(mut records: Records) -> Reading {
    let mut reading = Reading::default();
    for record in records.by_ref().take(MAX_GAMES + 1) {
        match record {
            Ok(record) => reading.records.push(record),
            Err(bad) => reading.warnings.push(format!("Skipped {bad}")),
        }
    }
    reading.has_faults = !reading.warnings.is_empty();
    reading.warnings.extend(records.take_warnings().iter().map(ToString::to_string));
    reading
}

fn read_positions(bytes: &[u8], start: Start) -> Option<Reading> {
    let text = Some(decode_text(bytes)).filter(|text| !text.trim().is_empty())?;
    let Positions { problems, warnings, .. } = Positions::from_text(&text, start).ok()?;
    Some(Reading {
        records: problems.into_iter().map(|problem| Record::new(problem.game)).collect(),
        warnings: warnings.iter().map(ToString::to_string).collect(),
        has_faults: false,
    })
}

impl ListedGame {
    pub(crate) fn of(record: Record) -> Self {
        let [light, dark, event, date] =
            [record.light, record.dark, record.event, record.date].map(Option::unwrap_or_default);
        let result = record.result.map(|result| result.to_string()).unwrap_or_default();
        let stated = match record.result {
            Some(Outcome::Margin(lead)) => Stated { dark_margin: Some(lead as i8), loser: None },
            Some(Outcome::Win(winner)) => {
                Stated { dark_margin: None, loser: Some((!winner).to_string()) }
            }
            _ => Stated::default(),
        };
        let named = NamedGame { game: GameSpec::of(&record.game), names: Names { light, dark } };
        let out_of_time = match record.result {
            Some(Outcome::WinOnTime(winner)) => Some((!winner).to_string()),
            _ => None,
        };
        Self { named, result, event, date, over: record.game.is_over(), out_of_time, stated }
    }
}

/// A game as the text of a file, with a name for that.
///
/// # Errors
/// If the game is faulty, or the format unknown.
pub fn save(request: SaveRequest) -> Result<Value, CallError> {
    let format: RecordFormat = request.format.parse().map_err(CallError::bad_request)?;
    let NamedGame { game, names } = request.named;
    let mut record = Record::new(game.game()?);
    let known = |text: Option<String>| text.filter(|text| !text.is_empty());
    [record.dark, record.light, record.event, record.date] =
        [Some(names.dark), Some(names.light), request.event, request.date].map(known);
    let winner = |loser: &Option<String>| {
        [Color::Light, Color::Dark].into_iter().find(|&side| *loser == Some((!side).to_string()))
    };
    let on_time = winner(&request.out_of_time).map(Outcome::WinOnTime);
    let Stated { dark_margin, loser } = request.stated.unwrap_or_default();
    let uncounted = winner(&request.resigned.or(loser)).map(Outcome::Win);
    let counted = dark_margin.map(|lead| Outcome::Margin(lead.clamp(-64, 64).into()));
    record.result = on_time.or(uncounted).or(counted).or(record.result);
    let note = |(opinion, &played): (&Opinion, &Move)| {
        let &Opinion { lead, exact, verdict, best, loss } = opinion;
        let better = (best != played).then_some((best, lead + loss));
        Note { lead, exact, mark: verdict.map(Mark::from), better }
    };
    let notes = Vec::from_iter(request.opinions.iter().zip(record.game.moves()).map(note));
    let (text, stem) = (
        format.write_with_notes(&record, &notes),
        if notes.is_empty() { "game" } else { "review" },
    );
    Ok(json!({ "text": text, "file_name": format!("flipside-{stem}.{}", format.extension()) }))
}
