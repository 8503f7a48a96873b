//! PLAYER arguments, and the flags that say how players think.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use flipside::spelling::MAX_SOLVE;
pub(crate) use flipside::spelling::{SPELLINGS, Spelling, split_effort, split_name};
use flipside_analysis::{Analyst, Level, LevelPlayer};
use flipside_arena::{Baseline, Contestant, MAX_SIMULATIONS, SearchSettings};
use flipside_engine::OutsideEngine;
use flipside_evaluator::{Evaluator, Limit};
use flipside_net::Net;
use flipside_player::{Effort, Thinker};

use crate::args::{self, Memory};
use crate::device;
use crate::nets::{self, OpenedNet};

pub(crate) type NetThinker = Thinker<Box<dyn Evaluator + Send>>;
pub(crate) type NetAnalyst = Analyst<Box<dyn Evaluator + Send>>;

const DEFAULT_SIMS: u32 = 1000;

/// The opponents of `eval` unless it is given others, and of the matches that close `train`.
pub(crate) const BASELINES: [Baseline; 5] = [
    Baseline::Random,
    Baseline::Greedy,
    Baseline::Positional,
    Baseline::Minimax(4),
    Baseline::Rollout(1000),
];

/// Reads a number of empty squares that the solver can cope with.
pub(crate) fn empties() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(..=MAX_SOLVE as u64)
}

/// How long a net searches.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct LimitArgs {
    /// A net's simulations a move; 0 plays its raw policy [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_SIMULATIONS)))]
    sims: Option<u32>,

    /// A net's time a move, such as 100ms, instead of simulations
    #[arg(long, value_name = "DURATION", value_parser = args::duration, conflicts_with = "sims")]
    move_time: Option<Duration>,
}

impl LimitArgs {
    /// The limit, if a flag sets one.
    pub(crate) fn given(self) -> Option<Limit> {
        self.sims.map(Limit::Simulations).or(self.move_time.map(Limit::Time))
    }

    /// With another default.
    pub(crate) fn or(self, default: Limit) -> Self {
        match self.given().unwrap_or(default) {
            Limit::Simulations(sims) => Self { sims: Some(sims), move_time: None },
            Limit::Time(time) => Self { sims: None, move_time: Some(time) },
        }
    }

    pub(crate) fn get(self) -> Limit {
        self.given().unwrap_or(Limit::Simulations(DEFAULT_SIMS))
    }
}

/// How outside engines are run.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct EngineArgs {
    /// The working folder of outside engines
    #[arg(long, value_name = "DIR")]
    pub(crate) engine_dir: Option<PathBuf>,

    /// How long an outside engine may take to answer [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = args::duration)]
    engine_timeout: Option<Duration>,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "How players think")]
pub(crate) struct PlayerArgs {
    #[command(flatten)]
    pub(crate) limit: LimitArgs,

    /// Nets play perfectly from this many empty squares; at 0 every move is searched [default: 14,
    /// up to 26 with more --sims, 0 with none, or as deep as --move-time allows]
    #[arg(long, value_name = "N", value_parser = empties())]
    pub(crate) solve: Option<usize>,

    #[command(flatten)]
    pub(crate) memory: Memory,

    #[command(flatten)]
    pub(crate) engines: EngineArgs,
}

impl EngineArgs {
    pub(crate) fn contestant(&self, name: &str, mut engine: OutsideEngine) -> Contestant {
        engine.folder.clone_from(&self.engine_dir);
        engine.timeout = self.engine_timeout.unwrap_or(engine.timeout);
        engine.contestant(name)
    }
}

impl PlayerArgs {
    /// The player under the name that the user gave it, or else the built-in net.
    pub(crate) fn open(&self, text: Option<&OsStr>) -> anyhow::Result<Contestant> {
        let Some(text) = text else {
            return Ok(net_contestant(&nets::open(None)?, self.settings(None)));
        };
        let (given, text) = split_name(text)?;
        let name = given.map_or_else(|| text.display().to_string(), str::to_owned);
        Ok(match Spelling::parse(text)? {
            Spelling::Baseline(baseline) => named(baseline.contestant(), given),
            Spelling::Engine(engine) => self.engines.contestant(&name, engine),
            Spelling::Level(level, net) => self.level_contestant(&name, &nets::open(net)?, level),
            Spelling::Net(net, limit) => {
                let net = OpenedNet { name, ..nets::open(Some(net))? };
                net_contestant(&net, self.settings(limit))
            }
        })
    }

    /// How a net thinks. Its own limit comes before the flags.
    pub(crate) fn settings(&self, own_limit: Option<Limit>) -> SearchSettings {
        let limit = own_limit.unwrap_or(self.limit.get());
        let mut settings = SearchSettings::new(limit);
        settings.effort.solve_from = self.solve.unwrap_or(Effort::solve_from_for(limit));
        settings.memory = self.memory.get();
        settings
    }

    /// A net at a level, on one thread.
    pub(crate) fn level_contestant(&self, name: &str, net: &OpenedNet, level: Level) -> Contestant {
        level_contestant(name, net, level, 1, self.memory.get())
    }
}

pub(crate) fn named(contestant: Contestant, name: Option<&str>) -> Contestant {
    name.into_iter().fold(contestant, Contestant::named)
}

pub(crate) fn net_contestant(net: &OpenedNet, settings: SearchSettings) -> Contestant {
    contestant_of(&net.name, net.checkpoint.net.clone(), settings)
}

pub(crate) fn contestant_of(name: &str, net: Net, mut settings: SearchSettings) -> Contestant {
    let device = device::current();
    settings.threads = device.search_threads(settings.threads);
    settings.contestant(name, move || device.evaluator(&net))
}

pub(crate) fn level_contestant(
    name: &str,
    net: &OpenedNet,
    level: Level,
    threads: usize,
    memory: usize,
) -> Contestant {
    let net = net.checkpoint.net.clone();
    Contestant::new(name, move || LevelPlayer::with_thinker(thinker(&net, threads, memory), level))
        .with_effort(level.effort())
}

pub(crate) fn thinker(net: &Net, threads: usize, memory: usize) -> NetThinker {
    let device = device::current();
    Thinker::on_threads(device.search_threads(threads), || device.evaluator(net), memory)
}
