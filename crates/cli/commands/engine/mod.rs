//! `flipside engine`

mod clock;
mod gtp;
mod nboard;
mod thinker;

use flipside_analysis::{Analyst, Effort};
use flipside_mcts::Limit;
use flipside_rules::Start;

use self::thinker::Thinker;
use crate::effort::{self, EffortArgs};
use crate::exit::wrong_call;
use crate::output::Format;

const DEFAULT_EFFORT: Effort = Effort::new(Limit::Simulations(100_000), 20);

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
#[command(after_help = EXAMPLES, mut_args = effort::state_defaults(DEFAULT_EFFORT))]
pub(crate) struct Args {
    /// A checkpoint file, a run folder or `builtin` [default: builtin]
    net: Option<String>,

    /// The protocol to speak on standard input and output
    #[arg(long)]
    protocol: Protocol,

    /// Where a new game begins. Both protocols assume the default
    #[arg(long, default_value_t = Start::Tournament)]
    start: Start,

    #[command(flatten)]
    effort: EffortArgs,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    if format == Format::Json {
        return Err(wrong_call("an engine speaks its protocol, so leave out --json"));
    }
    let net = args.effort.open_net(args.net.as_deref())?.checkpoint.net;
    let analyst = Analyst::new(net.evaluator());
    let thinker = Thinker { analyst, effort: args.effort.or(DEFAULT_EFFORT) };
    match args.protocol {
        Protocol::Gtp => gtp::serve(thinker, args.start.board()),
        Protocol::Nboard => nboard::serve(thinker, args.start.board(), args.effort),
    }
}
