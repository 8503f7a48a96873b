//! Reviews: of one game, and summed up over many.

use std::time::Duration;

use flipside_analysis::{Analyst, Effort, Summary, review_many};
use flipside_evaluator::Evaluator;
use flipside_rules::{Color, Game};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::chart::{self, Chart, Size};
use crate::records::{NamedGame, Names};
use crate::setup::MAX_GAMES;
use crate::{CallError, GameSpec};

/// A summary of thousands of players is too large to send after every game.
const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

/// A game to review, and the room for its graph.
#[derive(Debug, Deserialize)]
pub struct ReviewRequest {
    #[serde(flatten)]
    game: GameSpec,
    /// The net that reviews it.
    pub net: String,
    size: Size,
}

/// A review's leads, and new room for their graph.
#[derive(Debug, Deserialize)]
pub struct GraphRequest {
    leads: Vec<f64>,
    marked: Vec<usize>,
    size: Size,
}

/// Games that have been replayed, for a [`summary`].
#[derive(Debug, Deserialize)]
#[serde(try_from = "SummaryRequest")]
pub struct GamesToSum {
    games: Vec<(Names, Game)>,
    /// The net that reviews them.
    pub net: String,
}

#[derive(Deserialize)]
struct SummaryRequest {
    games: Vec<NamedGame>,
    net: String,
}

impl TryFrom<SummaryRequest> for GamesToSum {
    type Error = CallError;

    fn try_from(SummaryRequest { games, net }: SummaryRequest) -> Result<Self, CallError> {
        if games.len() > MAX_GAMES {
            return Err(CallError::BadRequest(format!(
                "at most {MAX_GAMES} games are summed up at once"
            )));
        }
        let replay = |NamedGame { game, names }| Ok((names, game.game()?));
        Ok(Self { games: games.into_iter().map(replay).collect::<Result<_, CallError>>()?, net })
    }
}

/// Each move's loss, each side's totals, and the graph.
///
/// # Errors
/// If the game is faulty, the net counts no discs, or the review is stopped.
pub fn review(
    analyst: &mut Analyst<impl Evaluator>,
    request: &ReviewRequest,
    stop: &dyn Fn() -> bool,
) -> Result<Value, CallError> {
    analyst.check_counts_discs()?;
    let review = analyst.review(&request.game.game()?, Effort::REVIEW, stop);
    let review = review.ok_or_else(|| CallError::failure("the review was abandoned"))?;
    let placed = review.moves.iter().filter(|one| one.number.is_some());
    let scores = std::iter::once(review.light_start).chain(placed.map(|one| one.light_score()));
    let leads: Vec<f64> = scores.map(|score| score.margin.into()).collect();
    let mistakes = review.mistakes();
    let marked: Vec<_> = mistakes.iter().filter_map(|one| one.number).collect();
    let [light, dark] = [Color::Light, Color::Dark].map(|side| review.total_loss(side));
    let mut summary = Summary::default();
    // Two players of one name must stay apart here.
    summary.add(&review, None, None);
    Ok(json!({
        "moves": review.moves,
        "worst": mistakes.iter().map(|one| one.ply).collect::<Vec<_>>(),
        "leads": leads,
        "lost": { "light": light, "dark": dark },
        "graph": chart::evaluation(request.size, &leads, &marked)?,
        "sides": summary.players(),
    }))
}

/// A review's graph again, for a window of another size.
///
/// # Errors
/// If the numbers are no game's.
pub fn graph(GraphRequest { leads, marked, size }: GraphRequest) -> Result<Chart, CallError> {
    if leads.iter().any(|lead| lead.abs() > 100.0) || marked.iter().any(|&at| at >= leads.len()) {
        return Err(CallError::bad_request("these are not the leads and moves of a game"));
    }
    chart::evaluation(size, &leads, &marked)
}

/// Each player's totals, with an `analyst` on each of `threads`. They go to `report` as they grow.
pub fn summary<E: Evaluator>(
    threads: usize,
    analyst: impl Fn() -> Analyst<E> + Sync,
    GamesToSum { games, .. }: GamesToSum,
    stop: impl Fn() -> bool + Sync,
    mut report: impl FnMut(Value),
) {
    let (mut summary, mut done, mut reported) = (Summary::default(), 0, Instant::now());
    let progress = |summary: &Summary, done| json!({ "games": done, "players": summary.players() });
    report(progress(&summary, done));
    review_many(threads, analyst, games.into_iter(), Effort::REVIEW, stop, |names, review| {
        summary.add(&review, Some(&names.dark), Some(&names.light));
        done += 1;
        if reported.elapsed() >= BETWEEN_REPORTS {
            report(progress(&summary, done));
            reported = Instant::now();
        }
    });
    report(progress(&summary, done));
}
