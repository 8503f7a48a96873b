//! `flipside train`

use std::path::Path;

use flipside::runs::RunArgs;
use flipside_arena::{Baseline, Contestant, Match, SearchSettings, generate_openings};
use flipside_evaluator::Limit;
use flipside_net::Net;
use flipside_rules::Start;

use crate::args::Threads;
use crate::output::Format;
use crate::players::{BASELINES, contestant_of};
use crate::scores::{self, ScoreTable};
use crate::{device, interrupt, matches, training};

/// The games against each baseline that close a run in a few seconds, and simulations a move.
const EFFORT: (usize, u32) = (100, 100);
/// For a net without a kernel, which is a hundred times slower or more.
const EFFORT_WITHOUT_KERNEL: (usize, u32) = (20, 20);

const EXAMPLES: &str = "Examples:
  flipside train
  flipside train --config standard --seed 2 --run checkpoints/second
  flipside train --set selfplay.simulations=64 --run checkpoints/deeper
  flipside train --init builtin --run checkpoints/further
  flipside train --records WTH_2021.wtb --run checkpoints/taught
  flipside train --time 5m       extend the first run to five minutes in all

Ctrl-C saves and stops. The same command then goes on.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    run: RunArgs,

    #[command(flatten)]
    threads: Threads,

    /// Skip the closing matches against the baselines
    #[arg(long)]
    no_eval: bool,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let Args { run, threads, no_eval } = args;
    // An absent device is better found before the run's folder is made.
    device::open()?;
    let (trainer, folder) = training::open(run, threads.get())?;
    interrupt::check()?;
    let was_finished = trainer.is_finished();
    training::announce(&trainer, &folder, threads.get());
    if was_finished {
        note!("{}", training::HOW_TO_EXTEND);
    }

    let net = training::run(trainer, &folder, threads.get(), format)?;
    if !no_eval && !was_finished {
        print_scores(net, threads.get(), format)?;
    }
    // A bare name might be taken for a player, such as `random`.
    let is_bare = folder.parent().is_some_and(|parent| parent.as_os_str().is_empty());
    let folder = if is_bare { Path::new(".").join(folder) } else { folder };
    // Every shell takes slashes, where each quotes a backslash in its own way.
    let folder = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let folder = shlex::try_quote(&folder).unwrap_or(folder.as_str().into());
    note!("\nPlay against it:  {} play {folder}", program());
    Ok(())
}

/// With `--json`, standard output has only the generations, so the scores go beside the progress.
fn print_scores(net: Net, threads: usize, format: Format) -> anyhow::Result<()> {
    let (games, simulations) =
        if device::current().kernel(&net).is_some() { EFFORT } else { EFFORT_WITHOUT_KERNEL };
    note!("\nScores in {games} games, at {simulations} simulations a move and without the solver:");
    let openings = generate_openings(Start::Standard, games / 2, 1);
    let mut rules = Match::new(&openings);
    rules.threads = threads;
    let player =
        contestant_of("the net", net, SearchSettings::new(Limit::Simulations(simulations)));
    let opponents = BASELINES.map(Baseline::contestant);
    let mut table = ScoreTable::new(format, "opponent", opponents.iter().map(Contestant::name));
    for opponent in &opponents {
        let result = matches::play(&rules, &player, opponent, |_| {});
        interrupt::check()?;
        match format {
            Format::Text => table.row(opponent.name(), &result)?,
            Format::Json => note!("{}: {}", opponent.name(), scores::outcomes(&result.tally)),
        }
    }
    Ok(())
}

/// How the user starts this program.
fn program() -> String {
    let is_run_by_cargo = std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == "flipside");
    let typed = std::env::args_os().next().map(|word| word.to_string_lossy().into_owned());
    match typed {
        _ if is_run_by_cargo => "cargo run --release --".to_owned(),
        typed => typed.unwrap_or_else(|| "flipside".to_owned()),
    }
}
