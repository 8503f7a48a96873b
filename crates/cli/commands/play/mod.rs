//! `flipside play`

mod opponent;
mod practice;
mod session;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use flipside_analysis::{Analyst, Effort, Level};
use flipside_records::{Openings, Outcome, Record, write_transcript};
use flipside_rules::{Color, Game, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::json;

use self::opponent::{LevelChoice, Opponent};
pub(super) use self::practice::Practice;
use self::session::{Clocks, Session};
use crate::args::{self, Force, Side, StartArg, Threads};
use crate::books::{self, BookArg};
use crate::dialogue::Dialogue;
use crate::exit::wrong_call;
use crate::game_file::GameFile;
use crate::output::{self, Format};
use crate::players::{self, NetAnalyst, PlayerArgs};
use crate::{device, nets, sources};

/// What saved games call the person.
const HUMAN_NAME: &str = "You";

const EXAMPLES: &str = "In the game, type a square such as d3, or hint, undo, board, help or quit.

Examples:
  flipside play --level 1
  flipside play checkpoints/quick --as dark --level 6 --save games.ggf
  flipside play --level auto --save games.ggf --practice
  flipside play --balanced --clock 5m
  flipside play minimax:4 --start parallel
  flipside play --position f5d6c3d3c4 --move-time 1s";

#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", players::SPELLINGS), mut_args = without_defaults)]
#[command(mut_arg(
    "book",
    books::help("your opponent", "builtin for the built-in net from level 7 up, or else none")
))]
pub(crate) struct Args {
    /// Your opponent [default: builtin]
    player: Option<OsString>,

    /// Your colour [default: the side to move]
    #[arg(long = "as", value_name = "COLOUR", ignore_case = true)]
    side: Option<Side>,

    #[arg(long, value_name = "N", help = level_help(), conflicts_with_all = ["sims", "move_time", "solve"])]
    level: Option<LevelChoice>,

    #[command(flatten)]
    book: BookArg,

    #[command(flatten)]
    start: StartArg,

    /// Go on from moves, an opening's name, a board, a diagram or a game, or a file with one; - reads standard input
    #[arg(long, allow_hyphen_values = true)]
    position: Option<OsString>,

    /// Begin at a random one of these openings, a transcript or a board on each line
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    openings: Option<PathBuf>,

    /// Begin after eight random moves that leave the game even
    #[arg(long, conflicts_with_all = ["position", "openings"])]
    balanced: bool,

    /// Each side's time for the game, such as 5m. Whoever runs out loses
    #[arg(long, value_name = "DURATION", value_parser = args::duration)]
    clock: Option<Duration>,

    /// After the game, replay your mistakes until you find a good move
    #[arg(long, alias = "practise")]
    practice: bool,

    /// The net that gives hints and finds mistakes [default: builtin]
    #[arg(long, value_name = "NET")]
    adviser: Option<OsString>,

    /// Add the game to this file: GGF, unless its name ends in .pgn, .sgf or .txt
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    /// Make the opening and the opponent's choices repeatable, which takes one thread [default: a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    players: PlayerArgs,
}

impl Args {
    fn threads(&self) -> usize {
        // Threads that share a search do not repeat its moves.
        self.threads.given().or(self.seed.map(|_| 1)).unwrap_or(self.threads.get())
    }
}

/// Here a level decides the effort, unless these flags replace it.
fn without_defaults(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "sims" => argument.help("A net's simulations a move, in place of a level"),
        "solve" => {
            argument.help("A net plays perfectly from this many empty squares, in place of a level")
        }
        _ => argument,
    }
}

