//! A match in which many games share each call of a Python function.
//!
//! The player's search calls its evaluator and waits. So each game runs in a coroutine, which is
//! suspended there until every other game waits too. They all share one thread, so an opponent that
//! thinks by the clock still has a core to itself.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use corosensei::{Coroutine, Yielder};
use flipside_arena::{Contestant, Match, PlayedGame, Player, PlayerError, Referee};
use flipside_evaluator::{Evaluation, Evaluator};
use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::{Game, Move, Position, Square};

use crate::background::Link;
use crate::evaluator::Function;

/// One side of a match.
#[derive(Clone)]
pub(crate) enum Side {
    Contestant(Contestant),
    Function(Function, Effort),
}

impl Side {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Contestant(contestant) => contestant.name(),
            Self::Function(..) => "evaluator",
        }
    }

    pub(crate) fn effort(&self) -> Option<String> {
        match self {
            Self::Contestant(contestant) => contestant.effort().map(str::to_owned),
            Self::Function(_, effort) => Some(effort.to_string()),
        }
    }
}

/// Leaves for the function in a seat.
struct Request {
    seat: usize,
    positions: Vec<Position>,
}

/// What the coroutines share. They may not borrow, so it has its own copy of the rules.
struct Shared {
    sides: [Side; 2],
    openings: Vec<Game>,
    rules: Match<'static>,
    stop: Arc<AtomicBool>,
    next_game: Cell<usize>,
    played: RefCell<Vec<PlayedGame>>,
}

/// The games in their order. A forfeit ends the match.
pub(crate) fn play(
    rules: &Match,
    sides: &[Side; 2],
    games_at_once: usize,
    link: &Link,
) -> Vec<PlayedGame> {
    let mut own_rules = Match::new(&[]);
    (own_rules.pairs, own_rules.seed, own_rules.adjudicate) =
        (rules.pairs, rules.seed, rules.adjudicate);
    let shared = Rc::new(Shared {
        sides: sides.clone(),
        openings: rules.openings.to_vec(),
        rules: own_rules,
        stop: Arc::clone(&link.stop),
        next_game: Cell::new(0),
        played: RefCell::default(),
    });
    let begin = |_| {
        let shared = Rc::clone(&shared);
        (Coroutine::new(move |yielder, _| play_games(&shared, yielder)), Vec::new())
    };
    let mut answered: Vec<_> = (0..games_at_once.min(rules.games())).map(begin).collect();
    while !answered.is_empty() {
        let mut waiting = [Vec::new(), Vec::new()];
        for (mut game, answer) in answered.drain(..) {
            if let Some(Request { seat, positions }) = game.resume(answer).as_yield() {
                waiting[seat].push((game, positions));
            }
        }
        for (side, games) in sides.iter().zip(waiting).filter(|(_, games)| !games.is_empty()) {
            let Side::Function(function, _) = side else { continue };
            let batch = games.iter().flat_map(|(_, positions)| positions).copied().collect();
            let mut answers = function.ask(link, batch).into_iter();
            let own_answers = |(game, positions): (_, Vec<_>)| {
                (game, answers.by_ref().take(positions.len()).collect())
            };
            answered.extend(games.into_iter().map(own_answers));
        }
        link.report(format!("{} of {} games", shared.played.borrow().len(), rules.games()));
    }
    let mut played = shared.played.take();
    played.sort_by_key(|game| game.index);
    played
}

fn play_games(shared: &Shared, yielder: &Yielder<Vec<Evaluation>, Request>) {
    let (mut rules, stop): (Match<'_>, _) = (shared.rules, &*shared.stop);
    rules.openings = &shared.openings;
    let mut referee = Referee::new(&rules, shared.sides.each_ref().map(Side::name));
    let mut seats = [0, 1].map(|seat| match &shared.sides[seat] {
        Side::Contestant(contestant) => Seat::Player(contestant.player()),
        Side::Function(function, effort) => {
            let evaluator = Suspending { yielder, seat, logits_per_disc: function.logits_per_disc };
            Seat::Thinker(Box::new(Thinker::new(evaluator, DEFAULT_MEMORY)), *effort)
        }
    });
    while let index = shared.next_game.replace(shared.next_game.get() + 1)
        && index < rules.games()
        && !stop.load(Ordering::Relaxed)
    {
        for (seat, seed) in seats.iter_mut().zip(rules.seeds_of_game(index)) {
            seat.new_game(seed);
        }
        let played = referee.play(index, stop, |seat, game| seats[seat].choose(game, stop));
        stop.fetch_or(played.as_ref().is_some_and(|game| game.margin.is_err()), Ordering::Relaxed);
        shared.played.borrow_mut().extend(played);
    }
}

/// A coroutine's thinker cannot be sent to another thread, and so is no [`Player`].
enum Seat<'a> {
    Player(Box<dyn Player>),
    Thinker(Box<Thinker<Suspending<'a>>>, Effort),
}

impl Seat<'_> {
    fn new_game(&mut self, seed: u64) {
        match self {
            Self::Player(player) => player.new_game(seed),
            Self::Thinker(thinker, _) => thinker.forget(),
        }
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let mut legal = game.position().legal_moves();
        let square = match self {
            Self::Player(player) => {
                return player.prepare(stop).and_then(|()| player.choose(game, stop));
            }
            Self::Thinker(..) if legal.len() == 1 => legal.next(),
            Self::Thinker(thinker, effort) => {
                let stop = || stop.load(Ordering::Relaxed);
                thinker.choose(game.position(), *effort, stop).best.and_then(Move::square)
            }
        };
        square.ok_or_else(|| PlayerError::new("found no move"))
    }
}

struct Suspending<'a> {
    yielder: &'a Yielder<Vec<Evaluation>, Request>,
    seat: usize,
    logits_per_disc: Option<f32>,
}

impl Evaluator for Suspending<'_> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let request = Request { seat: self.seat, positions: positions.to_vec() };
        evaluations.clone_from_slice(&self.yielder.suspend(request));
    }

    fn logits_per_disc(&self) -> Option<f32> {
        self.logits_per_disc
    }
}
