//! `flipside analyze`

use std::ffi::OsString;
use std::time::Instant;

use flipside_analysis::{Analysis, Analyst, Effort};
use flipside_rules::{Game, Move, Square};
use serde::Serialize;

use crate::args::{StartArg, Threads};
use crate::diagram::{self, Diagram};
use crate::effort::{self, EffortArgs};
use crate::interrupt;
use crate::output::{self, Format};

/// How much of each move's line fits in its row.
const PLIES_IN_A_ROW: usize = 10;

const EXAMPLES: &str = "Examples:
  flipside analyze f5d6c3
  flipside analyze f5d6c3d3c4 --net checkpoints/quick --move-time 2s
  flipside analyze diagram.txt
  flipside analyze 'XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X' --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = effort::state_defaults(Effort::ANALYSIS))]
pub(crate) struct Args {
    /// Moves, an opening's name, a board, a diagram or a game, or a file of them such as OBF; - reads standard input
    /// [default: the start]
    #[arg(value_name = "POSITION|FILE", allow_hyphen_values = true)]
    position: Option<OsString>,

    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    #[arg(long)]
    net: Option<OsString>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    effort: EffortArgs,

    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    seconds: f64,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    let source = args.start.positions(args.position.as_deref())?;
    let net = args.effort.open_net(args.net.as_deref())?.checkpoint.net;
    let (effort, stop) = (args.effort.or(Effort::ANALYSIS), || interrupt::check().is_err());
    let mut analyst = Analyst::with_thinker(args.effort.thinker(&net, args.threads.get()));
    // The first check takes the signals over, which is no part of the search.
    interrupt::check()?;
    for problem in &source.problems {
        let started = Instant::now();
        let analysis = analyst.analyze(problem.board.position(), effort, stop);
        let seconds = started.elapsed().as_secs_f64();
        match format {
            Format::Json => output::json(&Line { analysis: &analysis, seconds })?,
            Format::Text if source.problems.len() == 1 => print(&problem.game, &analysis)?,
            Format::Text => {
                out!("Line {} of {}\n", problem.line, source.name)?;
                print(&problem.game, &analysis)?;
                out!("")?;
            }
        }
        interrupt::check()?;
    }
    Ok(())
}

fn print(game: &Game, analysis: &Analysis) -> anyhow::Result<()> {
    let label = |square: Square| {
        let found = analysis.moves.iter().find(|one| one.played == square.into());
        found.map(|one| diagram::label(one.score)).unwrap_or_default()
    };
    out!("{}\n", Diagram::for_stdout().labelled_board(game, 5, label))?;
    let Some(best) = analysis.best else {
        return out!("The game is over: {}.", diagram::outcome(game));
    };
    let counts_discs = analysis.moves.iter().all(|one| one.score.discs().is_some());
    out!(
        "move  {}   value   prior     visits  line",
        if counts_discs { "discs" } else { "score" }
    )?;
    for one in &analysis.moves {
        out!(
            "{:<4} {:>6}  {:>+6.3}  {:>5.1}%  {:>9}  {}",
            one.played,
            one.score,
            one.score.value,
            one.prior * 100.0,
            output::count(one.visits.into()),
            spaced(&one.line[..one.line.len().min(PLIES_IN_A_ROW)]),
        )?;
    }
    let side = game.board().to_move();
    out!("\nBest for {side}: {best}, {}.", diagram::prospects(analysis.score))?;
    let rows: Vec<_> = analysis.line.chunks(2 * PLIES_IN_A_ROW).map(spaced).collect();
    out!("Main line: {}", rows.join("\n           "))
}

fn spaced(line: &[Move]) -> String {
    line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
