//! `flipside review`

mod sheet;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use flipside_analysis::{CountsNoDiscs, Effort, Review, ReviewedMove, is_same_name};
use flipside_records::{Record, RecordFormat};
use flipside_rules::Color;
use serde::Serialize;

use super::play::Practice;
use crate::args::{Force, StartArg, Threads};
use crate::dialogue::Dialogue;
use crate::effort::{self, EffortArgs};
use crate::exit::wrong_call;
use crate::game_file::GameFile;
use crate::interrupt::{self, Interrupted};
use crate::many_games::{FoundGame, ManyGames};
use crate::output::{self, Format};
use crate::players::NetAnalyst;

const EXAMPLES: &str = "Examples:
  flipside review game.ggf
  flipside review games.pgn --game 3 --net checkpoints/quick
  flipside review WTH_2021.wtb --summary
  flipside review 2025.pgn 2026.pgn --player me --save reviewed.pgn
  flipside review games.ggf --practice You
  echo f5d6c3d3c4f4 | flipside review - --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = effort::state_defaults(Effort::REVIEW))]
pub(crate) struct Args {
    /// Games as transcripts, GGF, PGN, SGF or WTHOR; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    #[arg(long)]
    net: Option<OsString>,

    /// Review only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,

    /// Review only the games of this player, and list only that player's mistakes: a whole name,
    /// light or dark
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// Print a line a player instead of a line a move
    #[arg(long)]
    summary: bool,

    /// Add the games to this file, with their marks, values and better moves: GGF, unless its name
    /// ends in .pgn or .sgf
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    /// Replay the mistakes of light, dark or a named player until you find a good move
    #[arg(long, alias = "practise", value_name = "PLAYER", conflicts_with_all = ["summary", "player", "save"])]
    practice: Option<String>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    effort: EffortArgs,

    #[command(flatten)]
    threads: Threads,
}

/// A game to review.
struct Chosen {
    found: FoundGame,
    /// The sides that are of interest, of which there is at least one.
    sides: Vec<Color>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    game: usize,
    player: Option<&'a str>,
    #[serde(flatten)]
    reviewed: &'a ReviewedMove,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    if args.practice.is_some() && args.files.iter().any(|file| file == "-") {
        return Err(wrong_call("--practice reads your moves from standard input: name a file"));
    }
    let mut games = ManyGames::open(args.start, &args.files, args.game)?;
    let net = args.effort.open_net(args.net.as_deref())?.checkpoint.net;
    CountsNoDiscs::check(net.value_target()).map_err(wrong_call)?;
    let (effort, threads) = (args.effort.or(Effort::REVIEW), args.threads.get());

    let player = args.player.as_deref().or(args.practice.as_deref());
    let mut chosen = games.by_ref().filter_map(|found| choose(found, player)).peekable();
    if chosen.peek().is_none() {
        games.finish()?;
        ensure!(
            player.is_none(),
            "no game has the player {:?}: give a whole name, or light or dark",
            player.unwrap_or_default()
        );
        return Ok(());
    }
    let mut file = open_for_reviews(&args)?;
    let mut keep = |record: &Record, review: &Review| {
        let notes = Vec::from_iter(review.moves.iter().map(ReviewedMove::note));
        file.as_mut().map_or(Ok(()), |file| file.add_with_notes(record, &notes))
    };
    let analyst = |threads| args.effort.analyst(&net, threads);
    if args.summary {
        // Each thread takes a game of its own, and those left over share the searches.
        let first: Vec<_> = chosen.by_ref().take(threads).collect();
        let (at_once, all) = (first.len(), first.into_iter().chain(chosen));
        let (summary, saved) =
            summary::add_up(at_once, || analyst(threads / at_once), all, effort, keep);
        saved.and(summary::print(&summary, format))?;
        interrupt::check()?;
    } else if args.practice.is_some() {
        practise(&mut analyst(threads), chosen, effort, format)?;
    } else {
        let (mut analyst, stop) = (analyst(threads), || interrupt::check().is_err());
        for one in chosen {
            let review = analyst.review(&one.found.record.game, effort, stop).ok_or(Interrupted)?;
            keep(&one.found.record, &review)?;
            match show(&one, &review, args.files.len() > 1, format) {
                // A reader that has seen enough must not cut the file short.
                Err(error) if error.is::<output::ClosedPipe>() && args.save.is_some() => {}
                shown => shown?,
            }
        }
    }
    games.finish()
}

/// The game with the player's sides in it, unless it has none. Without a player it has both.
fn choose(found: FoundGame, player: Option<&str>) -> Option<Chosen> {
    let is_meant = |name: &str| player.is_none_or(|player| is_same_name(name, player));
    let mut sides = vec![Color::Light, Color::Dark];
    sides.retain(|&side| {
        is_meant(&side.to_string()) || name_of(&found.record, side).is_some_and(is_meant)
    });
    (!sides.is_empty()).then_some(Chosen { found, sides })
}

fn open_for_reviews(args: &Args) -> anyhow::Result<Option<GameFile>> {
    let Some(path) = &args.save else { return Ok(None) };
    if RecordFormat::for_path(path) == RecordFormat::Transcript {
        return Err(wrong_call(
            "a transcript has no room for a review: end the name of --save in .pgn, .sgf or .ggf",
        ));
    }
    GameFile::check_is_none_of(path, &args.files, "games that are reviewed")?;
    GameFile::open(path, args.force).map(Some)
}

fn show(chosen: &Chosen, review: &Review, names_file: bool, format: Format) -> anyhow::Result<()> {
    let FoundGame { file, number: game, record, .. } = &chosen.found;
    if format == Format::Text {
        let title =
            if names_file { format!("Game {game} of {file}") } else { format!("Game {game}") };
        return sheet::print(&title, record, review, &chosen.sides);
    }
    review.moves.iter().filter(|one| chosen.sides.contains(&one.color)).try_for_each(|reviewed| {
        output::json(&Line { file, game: *game, player: name_of(record, reviewed.color), reviewed })
    })
}

fn practise(
    analyst: &mut NetAnalyst,
    games: impl Iterator<Item = Chosen>,
    effort: Effort,
    format: Format,
) -> anyhow::Result<()> {
    let dialogue = Dialogue::open(format)?;
    let mut practice = Practice::new(&dialogue, analyst, effort);
    for Chosen { found, sides } in games {
        if !practice.go_through(&format!("game {}", found.number), &found.record.game, &sides, 0)? {
            break;
        }
    }
    let marks = practice.finish()?;
    if format == Format::Json { output::json(&marks) } else { Ok(()) }
}

fn name_of(record: &Record, side: Color) -> Option<&str> {
    if side == Color::Dark { &record.dark } else { &record.light }.as_deref()
}
