//! The explorer, the drills' material, and growing a book.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_analysis::{Endgame, Exploration, Recital, Sighting, Whose, book_line, recite};
use flipside_book::{Book, Source};
use flipside_evaluator::Evaluator;
use flipside_net::Net;
use flipside_player::Thinker;
use flipside_records::Record;
use flipside_rules::{Board, Square, Start};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::game::parsed;
use crate::records::ListedGame;
use crate::study_files::Material;
use crate::{CallError, GameSpec, StudyFiles};

/// The games that one answer lists.
const LISTED: usize = 20;
const MAX_FILES: usize = 100;
/// A book grows this long in one call, and then the page stores it.
const GROWING_TIME: Duration = Duration::from_secs(2);

/// A question about a book and some files of games, by their keys.
#[derive(Debug, Deserialize)]
pub struct StudyRequest {
    book: String,
    files: Vec<String>,
    question: Question,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Explore(ExploreRequest),
    Line {
        game: GameSpec,
        length: usize,
    },
    Recite {
        line: GameSpec,
        ply: usize,
        #[serde(deserialize_with = "parsed")]
        tried: Square,
    },
    /// The first endgame from the game at `place` on, counted through all files and around again.
    Endgame {
        empties: Option<usize>,
        place: usize,
    },
}

#[derive(Debug, Deserialize)]
struct ExploreRequest {
    #[serde(deserialize_with = "parsed")]
    board: Board,
    whose: Whose,
    /// The move whose games are listed, unless it is all of them.
    listed: Option<String>,
    /// How many of those have been listed before.
    skip: usize,
}

/// The answer, or the keys of the files that are `missing` for it.
///
/// # Errors
/// If a game or a move is faulty.
pub fn study(files: &StudyFiles, request: StudyRequest) -> Result<Value, CallError> {
    if request.files.len() > MAX_FILES {
        return Err(CallError::BadRequest(format!(
            "at most {MAX_FILES} files are studied at once"
        )));
    }
    let material = match files.find(&request.book, &request.files) {
        Ok(material) => material,
        Err(missing) => return Ok(json!({ "missing": missing })),
    };
    match request.question {
        Question::Explore(request) => explore(&material, &request),
        Question::Line { game, length } => {
            Ok(json!(GameSpec::of(&book_line(&material.book, game.game()?, length))))
        }
        Question::Recite { line, ply, tried } => {
            match recite(&material.book, &line.game()?, ply, tried) {
                Some(Recital::Right(line)) => {
                    Ok(json!({ "verdict": "right", "line": GameSpec::of(&line) }))
                }
                Some(Recital::AlsoGood) => Ok(json!({ "verdict": "good" })),
                Some(Recital::Wrong(loss)) => Ok(json!({ "verdict": "wrong", "loss": loss })),
                None => Err(CallError::bad_request("the line has no move there")),
            }
        }
        Question::Endgame { empties, place } => endgame(&material, Endgame { empties }, place),
    }
}

fn explore(material: &Material, request: &ExploreRequest) -> Result<Value, CallError> {
    let (position, collections) =
        (request.board.position(), material.collections.iter().map(|one| &**one));
    let exploration = Exploration::of(position, Some(&material.book), collections, &request.whose);
    let listed =
        request.listed.as_deref().map(str::parse).transpose().map_err(CallError::bad_request)?;
    if listed.is_some_and(|square| !position.legal_moves().contains(square)) {
        return Err(CallError::bad_request("that move is not legal here"));
    }
    let describe = |&Sighting { collection, game, .. }: &Sighting| {
        let record = game.record();
        let empties = position.empties();
        let ply = record.game.turns().rposition(|(board, _)| board.position().empties() == empties);
        json!({ "file": collection, "number": game.number, "ply": ply, "game": ListedGame::of(record) })
    };
    let games = exploration.games(listed).rev().skip(request.skip).take(LISTED).map(describe);
    let moves = exploration.moves.iter().map(|one| {
        let mut described = json!(one);
        described["book"] = json!(one.book);
        described
    });
    Ok(json!({
        "moves": Vec::from_iter(moves),
        "games": Vec::from_iter(games),
        "listed": exploration.games(listed).count(),
    }))
}

fn endgame(material: &Material, endgame: Endgame, from: usize) -> Result<Value, CallError> {
    let files = material.collections.iter().enumerate();
    let games =
        files.flat_map(|(file, one)| one.games().iter().map(move |game| (file, game))).enumerate();
    let mut around = games.clone().skip(from).chain(games.take(from));
    let found = around.find_map(|(place, (file, collected))| {
        let record = collected.record();
        let game = ListedGame::of(Record { game: endgame.of(&record.game)?, ..record });
        Some(json!({ "place": place, "file": file, "number": collected.number, "game": game }))
    });
    found.ok_or_else(|| {
        CallError::bad_request("no game or problem in these files has so few empty squares")
    })
}

/// The bytes of a book's file after it has grown for a moment. No bytes stand for a new book.
///
/// # Errors
/// If they are no book, or that of another net.
pub fn grow<E: Evaluator>(
    net: &Net,
    book: &[u8],
    threads: usize,
    thinker: impl Fn() -> Thinker<E> + Sync,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, CallError> {
    let (simulations, value_target) = (Source::DEFAULT_SIMULATIONS, net.value_target());
    let source =
        Source { net: net.weights_hash(), value_target, simulations, start: Start::default() };
    let mut book = match book {
        [] => Book::new(source.clone()),
        bytes => Book::from_bytes(bytes)
            .map_err(|fault| CallError::BadRequest(format!("The book {fault}")))?,
    };
    if book.source().net != source.net {
        return Err(CallError::bad_request(
            "this book was grown by another net: choose that, or begin a new book",
        ));
    } else if book.source().simulations > simulations {
        return Err(CallError::bad_request(
            "this book's searches are too long for a page: use `flipside book build`",
        ));
    }
    let (started, never) = (Instant::now(), &AtomicBool::new(false));
    book.grow(thinker, threads, never, |_| !stop() && started.elapsed() < GROWING_TIME);
    book.to_bytes().map_err(CallError::failure)
}
