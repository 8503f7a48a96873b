//! `flipside eval`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use flipside_arena::{Contestant, EarlyEnd, MatchResult, Sprt, SprtResult};
use flipside_evaluator::Limit;
use flipside_player::Effort;
use serde::Serialize;

use crate::args::{ClockArg, Force};
use crate::books::{self, BookArg};
use crate::exit::wrong_call;
use crate::matches::{self, MatchArgs};
use crate::output::{self, Format};
use crate::pace::{MoveTimer, Pace};
use crate::players::{self, BASELINES, PlayerArgs, SPELLINGS, Spelling};
use crate::scores::{ScoreLine, ScoreTable};
use crate::{interrupt, nets};

const DEFAULT_GAMES: u32 = 200;
const DEFAULT_SPRT_GAMES: u32 = 20_000;

const EXAMPLES: &str = "Examples:
  flipside eval checkpoints/quick
  flipside eval checkpoints/quick@100 --against minimax:4 --against grhino:6 --save games.ggf
  flipside eval checkpoints/new --against checkpoints/old --sims 100 --sprt
  flipside eval New=checkpoints/new --against 'Mine=gtp:./engine' --clock 10s+0.1s
  flipside eval checkpoints/quick --against 'nboard:12:./ntest x f12' --engine-dir ntest \\
      --openings openingssmall.txt --games 400 --equal-time";

#[derive(clap::Args)]
#[command(after_help = format!("{SPELLINGS}\n\n{EXAMPLES}"))]
#[command(mut_arg("book", books::help("the first player alone", "none")))]
pub(crate) struct Args {
    /// Whose strength to measure [default: builtin]
    player: Option<OsString>,

    /// An opponent; repeat the flag for more
    #[arg(long, value_name = "PLAYER", default_values_os_t = BASELINES.map(|baseline| OsString::from(baseline.to_string())))]
    against: Vec<OsString>,

    /// The games against each opponent; an odd number is rounded up [default: 200, or at most 20000
    /// with --sprt]
    #[arg(long, value_name = "N", value_parser = matches::games())]
    games: Option<u32>,

    /// Give the first player, which must be a net, each opponent's mean time a move
    #[arg(long, conflicts_with = "clock")]
    equal_time: bool,

    #[command(flatten)]
    clock: ClockArg,

    #[command(flatten)]
    book: BookArg,

    /// Stop once it is clear which player is stronger
    #[arg(long)]
    sprt: bool,

    /// The two leads in Elo that --sprt tells apart; closer ones take more games
    #[arg(long, value_name = "LOW,HIGH", default_value = "-10,10", value_parser = sprt_bounds, allow_hyphen_values = true, requires = "sprt")]
    sprt_bounds: Sprt,

    /// Add the games to this file: GGF, unless its name ends in .pgn, .sgf or .txt
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    conditions: MatchArgs,

    #[command(flatten)]
    thinking: PlayerArgs,
}

