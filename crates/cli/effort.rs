//! The effort flags of the commands that analyse. Each has its own default, which its help states.

use std::ffi::OsStr;

use flipside_analysis::Analyst;
use flipside_evaluator::Limit;
use flipside_net::Net;
use flipside_player::Effort;

use crate::args::Memory;
use crate::nets::{self, OpenedNet};
use crate::players::{self, LimitArgs, NetAnalyst, NetThinker};

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct EffortArgs {
    #[command(flatten)]
    limit: LimitArgs,

    /// Solve exactly from this many empty squares; at 0 every position is searched
    #[arg(long, value_name = "N", value_parser = players::empties())]
    pub(crate) solve: Option<usize>,

    #[command(flatten)]
    memory: Memory,

    /// What `NET@SIMS` said, which comes before the flags.
    #[arg(skip)]
    own_limit: Option<Limit>,
}

impl EffortArgs {
    /// Opens a NET, and takes note of any effort written after its `@`.
    pub(crate) fn open_net(&mut self, spelling: Option<&OsStr>) -> anyhow::Result<OpenedNet> {
        let split = spelling.map(players::split_effort).transpose()?;
        self.own_limit = split.and_then(|(_, limit)| limit);
        nets::open(split.map(|(net, _)| net))
    }

    /// The effort that the command line asks for, with `default` for what it leaves open.
    pub(crate) fn or(self, default: Effort) -> Effort {
        let limit = self.limit().unwrap_or(default.limit);
        let solve_from = match limit {
            Limit::Time(_) | Limit::Simulations(0) => Effort::solve_from_for(limit),
            _ => default.solve_from,
        };
        Effort::new(limit, self.solve.unwrap_or(solve_from))
    }

    /// The net's thinker, within `--memory`.
    pub(crate) fn thinker(self, net: &Net, threads: usize) -> NetThinker {
        players::thinker(net, threads, self.memory.get())
    }

    /// The net's analyst, within `--memory`.
    pub(crate) fn analyst(self, net: &Net, threads: usize) -> NetAnalyst {
        Analyst::with_thinker(self.thinker(net, threads))
    }

    pub(crate) fn limit(self) -> Option<Limit> {
        self.own_limit.or(self.limit.given())
    }
}

/// Makes a command's help state its own default effort.
pub(crate) fn state_defaults(default: Effort) -> impl Fn(clap::Arg) -> clap::Arg {
    move |argument| match (argument.get_id().as_str(), default.limit) {
        ("sims", Limit::Simulations(count)) => {
            argument.help(format!("Simulations for each position [default: {count}]"))
        }
        ("solve", _) => {
            let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
            let depth = default.solve_from;
            argument.help(format!("{help} [default: {depth}, or as deep as --move-time allows]"))
        }
        _ => argument,
    }
}
