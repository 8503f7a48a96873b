//! `flipside engine`

use std::cell::OnceCell;
use std::ffi::OsString;
use std::io;
use std::sync::mpsc::{Receiver, TryRecvError};

use flipside_book::Repertoire;
use flipside_engine::{Session, Settings};
use flipside_rules::Start;

use crate::args;
use crate::books::{self, BookArg};
use crate::effort::{self, EffortArgs};
use crate::exit::wrong_call;
use crate::input;
use crate::output::{self, Format};

const SOLVE_HELP: &str = "Play perfectly from this many empty squares; at 0 every move is searched \
    [default: 14 to 26 by --sims and 20 at its default, or as deep as --move-time allows]";

const EXAMPLES: &str = "A clock, if the GUI sets one, shortens the search and never lengthens it.

Examples:
  flipside engine --protocol gtp                       for Quarry
  flipside engine checkpoints/quick --protocol nboard  for NBoard
  flipside engine --protocol gtp --move-time 100ms     for a fast tournament";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    Gtp,
    Nboard,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = effort::state_defaults(Settings::DEFAULT_EFFORT))]
#[command(mut_arg("solve", |solve| solve.help(SOLVE_HELP)))]
#[command(mut_arg(
    "book",
    books::help("its moves", "builtin with the built-in net, or else none")
))]
pub(crate) struct Args {
    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    net: Option<OsString>,

    /// The protocol to speak on standard input and output
    #[arg(long)]
    protocol: Protocol,

    /// Where a new game begins. Both protocols assume the default
    #[arg(long, default_value_t = Start::Tournament)]
    start: Start,

    #[command(flatten)]
    effort: EffortArgs,

    #[command(flatten)]
    book: BookArg,

    /// Make its choices among the book's moves repeatable [default: a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How many threads share the search. A referee may run several engines, so it is not all cores
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = args::thread_count())]
    threads: usize,

    /// Go on thinking on the opponent's time
    #[arg(long)]
    ponder: bool,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    if format == Format::Json {
        return Err(wrong_call("an engine speaks its protocol, so leave out --json"));
    }
    let opened = args.effort.open_net(args.net.as_deref())?;
    let seed = args.seed.unwrap_or_else(rand::random);
    let book = args.book.open(opened.is_builtin())?.map(|book| Repertoire::new(book, seed));
    let protocol = match args.protocol {
        Protocol::Gtp => flipside_engine::Protocol::Gtp,
        Protocol::Nboard => flipside_engine::Protocol::NBoard,
    };
    let (limit, solve_from) = (args.effort.limit(), args.effort.solve);
    let settings = Settings { start: args.start.board(), limit, solve_from, book };

    let thinker = args.effort.thinker(&opened.checkpoint.net, args.threads);
    let mut session = Session::with_thinker(protocol, thinker, settings);
    let lines = input::lines(session.listener())?;
    while let Some(line) =
        args.ponder.then(|| ponder(&mut session, &lines)).flatten().or_else(|| lines.recv().ok())
    {
        let goes_on = match line {
            Ok(line) => session.obey(&line, io::stdout()),
            Err(cause) => session.refuse(&cause, io::stdout()).map(|()| true),
        };
        if !goes_on.map_err(output::write_error)? {
            break;
        }
    }
    Ok(())
}

/// Thinks until a line comes, and gives that. Without one, there was nothing more to think about.
fn ponder(session: &mut Session, lines: &Receiver<input::Line>) -> Option<input::Line> {
    let next = OnceCell::new();
    session.ponder(|| {
        next.get().is_some()
            || match lines.try_recv() {
                Ok(line) => next.set(line).is_ok(),
                Err(cause) => cause == TryRecvError::Disconnected,
            }
    });
    next.into_inner()
}
