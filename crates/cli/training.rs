//! Running a trainer, and showing its progress.

use std::path::{Path, PathBuf};
use std::time::Duration;

use flipside::runs::{RunArgs, warning_of};
use flipside_net::{DeviceName, Net};
use flipside_trainer::{Budget, Ending, Event, Metrics, Trainer};

use crate::interrupt::{self, Interrupted};
use crate::output::{self, Format, count, counted};
use crate::{device, nets};

const BAR_STEPS: f64 = 1000.0;
/// On a terminal, the bar leaves a line behind this many times in a run.
const LINES_ON_A_TERMINAL: f64 = 10.0;
/// A generation of a larger net takes hours on a CPU, and the first is always played whole.
const MAX_MULTIPLY_ADDS_ON_A_CPU: usize = 10_000_000;

const LEGEND: &str = "\
Ratings are Elo with 95% intervals: `rating` against fixed opponents, and `self`
against this run's earlier nets. The value loss may rise as the games change,
while the net still improves.";
const HEADINGS: [&str; 7] =
    ["seconds", "generation", "games", "policy loss", "value loss", "rating", "self"];

pub(crate) const HOW_TO_EXTEND: &str =
    "Extend it with a larger --time or --generations, or start anew with another --run.";

/// Starts the run or takes it up, and gives its folder.
pub(crate) fn open(args: RunArgs, threads: usize) -> anyhow::Result<(Trainer, PathBuf)> {
    let init = args.init.as_deref().map(|spelling| nets::read(Some(spelling))).transpose()?;
    let cpu_threads = (device::name() == DeviceName::Cpu).then_some(threads);
    let init = init.map(|opened| opened.checkpoint.net);
    // Until training begins, a signal ends the process.
    args.open(init, cpu_threads, |remark| note!("{remark}"), || false)
}

/// Says what [`run`] is about to do.
pub(crate) fn announce(trainer: &Trainer, folder: &Path, threads: usize) {
    let (progress, folder) = (trainer.progress(), folder.display());
    let budget = describe(trainer.config().budget);
    let (generation, threads) = (progress.generation, counted(threads as u64, "thread"));
    if trainer.is_finished() {
        let generations = counted(generation.into(), "generation");
        let games = counted(progress.games, "game");
        note!("{folder} is finished: {generations} and {games} in {:.0} s.", progress.seconds);
    } else if generation > 0 {
        note!("Resuming {folder} after generation {generation}, up to {budget} on {threads}.");
    } else {
        let weights = if trainer.initial_weights().is_some() { "given" } else { "random" };
        note!("Training {folder} from {weights} weights, for {budget} on {threads}.");
    }
}

/// Trains to the end of the budget, and returns the newest net.
pub(crate) fn run(
    mut trainer: Trainer,
    folder: &Path,
    threads: usize,
    format: Format,
) -> anyhow::Result<Net> {
    trainer.set_device(&device::open()?);
    let is_large = trainer.net().multiply_adds() > MAX_MULTIPLY_ADDS_ON_A_CPU;
    if is_large && device::name() == DeviceName::Cpu && !trainer.is_finished() {
        note!("warning: on a CPU, one generation of so large a net may take hours; see --device");
    }
    let (budget, bar) = (trainer.config().budget, output::progress_bar(BAR_STEPS as u64));
    let (mut unshown, mut lines_left_behind, mut printed) = (None, 0.0, Ok(()));
    if !trainer.is_finished() {
        note!("{LEGEND}\n{}", row(HEADINGS));
    }
    let mut generation = trainer.progress().generation;
    bar.set_message("playing the first games");

    let trained = trainer.run(threads, interrupt::flag(), |event| match event {
        Event::Generation(metrics) => {
            generation = metrics.generation;
            let used = budget.share_used(generation.into(), metrics.seconds);
            // A closed pipe is no reason to lose a run.
            if format == Format::Json && printed.is_ok() {
                printed = bar.suspend(|| output::json(metrics));
            }
            // A line that is due waits a while for a generation that is rated.
            let is_rated = metrics.rating.or(metrics.self_rating).is_some();
            let wait = if is_rated { 1.0 } else { 1.5 };
            unshown = Some(summary(metrics));
            if bar.is_hidden() || used * LINES_ON_A_TERMINAL >= lines_left_behind + wait {
                lines_left_behind = (used * LINES_ON_A_TERMINAL).floor();
                bar.suspend(|| note!("{}", unshown.take().unwrap_or_default()));
            }
            bar.set_position((used * BAR_STEPS) as u64);
            bar.set_message(status(metrics));
        }
        other => warning_of(&other).iter().for_each(|warning| bar.suspend(|| note!("{warning}"))),
    });
    bar.finish_and_clear();
    unshown.inspect(|last| note!("{last}"));
    let (outcome, net) = trained?;
    if outcome != Ending::Finished {
        let folder = folder.display();
        note!("Stopped. {folder} holds generation {generation}, and the same command goes on.");
        return Err(Interrupted.into());
    }
    printed.map(|()| net)
}

fn summary(metrics: &Metrics) -> String {
    let shown = |elo: Option<f64>, error: Option<f64>| {
        elo.zip(error).map(|(elo, error)| format!("{elo:+.0} ±{error:.0}")).unwrap_or_default()
    };
    let workers = metrics.worker_games.map(|games| {
        let [taken_in, stale] = [games.taken_in, games.stale].map(count);
        format!("\n{:10}from workers {taken_in} (stale {stale})", "")
    });
    let recorded =
        metrics.recorded_games.map(|games| format!("\n{:10}read {} recorded", "", count(games)));
    let cells = [
        format!("{:.1}", metrics.seconds),
        metrics.generation.to_string(),
        count(metrics.games),
        format!("{:.3}", metrics.policy_loss),
        format!("{:.4}", metrics.value_loss),
        shown(metrics.rating, metrics.rating_error),
        shown(metrics.self_rating, metrics.self_rating_error),
    ];
    row(cells.each_ref().map(String::as_str)) + &recorded.or(workers).unwrap_or_default()
}

fn row([seconds, generation, games, policy, value, rating, own]: [&str; 7]) -> String {
    let row = format!(
        "{seconds:>8} {generation:>11} {games:>11} {policy:>12} {value:>11} {rating:>10} {own:>10}"
    );
    row.trim_end().to_owned()
}

fn status(metrics: &Metrics) -> String {
    format!(
        "{:.0} s, generation {}, {} games a second",
        metrics.seconds,
        metrics.generation,
        count(metrics.games_per_second as u64)
    )
}

/// "2m", "50 generations" or both.
pub(crate) fn describe(budget: Budget) -> String {
    let time = humantime::format_duration(budget.time);
    let generations = counted(budget.generations.into(), "generation");
    match (budget.time, budget.generations) {
        (_, 0) => time.to_string(),
        (Duration::ZERO, _) => generations,
        _ => format!("{time} or {generations}"),
    }
}
