//! `flipside ladder`

mod chart;
mod crosstable;
mod curves;
mod entrants;
mod games;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use flipside_arena::{Estimate, ResultsFile, fit_ratings};
use flipside_evaluator::Limit;
use flipside_player::Effort;
use serde_json::json;

use crate::args::{ClockArg, Force};
use crate::books::{self, BookArg};
use crate::exit::wrong_call;
use crate::matches::{self, MatchArgs};
use crate::output::{self, Format, NameColumn};
use crate::players::{PlayerArgs, SPELLINGS, split_name};
use crate::{interrupt, scores};
use entrants::Entrant;
use games::Standings;

const DEFAULT_GAMES: u32 = 100;
/// A run has some eighty pairings, and so few simulations rank its nets in minutes.
const SIMS_AMONG_RUNS: u32 = 100;

const EXAMPLES: &str = "Examples:
  flipside ladder checkpoints/quick
  flipside ladder runs/seed-1 runs/seed-2 runs/seed-3
  flipside ladder checkpoints/quick minimax:4 grhino:4 --anchor minimax:4 --gauntlet
  flipside ladder random greedy positional minimax:2 --games 400
  flipside ladder Flipside=builtin GRhino=grhino:6 'Mine=gtp:./engine' --clock 10s+0.1s --save games.ggf";

#[derive(clap::Args)]
#[command(after_help = format!("{SPELLINGS}\n\n{EXAMPLES}"))]
#[command(mut_arg("book", books::help("every net and level", "none")))]
pub(crate) struct Args {
    /// Who plays. A run folder stands for its kept checkpoints. If only runs play, --sims is 100 by default
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<OsString>,

    /// The games of each pairing; an odd number is rounded up [default: 100]
    #[arg(long, value_name = "N", value_parser = matches::games())]
    games: Option<u32>,

    /// Play only the first PLAYER against the others, instead of all against all
    #[arg(long)]
    gauntlet: bool,

    /// The player who is rated 0; a run folder means its newest checkpoint [default: the first, or if
    /// that is a run folder, the player of middling strength]
    #[arg(long, value_name = "PLAYER")]
    anchor: Option<OsString>,

    /// Where finished pairings are kept [default: ladder.results, in the first run folder or here]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,

    /// Where Elo against training time is drawn [default: ladder.svg beside the results, if a net plays]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Add the games to this file: GGF, unless its name ends in .pgn, .sgf or .txt
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    clock: ClockArg,

    #[command(flatten)]
    book: BookArg,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    conditions: MatchArgs,

    #[command(flatten)]
    thinking: PlayerArgs,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    let is_run =
        |player: &OsString| split_name(player).is_ok_and(|(_, net)| Path::new(net).is_dir());
    if args.clock.clock.is_some() {
        args.thinking.limit = args.thinking.limit.or(Effort::BY_THE_CLOCK);
    } else if args.players.iter().all(is_run) {
        args.thinking.limit = args.thinking.limit.or(Limit::Simulations(SIMS_AMONG_RUNS));
    }
    let entrants = entrants::open(&args.players, &args.thinking, args.book.open(false)?.as_ref())?;
    let mut anchor = find_anchor(&entrants, args.anchor.as_deref())?;
    let schedule = schedule(&entrants, args.gauntlet);
    if schedule.is_empty() {
        return Err(wrong_call("a gauntlet needs a second PLAYER for the first to play against"));
    }
    let conditions = args.conditions.prepare(args.games, DEFAULT_GAMES)?;
    let mut rules = conditions.rules();
    rules.clock = args.clock.clock;
    let folder = entrants.iter().find_map(|entrant| entrant.run.as_deref());
    let results = args.results.unwrap_or(folder.unwrap_or(Path::new("")).join("ladder.results"));
    let has_nets = entrants.iter().any(|entrant| entrant.training.is_some());
    let svg = args.svg.or(has_nets.then(|| results.with_file_name("ladder.svg")));
    if let Some(svg) = &svg {
        if crate::chart::is_svg(&results) {
            return Err(wrong_call("the name of --results must not end in .svg"));
        }
        crate::chart::check_path(svg, chart::WORDING, args.force)?;
    }
    if args.save.as_ref().is_some_and(|save| *save == results || Some(save) == svg.as_ref()) {
        return Err(wrong_call(
            "--save names the file of the results or of the chart; choose another",
        ));
    }
    let file = args.conditions.open_for_games(args.save.as_deref(), args.force)?;
    if args.force.force && results.is_file() && ResultsFile::open(&results, &rules).is_err() {
        std::fs::remove_file(&results)?;
    }
    matches::announce_efforts(entrants.iter().map(|entrant| &entrant.contestant));

