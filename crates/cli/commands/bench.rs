//! `flipside bench`

use std::ffi::OsString;
use std::hint::black_box;
use std::time::{Duration, Instant};

use flipside::settings::{DEFAULT_PRESET, Source};
use flipside_arena::generate_openings;
use flipside_evaluator::{Evaluation, Evaluator, Limit};
use flipside_net::{Kernel, Net};
use flipside_player::Effort;
use flipside_rules::{Game, Position, Start, perft};
use flipside_trainer::Speed;
use serde::Serialize;

use crate::args::{self, Memory, Threads};
use crate::output::{self, Format, count, counted};
use crate::players::{self, NetThinker};
use crate::{device, nets};

const EXAMPLES: &str = "Examples:
  flipside bench
  flipside bench --config smoke --json
  flipside bench checkpoints/quick";

/// burn is given the best of these.
const BURN_BATCHES: [usize; 4] = [64, 256, 1024, 4096];
const PERFT_DEPTH: u32 = 11;
/// The search is timed on so many openings, each for an equal part of the time.
const SEARCHED_OPENINGS: u32 = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The net to measure [default: an untrained one of the config's sizes]
    net: Option<OsString>,

    /// The settings of self-play and learning
    #[arg(long, value_name = "PRESET|FILE", default_value = DEFAULT_PRESET)]
    config: OsString,

    /// About how long each measurement takes
    #[arg(long, value_name = "DURATION", default_value = "1s", value_parser = args::duration)]
    time: Duration,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    memory: Memory,
}

#[derive(Serialize)]
struct Report {
    kernel: String,
    threads: usize,
    multiply_adds: usize,
    selfplay_games_per_second: u64,
    selfplay_sims_per_second: u64,
    selfplay_evals_per_second: u64,
    search_sims_per_second: u64,
    learner_positions_per_second: u64,
    evals_per_second: u64,
    single_evals_per_second: u64,
    burn_evals_per_second: u64,
    burn_single_evals_per_second: u64,
    train_positions_per_second: u64,
    perft_nodes_per_second: u64,
    peak_multiply_adds_per_second: Option<u64>,
    share_of_peak: Option<f64>,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let config = Source::read(&args.config)?.config()?;
    let net = match &args.net {
        Some(spelling) => nets::open(Some(spelling))?.checkpoint.net,
        None => {
            note!("Net: untrained, with the sizes of {}", args.config.display());
            Net::random(&config.net, config.seed)?
        }
    };
    let device = device::open()?;
    let (threads, time, kernel) = (args.threads.get(), args.time, device.kernel(&net));
    let speed = Speed::measure(&net, &device, &config, threads, time)?;
    let (mut fast, mut burn) = (device.evaluator(&net), device.burn_evaluator(&net));
    let batch_size = config.selfplay.games_at_once;
    let evals_per_second = evaluations(&mut fast, &speed.positions, batch_size, time);
    let burn_rates =
        BURN_BATCHES.map(|size| evaluations(&mut burn, &speed.positions, size, time / 2));
    // A lookahead net spends its time on lookups, and judges many positions for each evaluation.
    let multiplies = !net.config().layout().looks_ahead();
    let peak = kernel.filter(|_| multiplies).and_then(Kernel::peak_multiply_adds_per_second);
    let report = Report {
        kernel: kernel
            .map_or_else(|| format!("burn {}", device::name()), |kernel| kernel.to_string()),
        threads,
        multiply_adds: net.multiply_adds(),
        selfplay_games_per_second: speed.games as u64,
        selfplay_sims_per_second: speed.simulations as u64,
        selfplay_evals_per_second: speed.evaluations as u64,
        search_sims_per_second: searches(players::thinker(&net, threads, args.memory.get()), time),
        learner_positions_per_second: speed.shared_samples as u64,
        evals_per_second,
        single_evals_per_second: evaluations(&mut fast, &speed.positions, 1, time),
        burn_evals_per_second: burn_rates.into_iter().max().unwrap_or(0),
        burn_single_evals_per_second: evaluations(&mut burn, &speed.positions, 1, time),
        train_positions_per_second: speed.samples as u64,
        perft_nodes_per_second: rate(time, || {
            perft(Start::Standard.board().position(), PERFT_DEPTH)
        }),
        peak_multiply_adds_per_second: peak.map(|peak| peak as u64),
        share_of_peak: peak.map(|peak| evals_per_second as f64 * net.multiply_adds() as f64 / peak),
    };
    match format {
        Format::Json => output::json(&report),
        Format::Text => print(&report),
    }
}

