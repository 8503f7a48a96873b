//! `flipside accuracy`

mod candidates;
mod chart;
mod positions;
mod report;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use flipside_arena::{Accuracy, JudgedMove, judge_moves};
use flipside_records::Problem;

use self::candidates::Candidate;
use self::positions::TestSet;
use self::report::Report;
use crate::args::{Force, Memory, StartArg, Threads};
use crate::exit::wrong_call;
use crate::interrupt;
use crate::output::{self, Format};
use crate::players::{EngineArgs, LimitArgs, SPELLINGS};

const EXAMPLES: &str = "Examples:
  flipside accuracy fforum-1-19.obf checkpoints/quick
  flipside accuracy fforum-40-59.obf checkpoints/quick@100000 minimax:6 grhino:8
  flipside accuracy games.ggf builtin --empties 14-20
  flipside accuracy checkpoints/quick";

#[derive(clap::Args)]
#[command(after_help = format!("{SPELLINGS}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// A file of games; an OBF file, with a board and its scored moves on each line; whatever `solve`
    /// takes; or a run folder, for its newest self-play games
    #[arg(value_name = "FILE|POSITION", allow_hyphen_values = true)]
    source: PathBuf,

    /// Whom to test. A net is tested by its raw policy and by its search, which is not left to
    /// the solver [default: the run whose games these are, or builtin]
    #[arg(value_name = "PLAYER")]
    players: Vec<OsString>,

    /// Another way to name a net to test
    #[arg(long, value_name = "NET")]
    net: Option<OsString>,

    /// Take every position of the games with so many empty squares, and solve it [default: 12-16,
    /// if all games are played out]
    #[arg(long, value_name = "N[-N]", value_parser = positions::range)]
    empties: Option<RangeInclusive<usize>>,

    /// Where a run's discs lost are drawn against its training time [default: accuracy.svg in the
    /// first run folder, if the positions come from games]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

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

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let mut set = TestSet::read(&args)?;
    // Each thread takes a position of its own, and those left over share the searches.
    let at_once = args.threads.get().min(set.problems.len()).max(1);
    let draws = set.is_of_games || args.svg.is_some();
    let candidates = candidates::open(&args, args.threads.get() / at_once, draws)?;
    let first_run = candidates.iter().find_map(|candidate| candidate.stage.as_ref());
    if args.svg.is_some() && first_run.is_none() {
        return Err(wrong_call("--svg draws a run's training, so name a run folder as a PLAYER"));
    }
    let svg = first_run.map(|stage| args.svg.clone().unwrap_or(stage.run.join("accuracy.svg")));
    if let Some(svg) = &svg {
        crate::chart::check_path(svg, chart::WORDING, args.force)?;
    }
    set.solve(at_once)?;

    let (mut report, mut totals) = (Report::new(format, &candidates, set.is_of_games), Vec::new());
    for candidate in &candidates {
        let all = measure(candidate, &set.problems, at_once)?;
        let judged: Vec<_> = all.iter().flatten().copied().collect();
        if judged.is_empty() {
            interrupt::check()?;
        }
        ensure!(
            !judged.is_empty(),
            "{} has no position with a choice of moves that is scored or near the end",
            set.name
        );
        report.add(candidate, &judged, all.len() - judged.len())?;
        totals.push((candidate, Accuracy::of(&judged)));
        interrupt::check()?;
    }
    svg.map_or(Ok(()), |svg| crate::chart::save(&svg, &chart::draw(&totals)?))
}

fn measure(
    Candidate { contestant, .. }: &Candidate,
    problems: &[Problem],
    threads: usize,
) -> anyhow::Result<Vec<Option<JudgedMove>>> {
    let bar =
        output::progress_bar(problems.len() as u64).with_message(contestant.name().to_owned());
    let judged = judge_moves(contestant, problems, threads, interrupt::flag(), || bar.inc(1));
    bar.finish_and_clear();
    judged.map_err(|error| anyhow!("{} {error}", contestant.name()))
}
