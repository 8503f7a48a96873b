//! The method: a net that learns Reversi by playing itself.
//!
//! Begin at [`Training::generation`], which names the steps. Nothing here touches a file, a clock or a
//! process, and it starts no thread: it runs on the rayon pool that it is called in, where one thread
//! is enough. `flipside-trainer` adds a run folder, workers and ratings from outside, as a [`Host`].
//!
//! ```
//! use flipside_core::{Config, Host, Training};
//!
//! let mut config = Config::default();
//! config.apply_toml("generations = 2\nselfplay = { games = 20, growth_generations = 0 }")?;
//! let mut training = Training::new(&config, None)?;
//! while !training.is_finished() {
//!     (training, _) = training.generation(&Host::default())?;
//! }
//! assert_eq!(training.state().progress.games, 40);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod dataset;
mod gate;
mod generation;
mod host;
mod learning;
mod metrics;
mod recorded;
mod replay;
mod schedule;
mod seeds;
mod selfplay;
mod threads;
mod training;

pub use config::{
    Budget, Config, ConfigError, Difference, GatingConfig, MonitorConfig, PuctConfig,
    RecordsConfig, ReplayConfig, RootSearch, ScheduleConfig, SelfPlayConfig, WorkersConfig,
};
pub use dataset::{Dataset, DatasetTooLarge};
pub use gate::{contestant, play_match};
pub use generation::{Generation, Halt};
pub use host::Host;
pub use metrics::{Metrics, OpeningShare, WorkerGames};
pub use recorded::{Reading, RecordedGame, UnusableGame};
pub use replay::{Draws, ReplayBuffer};
pub use selfplay::{GameRecord, Played, SelfPlay};
pub use training::{Snapshot, Training};
