//! Self-play training.

mod error;
mod metrics;
mod run;

pub use error::Error;
pub use metrics::{Metrics, OpeningShare};
pub use run::{KeptCheckpoint, RunFolder};
