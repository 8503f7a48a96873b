//! A run's settings. `defaults.toml` documents each key for users, and holds its default.

mod fit;
mod layers;
mod ranges;
mod unused;

use std::time::Duration;

use flipside_arena::Baseline;
use flipside_mcts::{DirichletConfig, GumbelConfig, SearchConfig};
use flipside_net::{NetConfig, OptimizerConfig};
use serde::{Deserialize, Serialize};

pub use self::layers::Difference;

/// All that decides how a run trains. The default is the preset `quick`.
///
/// ```
/// use flipside_core::Config;
///
/// let mut config = Config::default();
/// config.apply_toml("[selfplay]\nsimulations = 64")?;
/// config.set("net.hidden", "[256, 64]")?;
/// assert_eq!((config.selfplay.simulations, config.net.hidden[0]), (64, 256));
///
/// let error = config.set("selfplay.simulatons", "8").unwrap_err();
/// assert!(error.to_string().contains("did you mean selfplay.simulations"));
/// # Ok::<(), flipside_core::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Config {
    /// Every random choice of the run follows from this.
    pub seed: u64,
    /// When the run ends.
    #[serde(flatten)]
    pub budget: Budget,
    /// The net's architecture and sizes.
    pub net: NetConfig,
    /// How games are played.
    pub selfplay: SelfPlayConfig,
    /// The settings of [`RootSearch::Gumbel`].
    pub gumbel: GumbelConfig,
    /// The settings of [`RootSearch::Puct`].
    pub puct: PuctConfig,
    /// Which positions are learnt from, and how often.
    pub replay: ReplayConfig,
    /// How recorded games are learnt from, if the run has any.
    #[serde(default)]
    pub records: RecordsConfig,
    /// How the learner steps.
    pub optimizer: OptimizerConfig,
    /// How the learner's rates change over the budget.
    pub schedule: ScheduleConfig,
    /// How other processes hand in games.
    pub workers: WorkersConfig,
    /// The matches that rate the net as it trains.
    pub monitor: MonitorConfig,
    /// The matches that decide which net plays.
    pub gating: GatingConfig,
}

/// A run's totals. The first one reached ends it, and zero sets no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Budget {
    /// Wall time, less any in which the process was suspended.
    #[serde(with = "duration_text")]
    pub time: Duration,
    /// Generations.
    pub generations: u32,
}

impl Budget {
    /// A budget with these limits.
    pub fn new(time: Option<Duration>, generations: Option<u32>) -> Self {
        Self { time: time.unwrap_or_default(), generations: generations.unwrap_or(0) }
    }

    /// The share that so many generations and seconds use up. It may exceed 1.
    pub fn share_used(&self, generations: f64, seconds: f64) -> f64 {
        let share = |used: f64, limit: f64| if limit > 0.0 { used / limit } else { 0.0 };
        share(generations, self.generations.into()).max(share(seconds, self.time.as_secs_f64()))
    }
}

/// How games are played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SelfPlayConfig {
    /// Games in a generation of full size.
    pub games: usize,
    /// Generations grow to that size over this many.
    pub growth_generations: u32,
    /// The games that a thread plays at once, and so the size of its evaluation batches.
    pub games_at_once: usize,
    /// Simulations for each move.
    pub simulations: u32,
    /// While the generations grow, so do the simulations, from this many. 0 takes all from the start.
    #[serde(default)]
    pub first_simulations: u32,
    /// The search at the root.
    pub search: RootSearch,
    /// How the tree grows.
    #[serde(flatten)]
    pub tree: SearchConfig,
    /// The share of moves that are drawn by their values.
    pub detour_share: f32,
    /// How loosely they follow those values.
    pub detour_temperature: f32,
    /// The share of games in which one side always flips the most discs.
    pub greedy_share: f32,
    /// A game begins with up to this many random moves.
    pub random_plies: usize,
    /// The share of games from the parallel start.
    pub parallel_share: f32,
    /// The share of games from the open start.
    pub open_share: f32,
    /// The solver takes over at this many empty squares.
    pub solve_from: usize,
    /// The λ of the TD(λ) value targets.
    pub lambda: f32,
}

/// How self-play explores at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RootSearch {
    /// Gumbel noise and sequential halving.
    Gumbel,
    /// PUCT with Dirichlet noise and a temperature.
    Puct,
}

/// AlphaZero's exploration at the root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PuctConfig {
    /// The noise, and the temperature of the choice.
    #[serde(flatten)]
    pub noise: DirichletConfig,
    /// From this ply on, the best move is played.
    pub temperature_plies: usize,
}

/// Which positions are learnt from, and how often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReplayConfig {
    /// The most generations in the buffer.
    pub generations: u32,
    /// The largest share of the run so far in the buffer.
    pub share_of_run: f32,
    /// How many times a position is learnt from, on average.
    pub reuse: f32,
    /// Positions in one step.
    pub batch_size: usize,
    /// Whether each sample is turned by a random one of the board's eight symmetries.
    #[serde(default = "as_before_the_key")]
    pub symmetries: bool,
}

fn as_before_the_key() -> bool {
    true
}

/// How [recorded games](crate::Training::begin_with) are learnt from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordsConfig {
    /// How often each enters the replay buffer.
    pub passes: usize,
    /// The share of the budget after which self-play begins, even if some are left.
    pub budget_share: f32,
}

impl Default for RecordsConfig {
    fn default() -> Self {
        Self { passes: 2, budget_share: 0.5 }
    }
}

/// How the learner's rates change over the budget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScheduleConfig {
    /// The rates rise from zero over this many steps.
    pub warmup_steps: u32,
    /// Over this last share of the budget they fall.
    pub decay_share: f32,
    /// They end at this share of their peaks.
    pub final_share: f32,
}

/// How a worker hands in games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorkersConfig {
    /// The games that a thread hands in at a time.
    pub batch_games: usize,
    /// Games are stale if their net is more than this many generations old.
    pub max_age: u32,
    /// Workers pause while this many generations' worth of games wait.
    pub backlog: f32,
}

/// The matches that rate the net as it trains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MonitorConfig {
    /// The share of one thread's time that they may take.
    pub time_share: f32,
    /// The opponents.
    pub baselines: Vec<Baseline>,
    /// Games against each.
    pub games: usize,
    /// The net's simulations for each move.
    pub simulations: u32,
    /// Games against one of the run's earlier nets.
    #[serde(default)]
    pub self_games: usize,
    /// Both nets' simulations for each move in those.
    #[serde(default)]
    pub self_simulations: u32,
}

/// The matches that decide which net plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GatingConfig {
    /// Games in each. At 0 the newest net always plays.
    pub games: usize,
    /// The score that a new net needs.
    pub threshold: f32,
}

/// What is wrong with a setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    /// The text is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// No setting has this name.
    #[error("there is no key {key}; {}", match nearest {
        Some(nearest) => format!("did you mean {nearest}?"),
        None => "`flipside config quick` lists them all".to_owned(),
    })]
    UnknownKey {
        /// What was written.
        key: String,
        /// A key that is spelt much like it, if there is one.
        nearest: Option<String>,
    },
    /// A value is of the wrong kind or out of range. The message names its key.
    #[error("{0}")]
    Value(String),
}

mod duration_text {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&humantime::format_duration(*time))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        let text = String::deserialize(from).unwrap_or_default();
        humantime::parse_duration(&text)
            .map_err(|_| D::Error::custom("write a duration as \"90s\", \"10m\" or \"2h\""))
    }
}
