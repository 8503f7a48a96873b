//! Who plays the other side.

use std::ffi::OsStr;
use std::path::Path;
use std::str::FromStr;

use anyhow::anyhow;
use flipside_analysis::{Level, ParseLevelError};
use flipside_arena::{Clock, Contestant, Player};
use flipside_records::{Record, RecordFormat, Records};
use flipside_rules::{Color, Game, Square, Start};

use super::session::Clocks;
use super::{Args, HUMAN_NAME};
use crate::exit::wrong_call;
use crate::players::{self, Spelling};
use crate::{books, interrupt, nets};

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
    player: Box<dyn Player>,
}

impl Opponent {
    pub(super) fn open(args: &Args, seed: u64) -> anyhow::Result<Self> {
        let (given, text) = args.player.as_deref().map(players::split_name).transpose()?.unzip();
        let (contestant, net) = Self::contestant(args, text)?;
        let (mut player, given) = (contestant.player(), given.flatten());
        player.new_game(seed);
        let name = given.unwrap_or(contestant.name()).to_owned();
        Ok(Self { name, net: net.filter(|_| given.is_none()), player })
    }

    /// With its net, as the user spelt that.
    fn contestant(
        args: &Args,
        text: Option<&OsStr>,
    ) -> anyhow::Result<(Contestant, Option<String>)> {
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
                let book = args.book.open(false)?;
                return Ok((books::given_to(args.players.open(text)?, book.as_ref()), None));
            }
        };
        let net = nets::open(net)?;
        let mut is_top_level = false;
        let contestant = if limit.is_some() || has_effort {
            let mut settings = args.players.settings(limit);
            settings.threads = args.threads();
            players::net_contestant(&net, settings).named("Flipside")
        } else {
            let level = match level {
                None => Level::default(),
                Some(LevelChoice::Fixed(level)) => level,
                Some(LevelChoice::Auto) => level_from_results(args.save.as_deref())?,
            };
            is_top_level = level.uses_book();
            let (name, memory) = (format!("{LEVEL_NAME}{level}"), args.players.memory.get());
            players::level_contestant(&name, &net, level, args.threads(), memory)
        };
        let book = args.book.open(is_top_level && net.is_builtin())?;
        Ok((books::given_to(contestant, book.as_ref()), Some(net.name)))
    }

    /// What a saved game calls it.
    pub(super) fn full_name(&self) -> String {
        self.net.as_ref().map_or(self.name.clone(), |net| format!("{} ({net})", self.name))
    }

    pub(super) fn choose(&mut self, game: &Game, clocks: Option<Clocks>) -> anyhow::Result<Square> {
        let chosen = self.player.prepare(interrupt::flag()).and_then(|()| match clocks {
            Some(Clocks { human, opponent }) => self.player.choose_on_clock(
                game,
                [opponent, human].map(Clock::new),
                interrupt::flag(),
            ),
            None => self.player.choose(game, interrupt::flag()),
        });
        interrupt::check()?;
        chosen.map_err(|error| anyhow!("{} {error}", self.name))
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
