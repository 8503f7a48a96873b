//! One conversation with a controller, in either protocol.

use std::io::{self, Write};
use std::time::Duration;

use flipside_evaluator::{Evaluator, Limit};
use flipside_player::{Effort, Thinker};

use crate::Settings;
use crate::gtp::Gtp;
use crate::nboard::NBoard;
use crate::overheard::Overheard;

/// The opponent may have walked away, so pondering ends. A solve would leave nothing in the graph.
const PONDERING: Effort = Effort::new(Limit::Time(Duration::from_secs(600)), 0);

/// What an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The Go Text Protocol, version 2, as Reversi programs use it.
    Gtp,
    /// The NBoard protocol, version 2.
    NBoard,
}

/// An engine, with its game and its clocks.
pub struct Session {
    dialogue: Dialogue,
    overheard: Overheard,
}

enum Dialogue {
    Gtp(Gtp),
    NBoard(NBoard),
}

impl Session {
    /// An engine with this thinker's threads and memory.
    pub fn with_thinker(
        protocol: Protocol,
        thinker: Thinker<Box<dyn Evaluator + Send>>,
        settings: Settings,
    ) -> Self {
        let overheard = Overheard::default();
        let dialogue = match protocol {
            Protocol::Gtp => Dialogue::Gtp(Gtp::new(thinker, settings, overheard.clone())),
            Protocol::NBoard => Dialogue::NBoard(NBoard::new(thinker, settings, overheard.clone())),
        };
        Self { dialogue, overheard }
    }

    /// For a thread that reads ahead, and shows this function each line as it arrives and `None` at
    /// the end. NBoard's `ping` then stops any search, and `quit` or the end one of over 3 seconds.
    pub fn listener(&self) -> impl Fn(Option<&str>) + Send + 'static + use<> {
        let (overheard, has_pings) =
            (self.overheard.clone(), matches!(self.dialogue, Dialogue::NBoard(_)));
        move |line| overheard.hear(line, has_pings)
    }

    /// Carries out one line, and says whether the controller wants more. A bad line gets the
    /// protocol's error reply, and changes nothing.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn obey(&mut self, line: &str, mut output: impl Write) -> io::Result<bool> {
        let goes_on = match &mut self.dialogue {
            Dialogue::Gtp(gtp) => gtp.obey(line, &mut output)?,
            Dialogue::NBoard(nboard) => nboard.obey(line.trim(), &mut output)?,
        };
        output.flush().map(|()| goes_on)
    }

    /// If the opponent is to answer its last move, searches that position until `stop` says that a
    /// line has come. The next search goes on from there.
    pub fn ponder(&mut self, stop: impl Fn() -> bool) {
        let (thinker, awaited) = match &mut self.dialogue {
            Dialogue::Gtp(gtp) => gtp.awaited(),
            Dialogue::NBoard(nboard) => nboard.awaited(),
        };
        if let Some(position) = awaited.filter(|position| !position.is_over() && !stop()) {
            thinker.judge(position, PONDERING, stop);
        }
    }

    /// Gives the protocol's error reply to a line that could not be read.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn refuse(&self, cause: &str, mut output: impl Write) -> io::Result<()> {
        match self.dialogue {
            Dialogue::Gtp(_) => Gtp::reply("", Err(cause.to_owned()), &mut output)?,
            Dialogue::NBoard(_) => NBoard::complain(cause, &mut output)?,
        }
        output.flush()
    }
}
