//! `flipside solve`

use std::cmp::Reverse;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::bail;
use flipside_net::Net;
use flipside_parallel::map_in_order;
use flipside_rules::{Board, Move};
use flipside_solver::{Cancelled, Solution, SolveProgress, Solver};
use indicatif::ProgressBar;
use serde_json::json;

use crate::args::{self, Memory, StartArg, Threads};
use crate::exit::wrong_call;
use crate::output::{self, Format, count};
use crate::{interrupt, nets};

/// Beyond this a solve would take years, so it needs `--time`.
const MAX_EMPTIES: usize = 40;
/// From this many, the built-in net repays the time that it takes to load.
const GUIDED_EMPTIES: usize = 16;
/// Whole positions divide among threads without waste, but only many of them divide evenly.
const TASKS_PER_WORKER: usize = 8;
/// How often a long solve shows its progress, on a terminal and in a log.
const REDRAW_EVERY: Duration = Duration::from_millis(200);
const LOG_EVERY: Duration = Duration::from_secs(2);

static GUIDE: LazyLock<Net> = LazyLock::new(|| nets::builtin().net);

const EXAMPLES: &str = "Examples:
  flipside solve '--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X'
  flipside solve problems.obf --json
  flipside solve problems.obf --all-moves --time 30s";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Moves, a board, a diagram or a game, or a file of them such as OBF; - reads standard input
    #[arg(value_name = "POSITION|FILE", allow_hyphen_values = true)]
    source: PathBuf,

    /// Also give the margin after every legal move, which takes several times as long
    #[arg(long)]
    all_moves: bool,

    /// Give up on a position after this long
    #[arg(long, value_name = "DURATION", value_parser = args::duration)]
    time: Option<Duration>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    memory: Memory,
}

struct Task {
    board: Board,
    /// Its line, if it comes from a file.
    line: Option<usize>,
    /// The best score that the file gives.
    listed: Option<i32>,
}

struct Answer {
    solution: Solution,
    /// Of the solution alone, as its nodes are.
    seconds: f64,
    /// Every move, the best first, if they were asked for.
    scores: Option<Vec<(Move, i32)>>,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let tasks = tasks(&args)?;
    for task in &tasks {
        let (position, name) = (task.board.position(), task.name());
        if args.time.is_none() && position.empties() > MAX_EMPTIES && !position.is_over() {
            return Err(wrong_call(format!(
                "{name} has {} empty squares, and the limit for an exact solve is {MAX_EMPTIES}. \
                 Use `flipside analyze` for an estimate, or --time to try for a while",
                position.empties()
            )));
        }
    }

    let bar = output::progress_bar(tasks.len() as u64);
    let mut unsolved = 0;
    let outcome = solve_in_order(&tasks, &args, &bar, |task, answer| {
        interrupt::check()?;
        bar.inc(1);
        bar.suspend(|| match answer {
            Ok(answer) => print(task, &answer, format),
            Err(bounds) => {
                note!("{} ran out of time{}", task.name(), bounds.map_or(String::new(), describe));
                unsolved += 1;
                Ok(())
            }
        })
    });
    bar.finish_and_clear();
    outcome?;
    if unsolved > 0 {
        bail!("{unsolved} of {} positions went unsolved; give a longer --time", tasks.len());
    }
    Ok(())
}

fn tasks(args: &Args) -> anyhow::Result<Vec<Task>> {
    let source = args.start.positions(Some(args.source.as_ref()))?;
    let tasks = source.problems.iter().map(|problem| Task {
        board: problem.board,
        line: source.line_of(problem),
        listed: problem.margin.or(problem.best_score()),
    });
    Ok(tasks.collect())
}

/// A task's answer, or how far it had come when it was stopped.
type Attempt = Result<Answer, Option<SolveProgress>>;

/// Gives each worker a share of the threads and one position at a time, and hands the attempts
/// over in the tasks' order.
fn solve_in_order(
    tasks: &[Task],
    args: &Args,
    bar: &ProgressBar,
    mut receive: impl FnMut(&Task, Attempt) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let workers = (tasks.len() / TASKS_PER_WORKER).clamp(1, args.threads.get());
    let new_worker = |worker: usize| {
        let (mut solver, threads) = (Solver::new(), (args.threads.get() + worker) / workers);
        solver.set_memory(args.memory.get() / workers);
        move |index: usize, is_abandoned: &AtomicBool| {
            let stopped = || is_abandoned.load(Ordering::Relaxed) || interrupt::check().is_err();
            Some((index, attempt(&mut solver, threads, &tasks[index], args, bar, stopped)))
        }
    };
    let mut outcome = Ok(());
    let receive = |(index, attempt): (usize, _)| {
        outcome = receive(&tasks[index], attempt);
        outcome.is_ok()
    };
    map_in_order(0..tasks.len(), workers, &AtomicBool::new(false), new_worker, receive);
    outcome
}

