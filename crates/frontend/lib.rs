//! What the command line and the Python package both offer: presets, the names of nets and players,
//! and opening a run. It serves those two, and may change in any release.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod books;
pub mod nets;
pub mod records;
pub mod runs;
pub mod settings;
pub mod spelling;

use std::fmt;
use std::time::Duration;

const MAX_DURATION: Duration = Duration::from_secs(366 * 24 * 3600);

/// What the user asked for is itself wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

pub fn wrong_call(message: impl fmt::Display) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

/// Something to tell the user, while the work goes on.
#[derive(Clone, Debug)]
pub enum Remark {
    Note(String),
    Warning(String),
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(text) => f.write_str(text),
            Self::Warning(text) => write!(f, "warning: {text}"),
        }
    }
}

/// Reads `500ms`, `90s`, `10m` or `2h`.
pub fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration.is_zero() => Err("it must be more than zero".to_owned()),
        Ok(duration) if duration > MAX_DURATION => Err("it must be at most a year".to_owned()),
        Ok(duration) => Ok(duration),
        Err(_) => Err("write a duration as 500ms, 90s, 10m or 2h".to_owned()),
    }
}