fn evaluations(
    evaluator: &mut impl Evaluator,
    positions: &[Position],
    batch_size: usize,
    time: Duration,
) -> u64 {
    let mut found = vec![Evaluation::flat(0.0); batch_size];
    rate(time, || {
        for batch in positions.chunks(batch_size) {
            evaluator.evaluate(batch, black_box(&mut found[..batch.len()]));
        }
        positions.len() as u64
    })
}

/// Simulations a second, with all threads on one position at a time.
fn searches(mut thinker: NetThinker, time: Duration) -> u64 {
    let openings = generate_openings(Start::Standard, SEARCHED_OPENINGS as usize, 1);
    let effort = Effort::new(Limit::Time(time / SEARCHED_OPENINGS), 0);
    rate(Duration::ZERO, || {
        let search = |opening: &Game| {
            thinker.forget();
            u64::from(thinker.judge(opening.position(), effort, || false).simulations)
        };
        openings.iter().map(search).sum()
    })
}

/// Repeats `work`, which says how much it did, and returns how much that is a second.
fn rate(time: Duration, mut work: impl FnMut() -> u64) -> u64 {
    let (started, mut done) = (Instant::now(), work());
    while started.elapsed() < time {
        done += work();
    }
    (done as f64 / started.elapsed().as_secs_f64()) as u64
}

fn print(report: &Report) -> anyhow::Result<()> {
    let row = |name: &str, rate: u64, remark: &str| out!("  {name:<28}{:>14}{remark}", count(rate));
    let against = |rate: u64, burn: u64| format!("  {:.1}× burn", rate as f64 / burn as f64);
    let (batched, single) = (report.evals_per_second, report.single_evals_per_second);
    let (burn_batched, burn_single) =
        (report.burn_evals_per_second, report.burn_single_evals_per_second);

    out!(
        "Evaluator: {}, {} multiply-adds a position",
        report.kernel,
        count(report.multiply_adds as u64)
    )?;
    out!("Self-play on {}, a second:", counted(report.threads as u64, "thread"))?;
    row("games", report.selfplay_games_per_second, "")?;
    row("simulations", report.selfplay_sims_per_second, "")?;
    row("net evaluations", report.selfplay_evals_per_second, "")?;
    out!("One search on {}, a second:", counted(report.threads as u64, "thread"))?;
    row("simulations", report.search_sims_per_second, "")?;
    out!("The learner on {}, a second:", counted(report.threads as u64, "thread"))?;
    row("positions learnt from", report.learner_positions_per_second, "")?;
    out!("On one thread, a second:")?;
    row("evaluations, batched", batched, &against(batched, burn_batched))?;
    row("evaluations, single", single, &against(single, burn_single))?;
    row("burn evaluations, batched", burn_batched, "")?;
    row("burn evaluations, single", burn_single, "")?;
    row("positions learnt from", report.train_positions_per_second, "")?;
    row("perft leaves", report.perft_nodes_per_second, "")?;
    if let (Some(peak), Some(share)) = (report.peak_multiply_adds_per_second, report.share_of_peak)
    {
        let (percent, billions) = (100.0 * share, peak / 1_000_000_000);
        out!(
            "Batched, the kernel reaches {percent:.0}% of a core's {billions} billion multiply-adds."
        )?;
    }
    Ok(())
}
