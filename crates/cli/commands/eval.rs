//! `flipside eval`

use std::path::PathBuf;

use flipside_arena::{Contestant, EarlyEnd, MatchResult, PlayedGame, Sprt, Verdict};
use flipside_records::{Outcome, Record};
use flipside_rules::Color;
use serde::Serialize;

use crate::exit::wrong_call;
use crate::game_file::{Earlier, GameFile};
use crate::interrupt;
use crate::matches::{self, MatchArgs};
use crate::output::{self, Format};
use crate::players::{BASELINES, PlayerArgs, SPELLINGS};
use crate::scores::{ScoreLine, ScoreTable};

const DEFAULT_GAMES: u32 = 200;
const DEFAULT_SPRT_GAMES: u32 = 20_000;

const EXAMPLES: &str = "Examples:
  flipside eval checkpoints/quick
  flipside eval checkpoints/quick@100 --against minimax:4 --against grhino:6 --save games.ggf
  flipside eval checkpoints/new --against checkpoints/old --sims 100 --sprt
  flipside eval checkpoints/quick --against 'nboard:8:./ntest x f8' --engine-dir ntest \\
      --openings openingssmall.txt --games 400 --sims 1000 --solve 0 --adjudicate 12";

#[derive(clap::Args)]
#[command(after_help = format!("{SPELLINGS}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// Whose strength to measure [default: builtin]
    player: Option<String>,

    /// An opponent; repeat the flag for more
    #[arg(long, value_name = "PLAYER", default_values_t = BASELINES.map(String::from))]
    against: Vec<String>,

    /// The games against each opponent; an odd number is rounded up [default: 200, or at most 20000
    /// with --sprt]
    #[arg(long, value_name = "N", value_parser = matches::games())]
    games: Option<u32>,

    /// Stop once it is clear which player is stronger
    #[arg(long)]
    sprt: bool,

    /// The two leads in Elo that --sprt tells apart; closer ones take more games
    #[arg(long, value_name = "LOW,HIGH", default_value = "-10,10", value_parser = sprt_bounds, allow_hyphen_values = true, requires = "sprt")]
    sprt_bounds: Sprt,

    /// Write the games as GGF, or as the ending says: .pgn, .sgf, or .txt for transcripts
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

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

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let player = args.thinking.open(args.player.as_deref())?;
    let opponents = args.against.iter().map(|opponent| args.thinking.open(Some(opponent)));
    let opponents = opponents.collect::<anyhow::Result<Vec<_>>>()?;
    let default_games = if args.sprt { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
    let conditions = args.conditions.prepare(args.games, default_games)?;
    let mut rules = conditions.rules();
    rules.sprt = args.sprt.then_some(args.sprt_bounds);
    if args.save.as_deref().is_some_and(|path| args.conditions.reads(path)) {
        return Err(wrong_call("--save would overwrite the openings; choose another file"));
    }
    let open = |path| GameFile::open(path, rules.openings, Earlier::Replaced);
    let mut file = args.save.as_deref().map(open).transpose()?;

    let mut table = ScoreTable::new(format, "opponent", &args.against);
    let mut forfeits = 0;
    for opponent in &opponents {
        // The match is worth finishing even if a game cannot be saved.
        let mut saved = Ok(());
        let result = matches::play(&rules, &player, opponent, |played| {
            if let (Some(file), Ok(())) = (&mut file, &saved) {
                let record = record_of(played, player.name(), opponent.name());
                saved = record.map_or(Ok(()), |record| file.add(&record));
            }
        });
        match rules.sprt {
            Some(sprt) => print_test(sprt, [&player, opponent], &result, &mut table, format)?,
            None => table.row(opponent.name(), &result)?,
        }
        forfeits += result.forfeits;
        saved?;
        interrupt::check().inspect_err(|_| note!("Interrupted. These are the finished games."))?;
    }
    matches::check_forfeits(forfeits)
}

/// A forfeited game has none.
fn record_of(played: &PlayedGame, player: &str, opponent: &str) -> Option<Record> {
    let margin = *played.margin.as_ref().ok()?;
    let (dark, light, dark_lead) = match played.color {
        Color::Dark => (player, opponent, margin),
        Color::Light => (opponent, player, -margin),
    };
    let mut record = Record::new(played.game.clone()).with_players(dark, light);
    record.result = Some(Outcome::Margin(dark_lead));
    Some(record)
}

/// Prints a match with what its sequential test found.
fn print_test(
    sprt: Sprt,
    [player, opponent]: [&Contestant; 2],
    result: &MatchResult,
    table: &mut ScoreTable,
    format: Format,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct TestLine<'a> {
        #[serde(flatten)]
        score: ScoreLine<'a>,
        sprt: &'static str,
        llr: f64,
    }

    let (low, high) = sprt.bounds();
    let because =
        |likely, other| format!("a lead of {likely:+} Elo is far likelier than {other:+}");
    let (verdict, finding) = match result.cut_short {
        Some(EarlyEnd::Decided(Verdict::Stronger)) => ("stronger", because(high, low)),
        Some(EarlyEnd::Decided(Verdict::Weaker)) => ("weaker", because(low, high)),
        _ => ("undecided", format!("leads of {low:+} and {high:+} Elo are both still plausible")),
    };
    if format == Format::Json {
        let (score, llr) =
            (ScoreLine::new(opponent.name(), result), sprt.log_likelihood_ratio(&result.tally));
        return output::json(&TestLine { score, sprt: verdict, llr });
    }
    table.row(opponent.name(), result)?;
    out!(
        "  Verdict on {}: {verdict}. After {} games, {finding}.",
        player.name(),
        result.tally.games()
    )
}