    let standings = games::play(&entrants, schedule, &rules, &results, file)?;
    let rated_against = |anchor| {
        let anchors: Vec<_> = (0..entrants.len()).map(|i| (i == anchor).then_some(0.0)).collect();
        fit_ratings(&anchors, &standings.pairings)
    };
    // A run's first checkpoint is untrained. It loses every game, and so would widen every interval.
    if args.anchor.is_none() && entrants[0].run.is_some() {
        anchor = median(&rated_against(anchor));
    }
    let ratings = rated_against(anchor);
    let printed = print(&entrants, &ratings, &standings, format);
    if let Some(path) = svg {
        crate::chart::save(&path, &chart::draw(&entrants, &ratings, entrants[anchor].name())?)?;
    }
    printed?;
    interrupt::check()
        .inspect_err(|_| note!("Interrupted. The same command goes on from here."))?;
    matches::check_forfeits(standings.forfeits.iter().sum::<u64>() / 2)
}

/// The player in the middle of those who are rated, of whom the anchor is always one.
fn median(ratings: &[Option<Estimate>]) -> usize {
    let rated = (0..).zip(ratings).filter_map(|(index, rating)| Some((index, (*rating)?.value)));
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by(|a, b| a.1.total_cmp(&b.1));
    rated[rated.len() / 2].0
}

fn find_anchor(entrants: &[Entrant], name: Option<&OsStr>) -> anyhow::Result<usize> {
    let Some(name) = name else { return Ok(0) };
    // As paths, `run` and `run/` are equal.
    let is_named = |text: &str| Path::new(text) == Path::new(&*name.to_string_lossy());
    let found = entrants.iter().rposition(|e| is_named(e.name()) || is_named(&e.argument));
    found.ok_or_else(|| {
        let names: Vec<_> = entrants.iter().map(Entrant::name).collect();
        wrong_call(format!("the anchor {name:?} is not one of the players: {}", names.join(", ")))
    })
}

/// Neighbours meet first, so that even an interrupted ladder links its players.
fn schedule(entrants: &[Entrant], gauntlet: bool) -> Vec<[usize; 2]> {
    let is_challenger = |index: usize| entrants[index].argument == entrants[0].argument;
    (1..entrants.len())
        .flat_map(|gap| (0..entrants.len() - gap).map(move |first| [first, first + gap]))
        .filter(|&[first, second]| !gauntlet || is_challenger(first) != is_challenger(second))
        .collect()
}

/// A line a player, the strongest first, and for people a crosstable.
fn print(
    entrants: &[Entrant],
    ratings: &[Option<Estimate>],
    Standings { pairings, forfeits, losses_on_time }: &Standings,
    format: Format,
) -> anyhow::Result<()> {
    let names = NameColumn::new(entrants.iter().map(Entrant::name).chain(["player"]), 40);
    let line = |[name, elo, interval, games, trained]: [&str; 5]| {
        names.row(name, format_args!(" {elo:>6} {interval:>15} {games:>6} {trained:>9}"))
    };
    if format == Format::Text {
        line(["player", "Elo", "95% interval", "games", "trained"])?;
    }
    let mut order: Vec<usize> = (0..entrants.len()).collect();
    let strength = |index: usize| ratings[index].map_or(f64::NEG_INFINITY, |rating| rating.value);
    order.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
    for &index in &order {
        let (entrant, rating) = (&entrants[index], ratings[index]);
        let own = pairings.iter().filter(|p| p.player == index || p.opponent == index);
        let games: u64 = own.map(|pairing| pairing.tally.games()).sum();
        let seconds = entrant.training.map(|progress| progress.seconds);
        if format == Format::Json {
            let [elo, elo_low, elo_high] = scores::fields(rating);
            output::json(&json!({
                "player": entrant.name(), "elo": elo, "elo_low": elo_low, "elo_high": elo_high,
                "games": games, "training_seconds": seconds,
                "effort": entrant.contestant.effort(), "forfeits": forfeits[index],
                "losses_on_time": losses_on_time[index],
            }))?;
            continue;
        }
        let (elo, interval) = match rating {
            Some(rating) if rating.low == rating.high => ("0".to_owned(), "anchor".to_owned()),
            Some(rating) => (scores::signed(rating.value), scores::elo_interval(rating)),
            None => ("-".to_owned(), "-".to_owned()),
        };
        let mut trained = seconds.map(|seconds| format!("{seconds:.1} s")).unwrap_or_default();
        if forfeits[index] > 0 {
            trained = format!("{trained:>9}\n  {} more forfeited", forfeits[index]);
        }
        if losses_on_time[index] > 0 {
            trained = format!("{trained:>9}\n  {} lost on time", losses_on_time[index]);
        }
        line([entrant.name(), &elo, &interval, &games.to_string(), &trained])?;
    }
    if format == Format::Text {
        let ranked: Vec<_> = order.iter().map(|&index| (index, entrants[index].name())).collect();
        out!("{}", crosstable::text(&ranked, pairings))?;
    }
    Ok(())
}
