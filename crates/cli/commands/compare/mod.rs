//! `flipside compare`

mod chart;
mod runs;
mod summary;
mod variants;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context;
use flipside::settings::SettingsArgs;
use flipside_arena::{MatchResult, SearchSettings};
use serde::Serialize;

use self::runs::Runs;
use self::summary::Summary;
use self::variants::Variant;
use crate::args::{Force, Memory};
use crate::exit::wrong_call;
use crate::matches::{self, MatchArgs};
use crate::output::{self, Format};
use crate::players::{LimitArgs, contestant_of};
use crate::scores::{ScoreLine, ScoreTable};
use crate::{device, interrupt};

const BASE: &str = "base";
const DEFAULT_GAMES: u32 = 400;
const OPENINGS_SEED: &str = "The seed of generated openings; --seeds names those of training";

const EXAMPLES: &str = "Examples:
  flipside compare --time 1m selfplay.simulations=16 selfplay.simulations=64
  flipside compare --seeds 1,2,3 'net.hidden=[256,64];replay.reuse=1.5' mine.toml
  flipside compare --seeds 1,2,3 --time 10s --summary 'replay.reuse=1|3;selfplay.simulations=4|8'
  flipside compare --config alphazero --time 15s --seeds 1,2,3 --steps configs/steps/*.toml

Each variant is trained on each seed, one run at a time, and plays the unchanged config's net of the
same seed, searching every move. Finished runs are kept, so an interrupted comparison goes on.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("seed", |seed| seed.help(OPENINGS_SEED)))]
pub(crate) struct Args {
    /// KEY=VALUE changes with semicolons between them, or a config file, to lay over the base.
    /// KEY=A|B makes a variant of each value, in every combination
    #[arg(value_name = "VARIANT", required = true)]
    variants: Vec<OsString>,

    #[command(flatten)]
    base: SettingsArgs,

    /// Lay each variant over the one before it, and have it play that one
    #[arg(long)]
    steps: bool,

    /// The seeds to train on. Only several can show how much runs differ by luck
    #[arg(long, value_name = "N,…", value_delimiter = ',', default_value = "1")]
    seeds: Vec<u32>,

    /// The folder for the runs
    #[arg(long, value_name = "DIR", default_value = "checkpoints/compare")]
    runs: PathBuf,

    /// Keep each run whole, to extend it or to draw its ladder, and not only its last net
    #[arg(long)]
    keep_runs: bool,

    /// Print a line a variant, with its Elo over all seeds, in place of a line a match
    #[arg(long)]
    summary: bool,

    /// Where the variants' Elo is drawn [default: compare.svg among the runs]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    /// The games of each match
    #[arg(long, value_name = "N", default_value_t = DEFAULT_GAMES, value_parser = matches::games())]
    games: u32,

    #[command(flatten)]
    limit: LimitArgs,

    #[command(flatten)]
    memory: Memory,

    #[command(flatten)]
    conditions: MatchArgs,
}

#[derive(Serialize)]
struct Line<'a> {
    variant: &'a str,
    seed: u32,
    #[serde(flatten)]
    score: ScoreLine<'a>,
}

/// A variant's match on one seed.
struct Trial {
    seed: u32,
    opponent: String,
    result: MatchResult,
    /// The variant's self-play games, and its opponent's.
    training_games: [u64; 2],
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let source = args.base.source(None, &mut |remark| note!("{remark}"))?;
    let base = Variant {
        name: BASE.to_owned(),
        config: args.base.laid_over(source.config()?)?,
        previous: None,
    };
    let variants =
        variants::read(&args.variants, &base.config, args.base.sets_budget(), args.steps)?;
    if args.seeds.iter().collect::<HashSet<_>>().len() < args.seeds.len() {
        return Err(wrong_call("--seeds names a seed twice"));
    }
    std::fs::create_dir_all(&args.runs)
        .with_context(|| format!("{} cannot be written", args.runs.display()))?;
    let svg = args.svg.clone().unwrap_or_else(|| args.runs.join("compare.svg"));
    crate::chart::check_path(&svg, chart::WORDING, args.force)?;
    let conditions = args.conditions.prepare(Some(args.games), DEFAULT_GAMES)?;
    let rules = conditions.rules();
    let runs = Runs { folder: &args.runs, seeds: &args.seeds, keeps_whole: args.keep_runs };
    runs.train(&Vec::from_iter(std::iter::once(&base).chain(&variants)), rules.threads)?;

    let mut settings = SearchSettings::new(args.limit.get());
    settings.memory = args.memory.get();
    note!("Each net plays with {}.", settings.effort);
    device::open()?;
    let side = |variant: &Variant, seed| -> anyhow::Result<_> {
        let checkpoint = flipside::nets::read(runs.path(variant, seed).as_os_str())?.1;
        Ok((contestant_of(&variant.name, checkpoint.net, settings), checkpoint.progress.games))
    };
    let trial = |variant: &Variant, seed| -> anyhow::Result<_> {
        let rival = variant.previous.map_or(&base, |previous| &variants[previous]);
        let ((player, games), (opponent, base_games)) = (side(variant, seed)?, side(rival, seed)?);
        let result = matches::play(&rules, &player, &opponent, |_| {});
        interrupt::check()?;
        Ok(Trial {
            seed,
            opponent: rival.name.clone(),
            result,
            training_games: [games, base_games],
        })
    };
    let trials_of = |variant| args.seeds.iter().map(|&seed| trial(variant, seed)).collect();
    let trials: Vec<Vec<_>> = variants.iter().map(trials_of).collect::<anyhow::Result<_>>()?;
    let summaries: Vec<_> = variants.iter().zip(&trials).map(Summary::new).collect();

    let rivals = if args.steps { "the step before" } else { "the base" };
    let drawn = crate::chart::save(&svg, &chart::draw(&summaries, rivals)?);
    if !args.summary {
        print_matches(&variants, &trials, rivals, format)?;
    }
    if args.summary || format == Format::Text {
        summary::print(&summaries, format)?;
    }
    drawn
}

fn print_matches(
    variants: &[Variant],
    trials: &[Vec<Trial>],
    rivals: &str,
    format: Format,
) -> anyhow::Result<()> {
    let mut rows = variants
        .iter()
        .zip(trials)
        .flat_map(|(variant, trials)| trials.iter().map(|trial| (&*variant.name, trial)));
    if format == Format::Json {
        return rows.try_for_each(|(variant, Trial { seed, opponent, result, .. })| {
            output::json(&Line { variant, seed: *seed, score: ScoreLine::new(opponent, result) })
        });
    }
    let mut rows =
        rows.map(|(variant, trial)| (format!("{variant}, seed {}", trial.seed), &trial.result));
    let heading = format!("against {rivals}");
    let mut table = ScoreTable::new(format, &heading, rows.clone().map(|row| row.0));
    rows.try_for_each(|(label, result)| table.row(&label, result))?;
    out!("")
}
