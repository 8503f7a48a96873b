//! The effort flags of the commands that analyse. Each has its own default, which its help states.

use flipside_analysis::Effort;
use flipside_mcts::Limit;

use crate::nets::{self, OpenedNet};
use crate::players::{self, LimitArgs};

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct EffortArgs {
    #[command(flatten)]
    limit: LimitArgs,

    /// Solve exactly from this many empty squares; 0 turns the solver off
    #[arg(long, value_name = "N", value_parser = players::empties())]
    pub(crate) solve: Option<usize>,

    /// What `NET@SIMS` said, which comes before the flags.
    #[arg(skip)]
    own_limit: Option<Limit>,
}

impl EffortArgs {
    /// Opens a NET, and takes note of any effort written after its `@`.
    pub(crate) fn open_net(&mut self, spelling: Option<&str>) -> anyhow::Result<OpenedNet> {
        let split = spelling.map(players::split_effort).transpose()?;
        self.own_limit = split.and_then(|(_, limit)| limit);
        nets::open(split.map(|(net, _)| net))
    }

    /// The effort that the command line asks for, with `default` for what it leaves open.
    pub(crate) fn or(self, default: Effort) -> Effort {
        Effort::new(self.limit().unwrap_or(default.limit), self.solve.unwrap_or(default.solve_from))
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
            argument.help(format!("{help} [default: {}]", default.solve_from))
        }
        _ => argument,
    }
}
