//! One module a command.

mod accuracy;
mod bench;
mod config;
mod convert;
mod eval;
mod info;
mod ladder;
mod perft;
mod solve;
mod train;

use crate::output::Format;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find the exact result and a best move of an endgame
    Solve(solve::Args),
    /// Print game records in another format
    Convert(convert::Args),
    /// Train a net by self-play, or go on with a run
    Train(train::Args),
    /// Print a preset as commented TOML, ready to edit
    Config(config::Args),
    /// Measure how fast this machine plays and learns
    Bench(bench::Args),
    /// Measure a player's strength in matches against others
    Eval(eval::Args),
    /// Rate many players, or a run's checkpoints, on one Elo scale
    Ladder(ladder::Args),
    /// Count how often a player finds a best move in scored positions
    Accuracy(accuracy::Args),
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
            Self::Train(args) => train::run(args, format),
            Self::Config(args) => config::run(args, format),
            Self::Bench(args) => bench::run(args, format),
            Self::Eval(args) => eval::run(args, format),
            Self::Ladder(args) => ladder::run(args, format),
            Self::Accuracy(args) => accuracy::run(args, format),
            Self::Info(args) => info::run(args, format),
            Self::Perft(args) => perft::run(args, format),
        }
    }
}
