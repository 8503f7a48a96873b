//! `flipside book build`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use clap::builder::RangedU64ValueParser;
use flipside_arena::MAX_SIMULATIONS;
use flipside_book::{Book, Source};
use flipside_net::Net;
use flipside_rules::Start;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::args::{self, Force, Memory, Threads};
use crate::output::{self, Format};
use crate::{interrupt, nets, players};

const DEFAULT_TIME: Duration = Duration::from_secs(120);
/// A kill loses the work of so long, or of 50 times as long as saving takes.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const WORK_PER_SAVE: u32 = 50;
/// Where no bar can be drawn, a line of progress comes this often.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const STOP_LATENCY: Duration = Duration::from_millis(20);
const BAR_STEPS: u64 = 1000;

const EXAMPLES: &str = "Examples:
  flipside book build --net checkpoints/quick --time 5m --to quick.book
  flipside book build --net checkpoints/quick --positions 10000 --to quick.book";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The book's file. An existing book goes on growing
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    #[arg(long)]
    net: Option<OsString>,

    /// Stop after this long, such as 10m [default: 2m, unless --positions is given]
    #[arg(long, value_name = "DURATION", value_parser = args::duration)]
    time: Option<Duration>,

    /// Stop once the book holds this many positions
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Book::MAX_POSITIONS as u64))]
    positions: Option<usize>,

    /// A new book's simulations for each position [default: 20000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIMULATIONS)))]
    sims: Option<u32>,

    /// Where a new book's lines begin: standard, which serves tournament too, parallel or open
    /// [default: standard]
    #[arg(long)]
    start: Option<Start>,

    #[command(flatten)]
    memory: Memory,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    force: Force,
}

#[derive(Serialize)]
struct Line {
    book: String,
    positions: usize,
    added: usize,
    seconds: f64,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    args.time = args.time.or(args.positions.is_none().then_some(DEFAULT_TIME));
    let net = nets::open(args.net.as_deref())?.checkpoint.net;
    let mut book = match existing(&args, &net) {
        Ok(Some(book)) => {
            note!("Going on from {}.", output::counted(book.len() as u64, "position"));
            book
        }
        Err(error) if !args.force.force => {
            return Err(anyhow!("{error}; choose another name, or replace it with --force"));
        }
        _ => Book::new(Source {
            net: net.weights_hash(),
            value_target: net.value_target(),
            simulations: args.sims.unwrap_or(Source::DEFAULT_SIMULATIONS),
            start: args.start.unwrap_or_default(),
        }),
    };
    // A file that cannot be written shows before the work.
    book.save(&args.to)?;

    let mut progress = Progress::new(&args, book.len());
    let (mut saved, mut save_at) = (Ok(()), Instant::now() + SAVE_INTERVAL);
    let thinker = || players::thinker(&net, 1, args.memory.get());
    until_stopped(args.time, |stop| {
        book.grow(thinker, args.threads.get(), stop, |book| {
            progress.show(book.len());
            let now = Instant::now();
            if now >= save_at {
                book.back_up();
                saved = book.save(&args.to);
                save_at = Instant::now() + SAVE_INTERVAL.max(WORK_PER_SAVE * now.elapsed());
            }
            saved.is_ok() && args.positions.is_none_or(|wanted| book.len() < wanted)
        });
    });
    progress.bar.finish_and_clear();
    saved.and_then(|()| book.save(&args.to))?;

    let line = Line {
        book: args.to.display().to_string(),
        positions: book.len(),
        added: book.len() - progress.first_size,
        seconds: progress.started.elapsed().as_secs_f64(),
    };
    match format {
        Format::Json => output::json(&line)?,
        Format::Text => {
            let positions = output::counted(line.positions as u64, "position");
            out!("{} holds {positions}, {} new.", line.book, output::count(line.added as u64))?;
        }
    }
    Ok(interrupt::check().inspect_err(|_| note!("Interrupted. The same command goes on."))?)
}

/// The book to go on with, unless the file is missing or empty.
fn existing(args: &Args, net: &Net) -> anyhow::Result<Option<Book>> {
    if !args.to.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(None);
    }
    let (book, name) = (Book::load(&args.to)?, args.to.display());
    let Source { net: hash, simulations, start, .. } = book.source();
    ensure!(*hash == net.weights_hash(), "{name} was grown by another net, which --net must name");
    ensure!(
        args.sims.is_none_or(|asked| asked == *simulations),
        "{name} was grown with --sims {simulations}"
    );
    ensure!(
        args.start.is_none_or(|asked| asked.board().position() == start.board().position()),
        "{name} was grown from --start {start}"
    );
    Ok(Some(book))
}

/// Runs `work` with a flag that a signal sets, or the end of `time`.
fn until_stopped(time: Option<Duration>, work: impl FnOnce(&AtomicBool)) {
    let (stop, signalled, started) = (&AtomicBool::new(false), interrupt::flag(), Instant::now());
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(STOP_LATENCY) == Err(RecvTimeoutError::Timeout) {
                let is_late = time.is_some_and(|time| started.elapsed() >= time);
                stop.store(is_late || signalled.load(Relaxed), Relaxed);
            }
        });
        work(stop);
        drop(working);
    });
}

struct Progress<'a> {
    args: &'a Args,
    first_size: usize,
    started: Instant,
    logged: Instant,
    bar: ProgressBar,
}

impl<'a> Progress<'a> {
    fn new(args: &'a Args, first_size: usize) -> Self {
        let (now, bar) = (Instant::now(), output::progress_bar(BAR_STEPS));
        Self { args, first_size, started: now, logged: now, bar }
    }

    fn show(&mut self, size: usize) {
        let elapsed = self.started.elapsed();
        let by_time = self.args.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        let by_size = self.args.positions.map_or(0.0, |wanted| size as f64 / wanted as f64);
        let positions = output::counted(size as u64, "position");
        let status = format!("{positions} after {} s", elapsed.as_secs());
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            note!("{status}");
        }
        self.bar.set_position((by_time.max(by_size) * BAR_STEPS as f64) as u64);
        self.bar.set_message(status);
    }
}
