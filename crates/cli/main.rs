//! The `flipside` binary: arguments, progress and printing. The work is done by the libraries.

#[macro_use]
mod output;

mod args;
mod books;
mod chart;
mod commands;
mod device;
mod diagram;
mod dialogue;
mod effort;
mod exit;
mod game_file;
mod input;
mod interrupt;
mod many_games;
mod matches;
mod nets;
mod pace;
mod players;
mod scores;
mod sources;
mod training;

use std::process::ExitCode;

use clap::Parser;
use flipside_net::DeviceName;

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

    /// What runs and trains nets: cpu, or in a build with that feature wgpu, wgpu:N, cuda or cuda:N
    #[arg(long, global = true, value_name = "DEVICE", default_value_t)]
    device: DeviceName,
}

const EXAMPLES: &str = "Examples:
  flipside play                      play against the built-in net
  flipside train                     learn from scratch for two minutes
  flipside eval checkpoints/quick    score the result against the baselines
  flipside play checkpoints/quick    play against it";

fn main() -> ExitCode {
    let cli = Cli::parse();
    let format = if cli.json { output::Format::Json } else { output::Format::Text };
    let chosen = device::choose(cli.device).map_err(exit::wrong_call);
    exit::status(chosen.and_then(|()| cli.command.run(format)))
}
