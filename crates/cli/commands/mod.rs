//! One module a command.

mod info;
mod perft;

use crate::output::Format;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Describe a checkpoint
    Info(info::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
}

impl Command {
    pub(crate) fn run(self, format: Format) -> anyhow::Result<()> {
        match self {
            Self::Info(args) => info::run(args, format),
            Self::Perft(args) => perft::run(args, format),
        }
    }
}
