//! One module a command.

mod accuracy;
mod analyze;
mod bench;
mod book;
mod compare;
mod completions;
mod config;
mod convert;
mod dataset;
mod drill;
mod engine;
mod eval;
mod export;
mod info;
mod ladder;
mod perft;
mod play;
mod review;
mod selfplay;
mod serve;
mod slurm;
mod solve;
mod train;

use crate::output::Format;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train a net by self-play, or go on with a run
    Train(train::Args),
    /// Measure a player's strength in matches against others
    Eval(eval::Args),
    /// Play against a net in the terminal
    Play(play::Args),
    /// Play, review games, study and train in the browser
    Serve(serve::Args),
    /// Show what a net thinks of each move of a position
    Analyze(analyze::Args),
    /// Find the mistakes of a game
    Review(review::Args),
    /// Play out endgames against perfect defence
    Drill(drill::Args),
    /// Build an opening book, explore openings, or rehearse one
    #[command(subcommand, after_help = book::EXAMPLES)]
    Book(book::Command),
    /// Let a GUI or a referee use a net, over GTP or NBoard
    Engine(engine::Args),
    /// Rate many players, or a run's checkpoints, on one Elo scale
    Ladder(ladder::Args),
    /// Count how often a player finds a best move in scored positions
    Accuracy(accuracy::Args),
    /// Train variants of a config, and play them against it
    Compare(compare::Args),
    /// Play games for a trainer in another process, through its run folder
    Selfplay(selfplay::Args),
    /// Submit a trainer and its workers to a Slurm cluster
    Slurm(slurm::Args),
    /// Print a preset as commented TOML, ready to edit
    Config(config::Args),
    /// Describe a checkpoint
    Info(info::Args),
    /// Write a net as safetensors, or as a compact checkpoint
    Export(export::Args),
    /// Write a run's replay buffer as NumPy arrays
    Dataset(dataset::Args),
    /// Measure how fast this machine plays and learns
    Bench(bench::Args),
    /// Find the exact result and a best move of an endgame
    Solve(solve::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Print game records in another format
    Convert(convert::Args),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, format: Format) -> anyhow::Result<()> {
        match self {
            Self::Train(args) => train::run(args, format),
            Self::Eval(args) => eval::run(args, format),
            Self::Play(args) => play::run(args, format),
            Self::Serve(args) => serve::run(args, format),
            Self::Analyze(args) => analyze::run(args, format),
            Self::Review(args) => review::run(args, format),
            Self::Drill(args) => drill::run(args, format),
            Self::Book(command) => book::run(command, format),
            Self::Engine(args) => engine::run(args, format),
            Self::Ladder(args) => ladder::run(args, format),
            Self::Accuracy(args) => accuracy::run(args, format),
            Self::Compare(args) => compare::run(args, format),
            Self::Selfplay(args) => selfplay::run(args, format),
            Self::Slurm(args) => slurm::run(args, format),
            Self::Config(args) => config::run(args, format),
            Self::Info(args) => info::run(args, format),
            Self::Export(args) => export::run(args, format),
            Self::Dataset(args) => dataset::run(args, format),
            Self::Bench(args) => bench::run(args, format),
            Self::Solve(args) => solve::run(args, format),
            Self::Perft(args) => perft::run(args, format),
            Self::Convert(args) => convert::run(args, format),
            Self::Completions(args) => completions::run(args, format),
        }
    }
}
