//! One game between the person at the keyboard and a player.

use std::time::{Duration, Instant};

use anyhow::Context;
use flipside_analysis::Effort;
use flipside_records::opening_of;
use flipside_rules::{Color, Game, Move};

use super::opponent::Opponent;
use crate::dialogue::{self, Dialogue};
use crate::players::NetAnalyst;
use crate::{diagram, interrupt};

const HELP: &str = "Type a square, such as d3, or one of:
  hint   suggest a move
  undo   take back your last move
  board  show the board again
  quit   stop here";

pub(super) struct Session<'a> {
    pub(super) dialogue: &'a Dialogue,
    pub(super) game: Game,
    pub(super) human: Color,
    pub(super) opponent: Opponent,
    pub(super) adviser: NetAnalyst,
    pub(super) adviser_name: String,
    pub(super) clocks: Option<Clocks>,
}

/// The time that each side has left.
#[derive(Clone, Copy)]
pub(super) struct Clocks {
    pub(super) human: Duration,
    pub(super) opponent: Duration,
}

enum Turn {
    Taken,
    Quit,
}

impl Session<'_> {
    /// Plays until the game is over, the person quits or the input ends.
    pub(super) fn play(&mut self) -> anyhow::Result<()> {
        let (human, name) = (self.human, self.opponent.name.clone());
        self.say(&format!("You are {human} against {name}. Type a square, hint, undo or quit."))?;
        let mut announced = None;
        while !self.game.is_over() {
            let opening = opening_of(&self.game);
            if let Some(new) = opening.filter(|_| opening != announced) {
                self.say(&format!("Opening: {new}."))?;
            }
            announced = opening;
            let is_human = self.game.board().to_move() == human;
            if self.game.pass_if_forced() {
                let theirs = format!("{name} has no move, and passes.");
                self.say(if is_human { "You have no move, and pass." } else { &theirs })?;
                continue;
            }
            let turn = if is_human { self.human_moves()? } else { self.opponent_moves()? };
            match (self.out_of_time(), turn) {
                (Some(_), _) if is_human => {
                    return self.say(&format!("Game over: your time is up. {name} wins."));
                }
                (Some(_), _) => return self.say(&format!("Game over: {name} lost on time.")),
                (None, Turn::Quit) => return Ok(()),
                (None, Turn::Taken) => {}
            }
        }
        self.dialogue.show_board(&self.game)?;
        let verdict = match self.game.board().margin_for(human) {
            0 => String::new(),
            1.. => " You win!".to_owned(),
            _ => format!(" {name} wins."),
        };
        self.say(&format!("Game over: {}.{verdict}", diagram::outcome(&self.game)))
    }

    /// The side that has lost on time.
    pub(super) fn out_of_time(&self) -> Option<Color> {
        let Clocks { human, opponent } = self.clocks.filter(|_| !self.game.is_over())?;
        let sides = [(self.human, human), (!self.human, opponent)];
        sides.into_iter().find(|(_, left)| left.is_zero()).map(|(side, _)| side)
    }

    fn opponent_moves(&mut self) -> anyhow::Result<Turn> {
        let started = Instant::now();
        let square = self.opponent.choose(&self.game, self.clocks);
        if let Some(Clocks { opponent, .. }) = &mut self.clocks {
            *opponent = opponent.saturating_sub(started.elapsed());
        }
        if self.out_of_time().is_some() {
            return Ok(Turn::Quit);
        }
        let (name, square) = (&self.opponent.name, square?);
        self.game.play(square).with_context(|| format!("{name} played an illegal move"))?;
        self.say(&format!("{name} plays {square}.")).map(|()| Turn::Taken)
    }

    fn human_moves(&mut self) -> anyhow::Result<Turn> {
        self.dialogue.show_board(&self.game)?;
        let deadline = self.clocks.map(|clocks| Instant::now() + clocks.human);
        let turn = self.take_commands(deadline);
        if let Some((clocks, deadline)) = self.clocks.as_mut().zip(deadline) {
            clocks.human = deadline.saturating_duration_since(Instant::now());
        }
        turn
    }

    fn take_commands(&mut self, deadline: Option<Instant>) -> anyhow::Result<Turn> {
        while let Some(text) = self.dialogue.ask(|| self.prompt(deadline), deadline)? {
            let reply = match &*text {
                "board" => return Ok(Turn::Taken),
                "help" | "?" => HELP.to_owned(),
                "hint" => self.hint(),
                "undo" | "u" => match self.undo() {
                    Some(undone) => {
                        self.say(&format!("Took back {undone}."))?;
                        return Ok(Turn::Taken);
                    }
                    None => "You have no move to take back.".to_owned(),
                },
                _ => match dialogue::play_typed(&mut self.game, &text) {
                    Ok(_) => return Ok(Turn::Taken),
                    Err(cause) => cause,
                },
            };
            self.say(&reply)?;
        }
        Ok(Turn::Quit)
    }

    fn prompt(&self, deadline: Option<Instant>) -> String {
        let times = self.clocks.zip(deadline).map(|(clocks, deadline)| {
            let own = minutes(deadline.saturating_duration_since(Instant::now()));
            format!("[you {own}, opponent {}] ", minutes(clocks.opponent))
        });
        times.unwrap_or_default() + &dialogue::prompt(&self.game)
    }

    fn hint(&mut self) -> String {
        let stop = || interrupt::check().is_err();
        let analysis = self.adviser.analyze(self.game.position(), Effort::ANALYSIS, stop);
        let (best, name) = (analysis.best.unwrap_or(Move::Pass), &self.adviser_name);
        format!("Hint: {best}, for {}. Adviser: {name}.", diagram::prospects(analysis.score))
    }

    /// Goes back to before the last disc that the person placed, and returns that move.
    fn undo(&mut self) -> Option<Move> {
        let mut turns = self.game.turns();
        let ply =
            turns.rposition(|(at, played)| at.to_move() == self.human && played != Move::Pass);
        drop(turns);
        (ply?..self.game.moves().len()).map(|_| self.game.undo()).last()?
    }

    fn say(&self, text: &str) -> anyhow::Result<()> {
        self.dialogue.say(text)
    }
}

/// A time as a clock shows it, which reads 0:00 only when nothing is left.
fn minutes(time: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
