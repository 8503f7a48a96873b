//! Arguments that several commands share.

use std::path::Path;
use std::time::Duration;

use anyhow::anyhow;
use bytesize::ByteSize;
use clap::builder::RangedU64ValueParser;
pub(crate) use flipside::duration;
use flipside_player::Clock;
use flipside_rules::{Color, Start};
use flipside_store::check_replaceable;

const MAX_THREADS: u64 = 1024;
const MIN_MEMORY: ByteSize = ByteSize::mb(1);
const MAX_MEMORY: ByteSize = ByteSize::gb(128);

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Threads {
    /// How many threads to use [default: the cores available]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
}

pub(crate) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS)
}

impl Threads {
    /// The number, if the flag gives one.
    pub(crate) fn given(self) -> Option<usize> {
        self.threads
    }

    pub(crate) fn get(self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Memory {
    /// The most memory for each search, such as 500MB or 4GB
    #[arg(long, value_name = "SIZE", default_value = "500MB", value_parser = size)]
    memory: usize,
}

impl Memory {
    /// In bytes.
    pub(crate) fn get(self) -> usize {
        self.memory
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct StartArg {
    /// Where games begin: standard (light moves first), tournament (dark does), parallel, or open
    /// (an empty board) [default: standard for a new game, tournament for moves that name no start]
    #[arg(long)]
    start: Option<Start>,
}

impl StartArg {
    pub(crate) fn of_new_game(self) -> Start {
        self.start.unwrap_or_default()
    }

    pub(crate) fn of_bare_moves(self) -> Start {
        self.start.unwrap_or(Start::OF_BARE_MOVES)
    }
}

/// What `--as` takes.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Side {
    #[value(alias = "white")]
    Light,
    #[value(alias = "black")]
    Dark,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Light => Self::Light,
            Side::Dark => Self::Dark,
        }
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Force {
    /// Replace a file that holds something else
    #[arg(long)]
    pub(crate) force: bool,
}

impl Force {
    /// Refuses a file whose bytes are not replaceable, unless the flag is given.
    pub(crate) fn check(
        self,
        path: &Path,
        is_replaceable: impl FnOnce(&[u8]) -> bool,
    ) -> anyhow::Result<()> {
        let checked = if self.force { Ok(()) } else { check_replaceable(path, is_replaceable) };
        checked.map_err(|error| anyhow!("{error}; choose another name, or replace it with --force"))
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct ClockArg {
    /// Each side's time for a game, and for each move besides, such as 10s+0.1s. Nets go by it, unless
    /// they have a lower effort, and a flag that falls loses the game
    #[arg(long, value_name = "TIME[+INCREMENT]", value_parser = clock)]
    pub(crate) clock: Option<Clock>,
}

fn clock(text: &str) -> Result<Clock, String> {
    let (time, increment) = text.split_once('+').unwrap_or((text, "0s"));
    let is_none = humantime::parse_duration(increment) == Ok(Duration::ZERO);
    let increment = if is_none { Ok(Duration::ZERO) } else { duration(increment) };
    let clock = duration(time).and_then(|time| Ok(Clock::with_increment(time, increment?)));
    clock.map_err(|cause| format!("{cause}; a clock is 5m, or 10s+0.1s"))
}

/// Reads `500MB`, `4GB` or `1.5GiB`.
fn size(text: &str) -> Result<usize, String> {
    match text.parse::<ByteSize>() {
        Ok(size) if size < MIN_MEMORY => Err("it must be at least 1MB".to_owned()),
        Ok(size) if size > MAX_MEMORY => Err("it must be at most 128GB".to_owned()),
        Ok(size) => Ok(usize::try_from(size.as_u64()).unwrap_or(usize::MAX)),
        Err(_) => Err("write a size as 500MB or 4GB".to_owned()),
    }
}
