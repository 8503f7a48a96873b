//! The built-in opponents, which need no net.

mod minimax;
mod rollout;
mod simple;
mod squares;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use minimax::Minimax;
use rollout::Rollout;
pub(crate) use simple::random_square;
use simple::{Greedy, Positional, Random};

use crate::{Contestant, MAX_SIMULATIONS};

/// A built-in opponent. As text it is `random`, `greedy`, `positional`, `minimax:DEPTH` or
/// `rollout:SIMS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Baseline {
    /// Any legal move.
    Random,
    /// The move that flips most.
    Greedy,
    /// The best square by a fixed table: corners, then edges.
    Positional,
    /// Alpha-beta on squares and mobility, this many plies deep.
    Minimax(u32),
    /// Monte Carlo tree search with this many random playouts a move.
    Rollout(u32),
}

impl Baseline {
    /// The baseline under its usual name.
    pub fn contestant(self) -> Contestant {
        let name = self.to_string();
        match self {
            Self::Random => Contestant::new(name, Random::new),
            Self::Greedy => Contestant::new(name, || Greedy),
            Self::Positional => Contestant::new(name, || Positional),
            Self::Minimax(depth) => Contestant::new(name, move || Minimax { depth }),
            Self::Rollout(playouts) => Contestant::new(name, move || Rollout::new(playouts)),
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.pad("random"),
            Self::Greedy => f.pad("greedy"),
            Self::Positional => f.pad("positional"),
            Self::Minimax(depth) => f.pad(&format!("minimax:{depth}")),
            Self::Rollout(playouts) => f.pad(&format!("rollout:{playouts}")),
        }
    }
}

impl FromStr for Baseline {
    type Err = ParsePlayerError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        match (text, kind) {
            ("random", _) => Ok(Self::Random),
            ("greedy", _) => Ok(Self::Greedy),
            ("positional", _) => Ok(Self::Positional),
            (_, "minimax") => parse_effort(rest, "depth", 1..=20, "minimax:4").map(Self::Minimax),
            (_, "rollout") => {
                parse_effort(rest, "number of playouts", 1..=MAX_SIMULATIONS, "rollout:1000")
                    .map(Self::Rollout)
            }
            _ => Err(ParsePlayerError::Unknown {
                text: text.to_owned(),
                choices: "random, greedy, positional, minimax:DEPTH or rollout:SIMS",
            }),
        }
    }
}

impl TryFrom<String> for Baseline {
    type Error = ParsePlayerError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Baseline> for String {
    fn from(baseline: Baseline) -> Self {
        baseline.to_string()
    }
}

/// Why text does not spell a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParsePlayerError {
    /// It is of some other kind altogether.
    #[error("{text:?} is not one of {choices}")]
    Unknown {
        /// What was written.
        text: String,
        /// The spellings that were tried.
        choices: &'static str,
    },
    /// Its kind is known, but the rest is wrong in this way.
    #[error("{0}")]
    Malformed(String),
}

/// The number in a player's spelling, which errors call `what`.
///
/// # Errors
/// If it is none, or not `allowed`.
pub fn parse_effort(
    text: &str,
    what: &str,
    allowed: RangeInclusive<u32>,
    example: &str,
) -> Result<u32, ParsePlayerError> {
    text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        ParsePlayerError::Malformed(format!(
            "the {what} must be a number from {least} to {most}, as in {example}"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_come_back_as_they_were_written() {
        for text in ["random", "greedy", "positional", "minimax:4", "rollout:1000"] {
            assert_eq!(text.parse::<Baseline>().unwrap().contestant().name(), text);
        }
    }

    #[test]
    fn a_bad_effort_is_told_from_an_unknown_kind() {
        for text in ["minimax", "minimax:0", "minimax:21", "minimax:x", "rollout:99999999999"] {
            assert!(matches!(text.parse::<Baseline>(), Err(ParsePlayerError::Malformed(_))));
        }
        for text in ["", "random:3", "checkpoints/quick"] {
            assert!(matches!(text.parse::<Baseline>(), Err(ParsePlayerError::Unknown { .. })));
        }
    }
}
