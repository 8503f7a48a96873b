//! Talking with the person at the keyboard.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use flipside_rules::{Game, Move};

use crate::diagram::Diagram;
use crate::input::{self, Line};
use crate::interrupt;
use crate::output::{self, Format};

/// How often a wait for input looks for Ctrl-C and at the clock.
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Dialogue {
    lines: Receiver<Line>,
    format: Format,
}

impl Dialogue {
    pub(crate) fn open(format: Format) -> anyhow::Result<Self> {
        let lines = input::lines(|_| {})?;
        interrupt::check()?;
        Ok(Self { lines, format })
    }

    /// The next line that says something, in lower case. There is none if the person quits, the
    /// input ends or the deadline passes.
    pub(crate) fn ask(
        &self,
        prompt: impl Fn() -> String,
        deadline: Option<Instant>,
    ) -> anyhow::Result<Option<String>> {
        loop {
            self.write(&prompt())?;
            let line = self.wait(deadline);
            // A terminal has echoed the line. Anywhere else, the echo keeps the log readable.
            if line.is_none() || !io::stdin().is_terminal() {
                self.say(line.as_ref().and_then(|line| line.as_deref().ok()).unwrap_or(""))?;
            }
            interrupt::check()?;
            let Some(line) = line else { return Ok(None) };
            match line.map(|line| line.to_lowercase()).as_deref() {
                Ok("") => {}
                Ok("quit" | "q" | "exit" | "resign") => return Ok(None),
                Ok(text) => return Ok(Some(text.to_owned())),
                Err(cause) => self.say(&format!("That is too long: {cause}."))?,
            }
        }
    }

    fn wait(&self, deadline: Option<Instant>) -> Option<Line> {
        let is_in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        loop {
            match self.lines.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) if interrupt::check().is_ok() && is_in_time() => {}
                received => return received.ok().filter(|_| is_in_time()),
            }
        }
    }

    pub(crate) fn show_board(&self, game: &Game) -> anyhow::Result<()> {
        let diagram =
            if self.format == Format::Json { Diagram::PLAIN } else { Diagram::for_stdout() };
        self.say(&format!("\n{}\n", diagram.board(game)))
    }

    pub(crate) fn say(&self, text: &str) -> anyhow::Result<()> {
        self.write(&format!("{text}\n"))
    }

    /// With `--json` the dialogue moves to standard error.
    fn write(&self, text: &str) -> anyhow::Result<()> {
        let mut stream: Box<dyn Write> = match self.format {
            Format::Text => Box::new(io::stdout()),
            Format::Json => Box::new(io::stderr()),
        };
        stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).map_err(output::write_error)
    }
}

/// Asks for a move, and lists those that are legal.
pub(crate) fn prompt(game: &Game) -> String {
    format!("Your move ({}): ", game.position().legal_moves())
}

/// Plays the move that was typed, or says why it cannot be played.
pub(crate) fn play_typed(game: &mut Game, text: &str) -> Result<Move, String> {
    let typed = text.replace(' ', "").parse().map_err(|cause| format!("{cause}. Or type help."))?;
    game.play(typed).map(|()| typed).map_err(|cause| format!("That is not legal: {cause}."))
}
