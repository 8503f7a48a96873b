//! Asking an engine for moves over GTP version 2.

use std::sync::atomic::AtomicBool;

use flipside_player::Clock;
use flipside_rules::{Board, Color, Game, Move, Start};

use super::process::{Failure, Process, printable};
use crate::times::written;

/// GTP has no standard way to set up a position. This is GRhino's, which also turns its book off.
const SETUP: &str = "grhino-setup_board";

/// Nor has it increments, or fractions of a second. This is KataGo's way to set a clock with both.
const FINE_CLOCK: &str = "kata-time_settings";

pub(super) struct Gtp {
    can_set_up: bool,
    has_fine_clock: bool,
    /// The moves on the engine's board, unless that needs clearing.
    known: Option<Vec<Move>>,
}

impl Gtp {
    pub(super) fn greet(process: &mut Process, stop: &AtomicBool) -> Result<Self, Failure> {
        let commands = ask(process, "list_commands", stop)?.unwrap_or_default();
        let knows = |wanted| commands.split_whitespace().any(|command| command == wanted);
        // Some engines insist on these and some refuse them, so the answers prove nothing.
        if knows("set_game") {
            let _ = ask(process, "set_game Othello", stop)?;
        }
        let _ = ask(process, "boardsize 8", stop)?;
        Ok(Self { can_set_up: knows(SETUP), has_fine_clock: knows(FINE_CLOCK), known: None })
    }

    pub(super) fn new_game(&mut self) {
        self.known = None;
    }

    fn time_settings(&self, Clock { left, increment, .. }: Clock) -> String {
        match self.has_fine_clock {
            true => {
                format!("{FINE_CLOCK} fischer {} {}", written(left, true), written(increment, true))
            }
            // Zero would stand for no clock.
            false => format!("time_settings {} 0 0", left.as_secs().max(1)),
        }
    }

    /// The engine's answer for the game's current position.
    pub(super) fn choose(
        &mut self,
        process: &mut Process,
        game: &Game,
        clock: Option<Clock>,
        stop: &AtomicBool,
    ) -> Result<String, Failure> {
        let known = self.known.take().filter(|known| game.moves().starts_with(known));
        if known.is_none() {
            demand(process, "clear_board", stop)?;
            if let Some(clock) = clock {
                // Time is optional in GTP, so a refusal is no fault.
                let _ = ask(process, &self.time_settings(clock), stop)?;
            }
        }
        let as_sent = |board| with_black_first(game, board);
        if self.can_set_up {
            demand(process, &format!("{SETUP} {}", as_sent(game.board())), stop)?;
        } else if as_sent(game.start()) != Start::Tournament.board() {
            return Err(Failure::Misbehaved(format!(
                "cannot play from this start, since it lacks the command {SETUP}"
            )));
        } else {
            for (board, played) in game.turns().skip(known.map_or(0, |known| known.len())) {
                let command = format!("play {} {played}", mover(as_sent(board)));
                match played {
                    // Engines that pass by themselves refuse to be told.
                    Move::Pass => drop(ask(process, &command, stop)?),
                    Move::Place(_) => drop(demand(process, &command, stop)?),
                }
            }
        }
        let side = mover(as_sent(game.board()));
        if let Some(Clock { left, .. }) = clock {
            let _ = ask(
                process,
                &format!("time_left {side} {} 0", written(left, self.has_fine_clock)),
                stop,
            )?;
        }
        let answer = demand(process, &format!("genmove {side}"), stop)?;
        self.known = answer.parse().ok().map(|played| [game.moves(), &[played]].concat());
        Ok(answer)
    }
}

/// A board of `game`, with the colours exchanged if light moved first.
fn with_black_first(game: &Game, board: Board) -> Board {
    let began = board.to_move() == game.start().to_move();
    Board::new(board.position(), if began { Color::Dark } else { Color::Light })
}

fn mover(board: Board) -> &'static str {
    match board.to_move() {
        Color::Dark => "black",
        Color::Light => "white",
    }
}

/// The text of the reply, as `Err` if the engine refuses the command.
fn ask(
    process: &mut Process,
    command: &str,
    stop: &AtomicBool,
) -> Result<Result<String, String>, Failure> {
    process.send(command);
    // Banners and chatter may come first.
    let mut line = String::new();
    while !line.starts_with(['=', '?']) || line.starts_with("==") {
        line = process.read_line(stop)?;
    }
    let (accepted, mut text) = (line.starts_with('='), line[1..].trim().to_owned());
    loop {
        line = process.read_line(stop)?;
        if line.is_empty() {
            return Ok(if accepted { Ok(text) } else { Err(text) });
        }
        text.extend([" ", &line]);
    }
}

/// The text of the reply to a command that must succeed.
fn demand(process: &mut Process, command: &str, stop: &AtomicBool) -> Result<String, Failure> {
    ask(process, command, stop)?
        .map_err(|why| Failure::Misbehaved(format!("refused `{command}` ({})", printable(&why))))
}
