//! `flipside accuracy`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use flipside_arena::{Accuracy, Contestant, SearchSettings};
use flipside_evaluator::Limit;
use flipside_records::Problem;
use serde_json::json;

use crate::args::{Memory, StartArg, Threads};
use crate::output::{self, Format};
use crate::players::{self, EngineArgs, LimitArgs, SPELLINGS, Spelling};
use crate::sources::Source;
use crate::{interrupt, nets, scores};

const EXAMPLES: &str = "Examples:
  flipside accuracy fforum-1-19.obf checkpoints/quick
  flipside accuracy fforum-40-59.obf checkpoints/quick@100000 minimax:6 grhino:8";

#[derive(clap::Args)]
#[command(after_help = format!("{SPELLINGS}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// An OBF file, with a board and its scored moves on each line, or whatever `solve` takes
    #[arg(value_name = "FILE|POSITION", allow_hyphen_values = true)]
    source: PathBuf,

    /// Whom to test. A net is tested by its raw policy and by its search, which is not left to
    /// the solver
    /// [default: builtin]
    #[arg(value_name = "PLAYER")]
    players: Vec<OsString>,

    /// Another way to name a net to test
    #[arg(long, value_name = "NET")]
    net: Option<OsString>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    limit: LimitArgs,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    memory: Memory,

    #[command(flatten)]
    engines: EngineArgs,
}

/// A player, and for a net whether it goes by its `policy` or its `search`.
type Candidate = (Contestant, Option<&'static str>);

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let Source { name: source, problems, .. } = args.start.positions(Some(args.source.as_ref()))?;
    // Each thread takes a position of its own, and those left over share the searches.
    let at_once = args.threads.get().min(problems.len()).max(1);
    let candidates = candidates(&args, args.threads.get() / at_once)?;
    let title = |(contestant, method): &Candidate| match method {
        Some(method) => format!("{}, {method}", contestant.name()),
        None => contestant.name().to_owned(),
    };
    let width = output::column_width(candidates.iter().map(title).chain(["player".to_owned()]));
    let line = |[name, found, share, loss]: [&str; 4]| {
        out!("{name:width$}  {found:>12}  {share:>6}  {loss:>15}")
    };

    for (index, candidate @ (contestant, method)) in candidates.iter().enumerate() {
        let record = measure(contestant, &problems, at_once)?;
        if record.positions == 0 {
            interrupt::check()?;
        }
        ensure!(
            record.positions > 0,
            "{source} has no position with a choice of moves that is scored or near the end"
        );
        if index == 0 && record.skipped > 0 {
            note!("Positions left out for lack of a choice or of scores: {}", record.skipped);
        }
        if record.unknown_losses > 0 {
            let (name, unknown) = (title(candidate), record.unknown_losses);
            note!("warning: {unknown} moves of {name} have no score, and are not in its mean loss");
        }
        if format == Format::Json {
            output::json(&json!({
                "player": contestant.name(), "method": method, "positions": record.positions,
                "best_moves": record.best_moves, "accuracy": record.best_share(),
                "mean_loss": record.mean_loss(), "unknown_losses": record.unknown_losses,
                "skipped": record.skipped,
            }))?;
        } else {
            if index == 0 {
                line(["player", "best moves", "share", "mean discs lost"])?;
            }
            line([
                &title(candidate),
                &format!("{} of {}", record.best_moves, record.positions),
                &format!("{}%", scores::percent(record.best_share().unwrap_or_default())),
                &record.mean_loss().map_or("-".to_owned(), |loss| format!("{loss:.2}")),
            ])?;
        }
        interrupt::check()?;
    }
    Ok(())
}

fn candidates(args: &Args, threads_a_search: usize) -> anyhow::Result<Vec<Candidate>> {
    let both_ways = |net: nets::OpenedNet, limit: Option<Limit>| {
        let methods =
            [("policy", Limit::Simulations(0)), ("search", limit.unwrap_or(args.limit.get()))];
        methods.map(|(method, limit)| {
            let mut settings = SearchSettings::new(limit);
            (settings.threads, settings.memory) = (threads_a_search, args.memory.get());
            (players::net_contestant(&net, settings), Some(method))
        })
    };
    let mut candidates = Vec::new();
    for text in args.net.iter().chain(&args.players) {
        let name = text.display().to_string();
        match Spelling::parse(text)? {
            Spelling::Net(net, limit) => {
                let net = nets::OpenedNet { name, ..nets::open(Some(net))? };
                candidates.extend(both_ways(net, limit));
            }
            Spelling::Level(level, net) => {
                let (net, memory) = (nets::open(net)?, args.memory.get());
                let contestant =
                    players::level_contestant(&name, &net, level, threads_a_search, memory);
                candidates.push((contestant, None));
            }
            Spelling::Baseline(baseline) => candidates.push((baseline.contestant(), None)),
            Spelling::Engine(engine) => {
                candidates.push((args.engines.contestant(&name, engine), None))
            }
        }
    }
    if candidates.is_empty() {
        candidates.extend(both_ways(nets::open(None)?, None));
    }
    Ok(candidates)
}

fn measure(
    contestant: &Contestant,
    problems: &[Problem],
    threads: usize,
) -> anyhow::Result<Accuracy> {
    let bar =
        output::progress_bar(problems.len() as u64).with_message(contestant.name().to_owned());
    let record = Accuracy::of(contestant, problems, threads, interrupt::flag(), |_| bar.inc(1));
    bar.finish_and_clear();
    record.map_err(|error| anyhow!("{} {error}", contestant.name()))
}