fn sprt_bounds(text: &str) -> Result<Sprt, &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let sprt = text.split_once(',').and_then(|(low, high)| Sprt::new(number(low)?, number(high)?));
    sprt.ok_or("write two numbers from -1000 to 1000 with the lower first, such as 0,20")
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    if args.clock.clock.is_some() {
        args.thinking.limit = args.thinking.limit.or(Effort::BY_THE_CLOCK);
    }
    let player = books::given_to(first_player(&args)?, args.book.open(false)?.as_ref());
    let opponents = args.against.iter().map(|opponent| args.thinking.open(Some(opponent)));
    let opponents = opponents.collect::<anyhow::Result<Vec<_>>>()?;
    let default_games = if args.sprt { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
    let conditions = args.conditions.prepare(args.games, default_games)?;
    let mut rules = conditions.rules();
    rules.sprt = args.sprt.then_some(args.sprt_bounds);
    rules.clock = args.clock.clock;
    let mut file = args.conditions.open_for_games(args.save.as_deref(), args.force)?;
    matches::announce_efforts(std::iter::once(&player).chain(&opponents));

    let mut table = ScoreTable::new(format, "opponent", opponents.iter().map(Contestant::name));
    let mut forfeits = 0;
    for opponent in &opponents {
        // The match is worth finishing even if a game cannot be saved.
        let mut saved = Ok(());
        let timer = MoveTimer::new(args.equal_time);
        let [first, second] = timer.timed([&player, opponent]);
        let result = matches::play(&rules, &first, &second, |played| {
            if let (Some(file), Ok(())) = (&mut file, &saved) {
                let record = played.record(player.name(), opponent.name());
                saved = record.map_or(Ok(()), |record| file.add(&record));
            }
        });
        let (test, pace) = (rules.sprt.map(|sprt| Test::of(sprt, &result)), timer.pace());
        if args.equal_time && pace.is_unequal() {
            note!(
                "warning: {} took longer than {}, so the time was not equal",
                player.name(),
                opponent.name()
            );
        }
        match format {
            Format::Json => {
                output::json(&Line {
                    player: player.name(),
                    score: ScoreLine::new(opponent.name(), &result),
                    effort: player.effort(),
                    opponent_effort: opponent.effort(),
                    pace,
                    test,
                })?;
            }
            Format::Text => {
                table.row(opponent.name(), &result)?;
                print_remarks(&player, &result, args.equal_time.then_some(pace), test)?;
            }
        }
        forfeits += result.forfeits;
        saved?;
        interrupt::check().inspect_err(|_| note!("Interrupted. These are the finished games."))?;
    }
    matches::check_forfeits(forfeits)
}

fn first_player(args: &Args) -> anyhow::Result<Contestant> {
    let text = args.player.as_deref();
    if !args.equal_time {
        return args.thinking.open(text);
    }
    let (name, text) = text.map(players::split_name).transpose()?.unzip();
    match text.map(Spelling::parse).transpose()? {
        // The match sets the time before each move.
        None | Some(Spelling::Net(_, None)) => {
            let settings = args.thinking.settings(Some(Limit::Time(Duration::ZERO)));
            Ok(players::named(
                players::net_contestant(&nets::open(text)?, settings),
                name.flatten(),
            ))
        }
        Some(_) => Err(wrong_call(format!(
            "--equal-time sets the first player's time, and {} has an effort of its own: name a \
             net, with no @",
            text.unwrap_or_default().display()
        ))),
    }
}

/// One match as JSON.
#[derive(Serialize)]
struct Line<'a> {
    player: &'a str,
    #[serde(flatten)]
    score: ScoreLine<'a>,
    effort: Option<&'a str>,
    opponent_effort: Option<&'a str>,
    #[serde(flatten)]
    pace: Pace,
    #[serde(flatten)]
    test: Option<Test>,
}

/// What a sequential test found.
#[derive(Serialize)]
struct Test {
    #[serde(rename = "sprt")]
    verdict: &'static str,
    llr: f64,
    #[serde(skip)]
    finding: String,
}

impl Test {
    fn of(sprt: Sprt, result: &MatchResult) -> Self {
        let (low, high) = sprt.bounds();
        let because =
            |likely, other| format!("a lead of {likely:+} Elo is far likelier than {other:+}");
        let (verdict, finding) = match result.cut_short {
            Some(EarlyEnd::Decided(SprtResult::Stronger)) => ("stronger", because(high, low)),
            Some(EarlyEnd::Decided(SprtResult::Weaker)) => ("weaker", because(low, high)),
            _ => {
                ("undecided", format!("leads of {low:+} and {high:+} Elo are both still plausible"))
            }
        };
        Self { verdict, llr: sprt.log_likelihood_ratio(&result.tally), finding }
    }
}

/// The lines below a match's row.
fn print_remarks(
    player: &Contestant,
    result: &MatchResult,
    pace: Option<Pace>,
    test: Option<Test>,
) -> anyhow::Result<()> {
    if let Some((own, other)) =
        pace.and_then(|pace| pace.move_seconds.zip(pace.opponent_move_seconds))
    {
        out!("  Time a move: {:.2} ms, against the opponent's {:.2} ms.", 1e3 * own, 1e3 * other)?;
    }
    if let Some(Test { verdict, finding, .. }) = test {
        let games = result.tally.games();
        out!("  Verdict on {}: {verdict}. After {games} games, {finding}.", player.name())?;
    }
    Ok(())
}
