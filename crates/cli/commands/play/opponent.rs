//! Who plays the other side.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, anyhow};
use flipside_analysis::{Level, LevelPlayer, ParseLevelError};
use flipside_arena::Player;
use flipside_evaluator::Evaluator;
use flipside_player::{Clock, Effort};
use flipside_records::{Record, RecordFormat, Records};
use flipside_rules::{Color, Game, Move, Square, Start};

use super::{Args, HUMAN_NAME};
use crate::exit::wrong_call;
use crate::players::{self, NetThinker, Spelling};
use crate::{interrupt, nets};

/// A level's name begins so, here and in the browser's records.
const LEVEL_NAME: &str = "Flipside level ";

/// What `--level` says.
#[derive(Clone, Copy)]
pub(super) enum LevelChoice {
    Fixed(Level),
    Auto,
}

impl FromStr for LevelChoice {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("auto") {
            Ok(Self::Auto)
        } else {
            text.parse().map(Self::Fixed)
        }
    }
}

pub(super) struct Opponent {
    pub(super) name: String,
    /// As the user spelt it, if the opponent is one.
    net: Option<String>,
    mind: Mind,
}

/// A net keeps to a clock, which a `Player` cannot be told of.
enum Mind {
    Level(Box<LevelPlayer<Box<dyn Evaluator + Send>>>),
    Search(Box<NetThinker>, Effort),
    Other(Box<dyn Player>),
}

impl Opponent {
    pub(super) fn open(args: &Args, seed: u64) -> anyhow::Result<Self> {
        let text = args.player.as_deref();
        let has_effort = args.players.limit.given().is_some() || args.players.solve.is_some();
        let (net, limit, level) = match text.map(Spelling::parse).transpose()? {
            None => (None, None, args.level),
            Some(Spelling::Net(net, None)) => (Some(net), None, args.level),
            Some(_) if args.level.is_some() => {
                let player = text.unwrap_or_default().display();
                let advice = format!("{player} has its own strength: leave out --level");
                return Err(wrong_call(advice));
            }
            Some(Spelling::Net(net, limit)) => (Some(net), limit, None),
            Some(Spelling::Level(..)) if has_effort => {
                return Err(wrong_call(
                    "a level has its own effort: leave out --sims, --move-time and --solve",
                ));
            }
            Some(Spelling::Level(level, net)) => (net, None, Some(LevelChoice::Fixed(level))),
            Some(_) => {
                let contestant = args.players.open(text)?;
                let mut player = contestant.player();
                player.new_game(seed);
                let name = contestant.name().to_owned();
                return Ok(Self { name, net: None, mind: Mind::Other(player) });
            }
        };
        let net = nets::open(net)?;
        let thinker =
            players::thinker(&net.checkpoint.net, args.threads(), args.players.memory.get());
        let (name, mind) = if limit.is_some() || has_effort {
            let effort = args.players.settings(limit).effort;
            ("Flipside".to_owned(), Mind::Search(Box::new(thinker), effort))
        } else {
            let level = match level {
                None => Level::default(),
                Some(LevelChoice::Fixed(level)) => level,
                Some(LevelChoice::Auto) => level_from_results(args.save.as_deref())?,
            };
            let mut player = LevelPlayer::with_thinker(thinker, level);
            player.restart(seed);
            (format!("{LEVEL_NAME}{level}"), Mind::Level(Box::new(player)))
        };
        Ok(Self { name, net: Some(net.name), mind })
    }

    /// What a saved game calls it.
    pub(super) fn full_name(&self) -> String {
        self.net.as_ref().map_or(self.name.clone(), |net| format!("{} ({net})", self.name))
    }

    pub(super) fn choose(&mut self, game: &Game, left: Option<Duration>) -> anyhow::Result<Square> {
        let (position, clock) = (game.position(), left.map(Clock::new));
        let (name, stop) = (&self.name, || interrupt::check().is_err());
        let chosen = match &mut self.mind {
            Mind::Level(player) => Ok(player.play(position, clock, stop)),
            Mind::Search(thinker, effort) => {
                effort.clock = clock;
                Ok(thinker.choose(position, *effort, stop).best.and_then(Move::square))
            }
            Mind::Other(player) => player.choose(game, interrupt::flag()).map(Some),
        };
        interrupt::check()?;
        let chosen = chosen.map_err(|error| anyhow!("{name} {error}"))?;
        chosen.with_context(|| format!("{name} found no move"))
    }
}

/// The level that follows the last decided game against a level in the file of saved games.
fn level_from_results(file: Option<&Path>) -> anyhow::Result<Level> {
    let Some(file) = file.filter(|file| RecordFormat::for_path(file) != RecordFormat::Transcript)
    else {
        return Err(wrong_call(
            "--level auto follows the results in your saved games: add --save with a GGF, PGN or \
             SGF file, such as --save games.ggf",
        ));
    };
    // A file that is missing has no results yet, and one that is unfit is refused by `--save`.
    let records = Records::open(file, Start::Standard).into_iter().flatten().flatten();
    Ok(records.filter_map(|record| level_after(&record)).last().unwrap_or_default())
}

fn level_after(record: &Record) -> Option<Level> {
    let (human, opponent) = match (record.dark.as_deref()?, record.light.as_deref()?) {
        (HUMAN_NAME, opponent) => (Color::Dark, opponent),
        (opponent, HUMAN_NAME) => (Color::Light, opponent),
        _ => return None,
    };
    let level: Level = opponent.strip_prefix(LEVEL_NAME)?.split(' ').next()?.parse().ok()?;
    let lead = record.result?.winner().map_or(0, |winner| if winner == human { 1 } else { -1 });
    Some(level.after_result(lead))
}
