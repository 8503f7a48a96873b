//! A run: the method of [`flipside_core`], with a folder, a clock, workers and ratings around it.
//!
//! A [`Trainer`] owns a run folder, and after each generation saves all that it needs to go on after
//! a crash. A [`Config`] holds its settings, and a [`RunFolder`] reads what it wrote. A [`Worker`] in another
//! process, or on another machine, may play some of its games.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use flipside_trainer::{Config, Event, RunFolder, Trainer};
//!
//! let folder = tempfile::tempdir()?;
//! let mut config = Config::default();
//! config.apply_toml("generations = 2\nselfplay = { games = 20, growth_generations = 0 }")?;
//!
//! Trainer::open(folder.path(), &config)?.run(2, &AtomicBool::new(false), |event| {
//!     if let Event::Generation(metrics) = event {
//!         println!("{} games, value loss {}", metrics.games, metrics.value_loss);
//!     }
//! })?;
//!
//! let (_path, checkpoint) = RunFolder::open(folder.path())?.newest_checkpoint()?;
//! assert_eq!(checkpoint.progress.games, 40);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod error;
mod memory;
mod monitor;
mod pool;
mod resume;
mod run;
mod sitting;
mod stopwatch;
mod ticker;
mod trainer;
mod workers;

pub use bench::Speed;
pub use error::Error;
pub use flipside_core::{Budget, Config, ConfigError, Dataset, Difference, Metrics, RecordedGame};
pub use run::{KeptCheckpoint, RunFolder};
pub use sitting::{Ending, Event};
pub use trainer::Trainer;
pub use workers::{Worker, WorkerEvent, samples_of_batch};
