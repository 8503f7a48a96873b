//! `flipside train`

use std::path::{Path, PathBuf};

use flipside_arena::{Baseline, Contestant, Match, SearchSettings, generate_openings};
use flipside_mcts::Limit;
use flipside_net::Net;
use flipside_rules::Start;
use flipside_trainer::Trainer;

use crate::args::Threads;
use crate::output::Format;
use crate::players::contestant_of;
use crate::scores::{self, ScoreTable};
use crate::settings::{SettingsArgs, Source};
use crate::{interrupt, matches, nets, training};

/// The closing matches, which take a few seconds.
const BASELINES: [Baseline; 5] = [
    Baseline::Random,
    Baseline::Greedy,
    Baseline::Positional,
    Baseline::Minimax(4),
    Baseline::Rollout(1000),
];
const GAMES: usize = 100;
const SIMULATIONS: u32 = 100;

const EXAMPLES: &str = "Examples:
  flipside train
  flipside train --config standard --seed 2 --run checkpoints/second
  flipside train --set selfplay.simulations=64 --run checkpoints/deeper
  flipside train --time 5m       extend the first run to five minutes in all

Ctrl-C saves and stops. The same command then goes on.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    settings: SettingsArgs,

    /// The run's folder [default: checkpoints/ and the config's name]
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,

    /// The source of all chance in the run [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..))]
    seed: Option<i64>,

    #[command(flatten)]
    threads: Threads,

    /// Skip the closing matches against the baselines
    #[arg(long)]
    no_eval: bool,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let Args { mut settings, run, seed, threads, no_eval } = args;
    settings.assignments.extend(seed.map(|seed| ("seed".to_owned(), seed.to_string())));
    let source = settings.source()?;
    let config = settings.laid_over(source.config()?)?;
    let folder = run.unwrap_or_else(|| Path::new(nets::RUNS).join(&source.name));

    interrupt::check()?;
    let mut trainer = Trainer::open(&folder, &config)?;
    for damage in trainer.damaged_states() {
        note!("warning: {damage}. Going back to the state before it.");
    }
    reconcile(&mut trainer, &settings, &source)?;
    let was_finished = trainer.is_finished();
    training::announce(&trainer, &folder, threads.get());

    let net = training::run(trainer, &folder, threads.get(), format)?;
    if !no_eval && !was_finished {
        print_scores(net, threads.get(), format)?;
    }
    if was_finished {
        note!("Extend it with a larger --time or --generations, or start anew with another --run.");
    }
    // A bare name might be taken for a player, such as `random`.
    let is_bare = folder.parent().is_some_and(|parent| parent.as_os_str().is_empty());
    let folder = if is_bare { Path::new(".").join(folder) } else { folder };
    let folder = folder.to_string_lossy();
    let folder = shlex::try_quote(&folder).unwrap_or(folder.clone());
    note!("\nPlay against it:  {} play {folder}", program());
    Ok(())
}

/// Gives a resumed run the budget that flags ask for, and says which other wishes it ignores.
fn reconcile(
    trainer: &mut Trainer,
    settings: &SettingsArgs,
    source: &Source,
) -> anyhow::Result<()> {
    let mut wished = trainer.config().clone();
    if settings.names_source() {
        // A config that names no seed asks for none.
        let seed = std::mem::take(&mut wished).seed;
        wished.seed = seed;
        source.apply(&mut wished)?;
    }
    let wished = settings.laid_over(wished)?;
    if settings.sets_budget() {
        trainer.set_budget(wished.budget)?;
    }
    for difference in trainer.config().differences(&wished) {
        let (key, kept, ignored) = (difference.key, difference.ours, difference.theirs);
        note!("warning: this run keeps {key} = {kept}, and ignores {ignored}");
    }
    Ok(())
}

/// With `--json`, standard output has only the generations, so the scores go beside the progress.
fn print_scores(net: Net, threads: usize, format: Format) -> anyhow::Result<()> {
    note!("\nScores in {GAMES} games, at {SIMULATIONS} simulations a move and without the solver:");
    let openings = generate_openings(Start::Standard, GAMES / 2, 1);
    let mut rules = Match::new(&openings);
    rules.threads = threads;
    let player =
        contestant_of("the net", net, SearchSettings::new(Limit::Simulations(SIMULATIONS)));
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