fn attempt(
    solver: &mut Solver,
    threads: usize,
    task: &Task,
    args: &Args,
    bar: &ProgressBar,
    stopped: impl Fn() -> bool,
) -> Attempt {
    let position = task.board.position();
    let guided_threads = if position.empties() < GUIDED_EMPTIES { 0 } else { threads };
    let mut guides: Vec<_> = (0..guided_threads).map(|_| GUIDE.evaluator()).collect();
    let started = Instant::now();
    let on_terminal = io::stderr().is_terminal();
    let mut next_report = if on_terminal { REDRAW_EVERY } else { LOG_EVERY };
    let mut latest = None;
    let mut watch = |progress: SolveProgress| {
        latest = Some(progress);
        let elapsed = started.elapsed();
        if elapsed >= next_report {
            let report = format!("{}, {} s{}", task.name(), elapsed.as_secs(), describe(progress));
            if on_terminal {
                bar.set_message(report);
                next_report = elapsed + REDRAW_EVERY;
            } else {
                note!("Solving {report}");
                next_report *= 2;
            }
        }
        let late = args.time.is_some_and(|limit| elapsed >= limit);
        if late || stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let answer = match guides.split_first_mut() {
        Some((guide, helpers)) => {
            let mut solver = solver.guided(guide, helpers.iter_mut().map(|net| net as _).collect());
            let solution = solver.solve(position, None, &mut watch);
            complete(solution, started, args, || solver.score_moves(position, &mut watch))
        }
        None => {
            let solution = solver.solve_with_progress(position, &mut watch);
            complete(solution, started, args, || {
                solver.score_moves_with_progress(position, &mut watch)
            })
        }
    };
    answer.map_err(|Cancelled| latest)
}

/// Adds the time, and the scores of all moves if they were asked for.
fn complete(
    solution: Result<Solution, Cancelled>,
    started: Instant,
    args: &Args,
    score_moves: impl FnOnce() -> Result<Vec<(Move, i32)>, Cancelled>,
) -> Result<Answer, Cancelled> {
    let (solution, seconds) = (solution?, started.elapsed().as_secs_f64());
    let mut scores = args.all_moves.then(score_moves).transpose()?;
    scores.iter_mut().for_each(|scores| scores.sort_by_key(|&(_, score)| Reverse(score)));
    Ok(Answer { solution, seconds, scores })
}

impl Task {
    fn name(&self) -> String {
        self.line.map_or("the position".to_owned(), |line| format!("line {line}"))
    }
}

fn describe(progress: SolveProgress) -> String {
    let SolveProgress { nodes, at_least, at_most, .. } = progress;
    format!(": {} nodes, margin from {at_least:+} to {at_most:+}", count(nodes))
}

fn print(task: &Task, answer: &Answer, format: Format) -> anyhow::Result<()> {
    let Solution { best, margin, nodes, .. } = answer.solution;
    let (side, empties) = (task.board.to_move(), task.board.position().empties());
    if let Some(listed) = task.listed.filter(|&listed| listed != margin) {
        note!("warning: {} lists a best score of {listed:+}, but it is {margin:+}", task.name());
    }
    if format == Format::Json {
        let mut object = json!({
            "move": best.map(|best| best.to_string()),
            "margin": margin,
            "nodes": nodes,
            "seconds": answer.seconds,
            "empties": empties,
            "line": task.line,
        });
        if let Some(scores) = &answer.scores {
            let entry = |&(legal, score): &(Move, i32)| json!({ "move": legal.to_string(), "margin": score });
            object["moves"] = scores.iter().map(entry).collect();
        }
        return output::json(&object);
    }
    out!(
        "{}{} {margin:+3} for {side:<5}  ({empties} empty, {} nodes, {:.3} s)",
        task.line.map_or(String::new(), |line| format!("line {line:<3} ")),
        best.map_or("game over,".to_owned(), |best| best.to_string()),
        count(nodes),
        answer.seconds,
    )?;
    answer.scores.iter().flatten().try_for_each(|(legal, score)| out!("  {legal} {score:+3}"))
}
