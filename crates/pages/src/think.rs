//! The calls that search one position. Their effort is set here, so a request cannot ask for more.

use std::time::Duration;

use flipside_analysis::{Analysis, Analyst, Attempt, Effort, Endgame, Level};
use flipside_book::Book;
use flipside_evaluator::Evaluator;
use flipside_player::Clock;
use flipside_rules::{Board, Color, Move, Position, Start};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use web_time::Instant;

use crate::game::parsed;
use crate::setup::DEEP_TIME;
use crate::{CallError, GameSpec};

/// A position, and the net to ask.
#[derive(Debug, Deserialize)]
pub struct PositionRequest {
    #[serde(rename = "board", deserialize_with = "position")]
    position: Position,
    /// One of the host's.
    pub net: String,
}

/// A position for a net to move in.
#[derive(Debug, Deserialize)]
pub struct MoveRequest {
    /// Where, and which net.
    #[serde(flatten)]
    pub at: PositionRequest,
    /// How well it plays.
    #[serde(deserialize_with = "level")]
    pub level: Level,
    /// What is left on the net's clock.
    milliseconds: Option<u32>,
}

/// A move that somebody has tried in an exercise.
#[derive(Debug, Deserialize)]
pub struct AttemptRequest {
    /// Where, and which net judges it.
    #[serde(flatten)]
    pub at: PositionRequest,
    best: String,
    tried: String,
}

/// An endgame that somebody is playing out.
#[derive(Debug, Deserialize)]
pub struct DefenceRequest {
    #[serde(flatten)]
    game: GameSpec,
    /// Whether the person is dark.
    is_dark: bool,
}

/// The start from which a balanced opening is wanted.
#[derive(Debug, Deserialize)]
pub struct OpeningRequest {
    start: Start,
}

fn position<'de, D: Deserializer<'de>>(from: D) -> Result<Position, D::Error> {
    parsed(from).map(Board::position)
}

fn level<'de, D: Deserializer<'de>>(from: D) -> Result<Level, D::Error> {
    f64::deserialize(from)?.to_string().parse().map_err(D::Error::custom)
}

/// The move of the net that a record should call `name`. The top levels play from its `book`, if it
/// has one. All of its chance comes from `seed`.
///
/// # Errors
/// If the side to move has no move.
pub fn play(
    analyst: &mut Analyst<impl Evaluator>,
    book: Option<&Book>,
    request: &MoveRequest,
    name: &str,
    seed: u64,
    stop: &dyn Fn() -> bool,
) -> Result<Value, CallError> {
    let (clock, started) = (
        request.milliseconds.map(|left| Clock::new(Duration::from_millis(left.into()))),
        Instant::now(),
    );
    let (position, level) = (request.at.position, request.level);
    let known = book.filter(|_| level.uses_book()).and_then(|book| book.choose(position, seed));
    let square = known
        .map(|known| known.square)
        .or_else(|| analyst.play_at(position, level, clock, seed, stop));
    let square = square.ok_or_else(|| CallError::bad_request("the side to move has no move"))?;
    let milliseconds = started.elapsed().as_millis() as u64;
    Ok(json!({ "move": square.to_string(), "net": name, "milliseconds": milliseconds }))
}

/// Every move's worth, in a fraction of a second.
pub fn analyze(
    analyst: &mut Analyst<impl Evaluator>,
    request: &PositionRequest,
    stop: &dyn Fn() -> bool,
) -> Analysis {
    analyst.analyze(request.position, Effort::ANALYSIS, stop)
}

/// The same for minutes, with a `report` a few times a second.
pub fn deep(
    analyst: &mut Analyst<impl Evaluator>,
    request: &PositionRequest,
    stop: &dyn Fn() -> bool,
    report: impl FnMut(Analysis),
) {
    analyst.deepen(request.position, DEEP_TIME, stop, report);
}

/// What a tried move loses against the best.
///
/// # Errors
/// If either is no legal move, or the net counts no discs.
pub fn attempt(
    analyst: &mut Analyst<impl Evaluator>,
    request: &AttemptRequest,
    stop: &dyn Fn() -> bool,
) -> Result<Attempt, CallError> {
    analyst.check_counts_discs()?;
    let read = |text: &str| text.parse::<Move>().map_err(CallError::bad_request);
    let (best, tried) = (read(&request.best)?, read(&request.tried)?);
    let attempt = analyst.attempt(request.at.position, best, tried, Effort::REVIEW, stop);
    attempt.ok_or_else(|| CallError::bad_request("that move is not legal here"))
}

/// The game after the perfect replies that are due, the person's `margin` there, and a `best` move.
///
/// # Errors
/// If the game is faulty or too far from its end, or the solver is stopped.
pub fn defend(
    analyst: &mut Analyst<impl Evaluator>,
    request: &DefenceRequest,
    stop: &dyn Fn() -> bool,
) -> Result<Value, CallError> {
    let (mut game, side) =
        (request.game.game()?, if request.is_dark { Color::Dark } else { Color::Light });
    let reckoning = analyst.defend(&mut game, side, stop).ok_or_else(|| {
        CallError::BadRequest(format!(
            "an endgame has at most {} empty squares",
            Endgame::MAX_EMPTIES
        ))
    })?;
    let best = reckoning.best.map(|best| best.to_string());
    Ok(json!({ "moves": game.transcript(), "margin": reckoning.margin, "best": best }))
}

/// A few random moves that leave the game even.
pub fn opening(
    analyst: &mut Analyst<impl Evaluator>,
    request: &OpeningRequest,
    seed: u64,
    stop: &dyn Fn() -> bool,
) -> GameSpec {
    GameSpec::of(&analyst.balanced_opening(request.start.board(), seed, stop))
}
