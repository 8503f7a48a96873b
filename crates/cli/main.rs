//! The `flipside` binary: arguments, progress and printing. The work is done by the libraries.

#[macro_use]
mod output;

mod args;
mod commands;
mod diagram;
mod effort;
mod exit;
mod input;
mod interrupt;
mod matches;
mod nets;
mod players;
mod scores;
mod settings;
mod training;

use std::process::ExitCode;

use clap::Parser;

// burn allocates for every operation, and the system's allocator hands each tensor back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Train a Reversi net by self-play, measure its strength, and play against it.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,

    /// Print results as JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
}

const EXAMPLES: &str = "Examples:
  flipside train                     learn from scratch for two minutes
  flipside eval checkpoints/quick    score the result against the baselines
  flipside play checkpoints/quick    play against it";

fn main() -> ExitCode {
    let cli = Cli::parse();
    let format = if cli.json { output::Format::Json } else { output::Format::Text };
    exit::status(cli.command.run(format))
}
