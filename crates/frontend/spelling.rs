//! What a PLAYER names.

use std::ffi::OsStr;
use std::path::Path;

use flipside_analysis::Level;
use flipside_arena::{Baseline, MAX_SIMULATIONS, ParsePlayerError};
use flipside_engine::OutsideEngine;
use flipside_evaluator::Limit;
use os_str_bytes::OsStrBytesExt;

use crate::{duration, nets, wrong_call};

/// One position with this many empty squares can take the solver hours.
pub const MAX_SOLVE: usize = 32;

/// For the help of every command that takes a PLAYER.
pub const SPELLINGS: &str = "Players:
  NET                   a checkpoint, a .safetensors file, a run folder or `builtin`
  NET@400, NET@100ms    a net with its own simulations or time a move
  level:N[:NET]         a net at one of the levels of `play`
  random                any legal move
  greedy                the move that flips most
  positional            the best square by a fixed table
  minimax:DEPTH         alpha-beta on squares and mobility
  rollout:SIMS          tree search with random playouts and no net
  grhino:DEPTH          GRhino, with no book and no randomness
  gtp:COMMAND           any GTP engine
  nboard:DEPTH:COMMAND  any NBoard engine
  NAME=PLAYER           any of these, under a name of your choice";

const MAX_NAME: usize = 60;

/// What a PLAYER argument names, before any file is read.
pub enum Spelling<'a> {
    Baseline(Baseline),
    Engine(OutsideEngine),
    /// A NET, with the effort written after its `@`.
    Net(&'a OsStr, Option<Limit>),
    /// A level of `play`, with its NET unless that is left out.
    Level(Level, Option<&'a OsStr>),
}

impl<'a> Spelling<'a> {
    pub fn parse(text: &'a OsStr) -> anyhow::Result<Self> {
        if let Some(rest) = text.strip_prefix("level:") {
            let (level, net) = rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
            if net.map(split_effort).transpose()?.is_some_and(|(_, effort)| effort.is_some()) {
                return Err(wrong_call(format!("player {text:?}: a level has its own effort")));
            }
            return Ok(Self::Level(level.to_string_lossy().parse().map_err(wrong_call)?, net));
        }
        let lossy = text.to_string_lossy();
        let other = lossy.parse().map(Self::Baseline).or_else(|error| match error {
            ParsePlayerError::Unknown { .. } => lossy.parse().map(Self::Engine),
            malformed => Err(malformed),
        });
        match other {
            Ok(Self::Engine(_)) if text.to_str().is_none() => {
                return Err(wrong_call(format!(
                    "player {text:?}: a command must be UTF-8; name its folder with --engine-dir"
                )));
            }
            Ok(player) => return Ok(player),
            Err(ParsePlayerError::Unknown { .. }) => {}
            Err(malformed) => return Err(wrong_call(format!("player {text:?}: {malformed}"))),
        }
        let (net, limit) = split_effort(text)?;
        let looks_like_a_path = net.to_string_lossy().contains(['/', '\\', '.']);
        if !looks_like_a_path && net != nets::BUILTIN && !Path::new(net).exists() {
            return Err(wrong_call(format!(
                "{text:?} is no player, file or folder\n\n{SPELLINGS}"
            )));
        }
        Ok(Self::Net(net, limit))
    }
}

/// Splits `NAME=PLAYER`. A path or a command may have a `=` of its own.
pub fn split_name(text: &OsStr) -> anyhow::Result<(Option<&str>, &OsStr)> {
    let is_path = split_effort(text).is_ok_and(|(net, _)| Path::new(net).exists());
    let split =
        text.split_once('=').and_then(|(name, player)| Some((name.to_str()?.trim(), player)));
    match split.filter(|(name, _)| !is_path && !name.contains([':', '/', '\\'])) {
        None => Ok((None, text)),
        Some((name, player))
            if (1..=MAX_NAME).contains(&name.chars().count())
                && !name.contains(char::is_control) =>
        {
            Ok((Some(name), player))
        }
        Some(_) => Err(wrong_call(format!(
            "player {text:?}: a name has 1 to {MAX_NAME} printable characters"
        ))),
    }
}

/// Splits `NET@400` or `NET@100ms`. A file may have an `@` in its own name.
pub fn split_effort(text: &OsStr) -> anyhow::Result<(&OsStr, Option<Limit>)> {
    let split = text.rsplit_once('@').map(|(net, effort)| (net, effort.to_string_lossy()));
    let split = split.filter(|(_, effort)| !effort.contains(['/', '\\']));
    let Some((net, effort)) = split.filter(|_| !Path::new(text).exists()) else {
        return Ok((text, None));
    };
    let simulations = effort.parse().ok().filter(|&count| count <= MAX_SIMULATIONS);
    let limit = simulations.map(Limit::Simulations).or(duration(&effort).ok().map(Limit::Time));
    let advice = format!(
        "player {text:?}: after the @, write simulations from 0 to {MAX_SIMULATIONS} or a time \
         such as 100ms"
    );
    Ok((net, Some(limit.ok_or_else(|| wrong_call(advice))?)))
}
