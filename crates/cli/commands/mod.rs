//! One module a command.

mod convert;
mod info;
mod perft;
mod solve;

use crate::output::Format;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find the exact result and a best move of an endgame
    Solve(solve::Args),
    /// Print game records in another format
    Convert(convert::Args),
    /// Describe a checkpoint
    Info(info::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
}

impl Command {
    pub(crate) fn run(self, format: Format) -> anyhow::Result<()> {
        match self {
            Self::Solve(args) => solve::run(args, format),
            Self::Convert(args) => convert::run(args, format),
            Self::Info(args) => info::run(args, format),
            Self::Perft(args) => perft::run(args, format),
        }
    }
}
