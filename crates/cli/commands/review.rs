//! `flipside review`

mod sheet;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use flipside_analysis::{CountsNoDiscs, Effort, ReviewedMove};
use flipside_records::Record;
use flipside_rules::Color;
use serde::Serialize;

use super::play::{Dialogue, Practice};
use crate::args::{StartArg, Threads};
use crate::effort::{self, EffortArgs};
use crate::exit::wrong_call;
use crate::interrupt::{self, Interrupted};
use crate::output::{self, Format};
use crate::players::NetAnalyst;

const EXAMPLES: &str = "Examples:
  flipside review game.ggf
  flipside review games.pgn --game 3 --net checkpoints/quick
  flipside review WTH_2021.wtb --summary
  flipside review games.ggf --practice You
  echo f5d6c3d3c4f4 | flipside review - --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = effort::state_defaults(Effort::REVIEW))]
pub(crate) struct Args {
    /// Games as transcripts, GGF, PGN, SGF or WTHOR; - reads standard input
    file: PathBuf,

    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    #[arg(long)]
    net: Option<OsString>,

    /// Review only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,

    /// Print a line a player instead of a line a move
    #[arg(long)]
    summary: bool,

    /// Replay the mistakes of light, dark or a named player until you find a good move
    #[arg(long, alias = "practise", value_name = "PLAYER", conflicts_with = "summary")]
    practice: Option<String>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    effort: EffortArgs,

    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Line<'a> {
    game: u32,
    player: Option<&'a str>,
    #[serde(flatten)]
    reviewed: &'a ReviewedMove,
}

pub(crate) fn run(mut args: Args, format: Format) -> anyhow::Result<()> {
    if args.practice.is_some() && args.file.as_os_str() == "-" {
        return Err(wrong_call("--practice reads your moves from standard input: name a file"));
    }
    let (file, records) = args.start.records(&args.file)?;
    let net = args.effort.open_net(args.net.as_deref())?.checkpoint.net;
    CountsNoDiscs::check(net.value_target()).map_err(wrong_call)?;
    let (effort, threads) = (args.effort.or(Effort::REVIEW), args.threads.get());
    let (mut games, mut skipped) = (0, 0);
    let numbered = (1..=args.game.unwrap_or(u32::MAX)).zip(records);
    let mut chosen = numbered.filter_map(|(game, record)| {
        games = game;
        if args.game.is_some_and(|wanted| wanted != game) {
            return None;
        }
        skipped += u32::from(record.is_err());
        Some((game, record.inspect_err(|bad| note!("warning: {file}: skipped {bad}")).ok()?))
    });
    let analyst = || args.effort.analyst(&net, threads);
    if args.summary {
        // Each thread takes a game of its own, and those left over share the searches.
        let first: Vec<_> = chosen.by_ref().take(threads).collect();
        let at_once = first.len().max(1);
        let analyst = || args.effort.analyst(&net, threads / at_once);
        let records = first.into_iter().chain(chosen).map(|(_, record)| record);
        summary::print(&summary::add_up(at_once, analyst, records, effort), format)?;
        interrupt::check()?;
    } else if let Some(player) = &args.practice {
        practise(&mut analyst(), chosen, player, effort, format)?;
    } else {
        let mut analyst = analyst();
        chosen.try_for_each(|(game, record)| show(&mut analyst, game, &record, effort, format))?;
    }
    match args.game {
        Some(wanted) if wanted > games => bail!("{file} has no game {wanted}: its last is {games}"),
        _ if skipped > 0 => bail!("{file}: {skipped} of its games could not be read"),
        _ => Ok(()),
    }
}

fn show(
    analyst: &mut NetAnalyst,
    game: u32,
    record: &Record,
    effort: Effort,
    format: Format,
) -> anyhow::Result<()> {
    let review = analyst.review(&record.game, effort, || interrupt::check().is_err());
    let review = review.ok_or(Interrupted)?;
    match format {
        Format::Text => sheet::print(game, record, &review),
        Format::Json => review.moves.iter().try_for_each(|reviewed| {
            output::json(&Line { game, player: name_of(record, reviewed.color), reviewed })
        }),
    }
}

fn practise(
    analyst: &mut NetAnalyst,
    games: impl Iterator<Item = (u32, Record)>,
    player: &str,
    effort: Effort,
    format: Format,
) -> anyhow::Result<()> {
    let dialogue = Dialogue::open(format)?;
    let (mut practice, mut met) = (Practice::new(&dialogue, analyst, effort), false);
    let is_meant = |name: &str| name.to_lowercase() == player.to_lowercase();
    for (game, record) in games {
        let mut sides = vec![Color::Light, Color::Dark];
        sides.retain(|&side| {
            is_meant(&side.to_string()) || name_of(&record, side).is_some_and(is_meant)
        });
        met |= !sides.is_empty();
        if !sides.is_empty()
            && !practice.go_through(&format!("game {game}"), &record.game, &sides, 0)?
        {
            break;
        }
    }
    ensure!(met, "no game has the player {player:?}: give a whole name, or light or dark");
    let marks = practice.finish()?;
    if format == Format::Json { output::json(&marks) } else { Ok(()) }
}

fn name_of(record: &Record, side: Color) -> Option<&str> {
    if side == Color::Dark { &record.dark } else { &record.light }.as_deref()
}

/// A name from a file, which must not steer the terminal.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}