fn level_help() -> String {
    let levels: Vec<_> =
        Level::ALL.iter().map(|level| format!("{level} {}", level.name())).collect();
    format!(
        "How well a net plays: {}; a step between, such as 3.3 or 3.7; or auto, which follows your \
         results in the file of --save [default: {}]",
        levels.join(", "),
        Level::default()
    )
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let seed = args.seed.unwrap_or_else(rand::random);
    let (adviser_name, mut adviser) = adviser(&args)?;
    if args.practice {
        adviser.check_counts_discs().map_err(wrong_call)?;
    }
    let game = first_position(&args, &mut adviser, seed)?;
    let human = args.side.map_or(game.board().to_move(), Color::from);
    let opponent = Opponent::open(&args, seed)?;
    let mut file = args.save.as_deref().map(|path| GameFile::open(path, args.force)).transpose()?;
    let clocks = args.clock.map(|time| Clocks { human: time, opponent: time });

    let (dialogue, date, given) = (&Dialogue::open(format)?, today(), game.clone());
    let mut session = Session { dialogue, game, human, opponent, adviser, adviser_name, clocks };
    let ending = session.play();

    // However the game ended, it is not lost.
    let (out_of_time, name) = (session.out_of_time(), session.opponent.full_name());
    let (dark, light) =
        if human == Color::Dark { (HUMAN_NAME, &*name) } else { (&*name, HUMAN_NAME) };
    let mut record = Record::new(session.game).with_players(dark, light);
    record.date = Some(date);
    record.result = out_of_time.map(|loser| Outcome::WinOnTime(!loser)).or(record.result);
    let saved = match file.as_mut().zip(args.save).filter(|_| !record.game.moves().is_empty()) {
        Some((file, path)) => file.add(&record).map(|()| note!("Saved in {}", path.display())),
        None => Ok(()),
    };
    let printed = print_transcript(&record, out_of_time, format);
    saved.and(ending).and(printed)?;

    if args.practice && record.result.is_some() {
        // The moves that were given at the start are not the person's, unless they were taken back.
        let shared = given.moves().iter().zip(record.game.moves()).take_while(|(a, b)| a == b);
        let mut practice = Practice::new(dialogue, &mut session.adviser, Effort::REVIEW);
        practice.go_through("your game", &record.game, &[human], shared.count())?;
        practice.finish()?;
    }
    Ok(())
}

/// The opponent's net may be a weak one, so it is not asked for advice.
fn adviser(args: &Args) -> anyhow::Result<(String, NetAnalyst)> {
    let (name, net) = match &args.adviser {
        Some(name) => (name.display().to_string(), nets::open(Some(name))?.checkpoint.net),
        None => ("the built-in net".to_owned(), nets::builtin().net),
    };
    device::open()?;
    let thinker = players::thinker(&net, args.threads(), args.players.memory.get());
    Ok((name, Analyst::with_thinker(thinker)))
}

fn first_position(args: &Args, adviser: &mut NetAnalyst, seed: u64) -> anyhow::Result<Game> {
    if let Some(file) = &args.openings {
        let Openings { games, warnings, .. } = Openings::open(file, args.start.of_bare_moves())?;
        sources::warn(&file.display().to_string(), &warnings);
        let drawn = games.choose(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        drawn.cloned().with_context(|| format!("{} holds no opening", file.display()))
    } else if args.balanced {
        Ok(adviser.balanced_opening(args.start.of_new_game().board(), seed, || false))
    } else {
        args.start.game(args.position.as_deref())
    }
}

/// In UTC, as PGN spells a date.
fn today() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    now.split('T').next().unwrap_or_default().replace('-', ".")
}

fn print_transcript(
    record: &Record,
    out_of_time: Option<Color>,
    format: Format,
) -> anyhow::Result<()> {
    let (game, transcript) = (&record.game, record.game.transcript());
    match format {
        Format::Text if transcript.is_empty() => Ok(()),
        Format::Text => out!("Transcript: {}", write_transcript(game)),
        Format::Json => output::json(&json!({
            "start": Start::of(game.start()).map_or(game.start().to_string(), |start| start.to_string()),
            "transcript": transcript,
            "finished": game.is_over(),
            "out_of_time": out_of_time.map(|side| side.to_string()),
            "light": game.board().discs(Color::Light).len(),
            "dark": game.board().discs(Color::Dark).len(),
        })),
    }
}
