//! One game between two players.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use flipside_records::{Outcome, Record};
use flipside_rules::{Color, Game, Position, Square};
use flipside_solver::{Solver, cancel_when};

use crate::{Contestant, Match, Player, PlayerError};

/// A game of a match. "The player" is the match's first contestant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// Its place in the match, from 0. Games 2n and 2n + 1 share an opening.
    pub index: usize,
    /// Its moves, the opening's included, up to the end, the adjudication or the forfeit.
    pub game: Game,
    /// The player's colour.
    pub color: Color,
    /// The player's final lead in discs, or why there is none.
    pub margin: Result<i32, Forfeit>,
    /// How it was lost before its end, which counts as losing by 64.
    pub concession: Option<Concession>,
}

/// A way to lose a game without a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concession {
    /// The loser resigned.
    Resignation,
    /// Its flag fell.
    Time,
}

impl Concession {
    fn of(error: &PlayerError) -> Option<Self> {
        let kinds = [
            (PlayerError::resignation(), Self::Resignation),
            (PlayerError::out_of_time(), Self::Time),
        ];
        kinds.into_iter().find(|(known, _)| known == error).map(|(_, kind)| kind)
    }
}

impl PlayedGame {
    /// The game with its players' names and its result.
    ///
    /// # Errors
    /// If it was forfeited.
    pub fn record(&self, player: &str, opponent: &str) -> Result<Record, Forfeit> {
        let (margin, record) = (self.margin.clone()?, Record::new(self.game.clone()));
        let (mut record, dark_lead) = match self.color {
            Color::Dark => (record.with_players(player, opponent), margin),
            Color::Light => (record.with_players(opponent, player), -margin),
        };
        let counted = Outcome::Margin(dark_lead);
        record.result = Some(match counted.winner().zip(self.concession) {
            Some((winner, Concession::Resignation)) => Outcome::Win(winner),
            Some((winner, Concession::Time)) => Outcome::WinOnTime(winner),
            None => counted,
        });
        Ok(record)
    }
}

/// A game that one side failed to finish. It counts for neither.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {reason}")]
pub struct Forfeit {
    /// The contestant at fault.
    pub name: String,
    /// What it did.
    pub reason: PlayerError,
}

/// One thread's pair of players, who stay for all of its games.
pub(crate) struct Table<'a> {
    referee: Referee<'a>,
    players: [Box<dyn Player>; 2],
}

impl<'a> Table<'a> {
    pub(crate) fn new(rules: &'a Match<'a>, contestants: [&'a Contestant; 2]) -> Self {
        let referee = Referee::new(rules, contestants.map(Contestant::name));
        Self { referee, players: contestants.map(Contestant::player) }
    }

    pub(crate) fn play(&mut self, index: usize, stop: &AtomicBool) -> Option<PlayedGame> {
        for (player, seed) in self.players.iter_mut().zip(self.referee.rules.seeds_of_game(index)) {
            player.new_game(seed);
        }
        let mut clocks = self.referee.rules.clock.map(|clock| [clock; 2]);
        self.referee.play(index, stop, |seat, game| {
            let player = &mut self.players[seat];
            player.prepare(stop)?;
            let Some(clocks) = &mut clocks else { return player.choose(game, stop) };
            let started = Instant::now();
            let chosen = player.choose_on_clock(game, [clocks[seat], clocks[1 - seat]], stop);
            let taken = started.elapsed();
            if taken > clocks[seat].left {
                return Err(PlayerError::out_of_time());
            }
            clocks[seat].spend(taken);
            chosen
        })
    }
}

/// Runs a match's games one at a time, for players of any kind.
#[doc(hidden)]
#[derive(Debug)]
pub struct Referee<'a> {
    rules: &'a Match<'a>,
    names: [&'a str; 2],
    solver: Solver,
}

impl<'a> Referee<'a> {
    pub fn new(rules: &'a Match<'a>, names: [&'a str; 2]) -> Self {
        Self { rules, names, solver: Solver::new() }
    }

    /// Plays a game, in which the player moves first if `index` is even. `choose` is asked for the
    /// moves of seat 0, the player, and of seat 1. A game during which `stop` was set gives `None`,
    /// since its players may have hurried.
    pub fn play(
        &mut self,
        index: usize,
        stop: &AtomicBool,
        mut choose: impl FnMut(usize, &Game) -> Result<Square, PlayerError>,
    ) -> Option<PlayedGame> {
        let mut game = self.rules.openings[index / 2 % self.rules.openings.len()].clone();
        let first = game.board().to_move();
        let color = if index.is_multiple_of(2) { first } else { !first };
        let mut concession = None;
        let margin = loop {
            game.pass_if_forced();
            let board = game.board();
            if game.is_over() {
                break Ok(board.margin_for(color));
            }
            if board.position().empties() <= self.rules.adjudicate {
                let margin = exact_margin(&mut self.solver, board.position(), stop)?;
                break Ok(if board.to_move() == color { margin } else { -margin });
            }
            let seat = usize::from(board.to_move() != color);
            let chosen = choose(seat, &game);
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            concession = chosen.as_ref().err().and_then(Concession::of);
            if concession.is_some() {
                break Ok([-64, 64][seat]);
            }
            if let Err(reason) = chosen.and_then(|at| game.play(at).map_err(PlayerError::illegal)) {
                break Err(Forfeit { name: self.names[seat].to_owned(), reason });
            }
        };
        Some(PlayedGame { index, game, color, margin, concession })
    }
}

/// The mover's margin under perfect play, unless `stop` is set first.
pub(crate) fn exact_margin(
    solver: &mut Solver,
    position: Position,
    stop: &AtomicBool,
) -> Option<i32> {
    let watch = cancel_when(|| stop.load(Ordering::Relaxed));
    Some(solver.solve_with_progress(position, watch).ok()?.margin)
}
