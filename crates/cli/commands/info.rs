//! `flipside info`

use std::ffi::OsString;

use flipside_evaluator::ValueTarget;
use flipside_net::Checkpoint;
use serde_json::{Map, Value, json};

use crate::nets;
use crate::output::{self, Format, count};

const EXAMPLES: &str = "Examples:
  flipside info checkpoints/quick
  flipside info checkpoints/quick/generation-000000.flip --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    net: Option<OsString>,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let checkpoint = nets::read(args.net.as_deref())?.checkpoint;
    let (Checkpoint { net, progress, .. }, version) = (&checkpoint, checkpoint.format_version());
    let config: Map<String, Value> = serde_json::from_str(&net.config().to_json())?;
    let kernel = net.kernel().map(|kernel| kernel.to_string());
    if format == Format::Json {
        return output::json(&json!({
            "format_version": version,
            "generation": progress.generation,
            "games": progress.games,
            "recorded_games": net.recorded_games(),
            "positions": progress.positions,
            "seconds": progress.seconds,
            "net": config,
            "value_target": net.value_target(),
            "parameters": net.parameters(),
            "multiply_adds": net.multiply_adds(),
            "kernel": kernel,
            "weights_hash": net.weights_hash(),
        }));
    }
    out!("Format version {version}")?;
    out!("Generation     {}", progress.generation)?;
    out!("Games          {}", count(progress.games))?;
    if net.recorded_games() > 0 {
        out!("Recorded games {}", count(net.recorded_games()))?;
    }
    out!("Positions      {}", count(progress.positions))?;
    out!("Training time  {:.1} s", progress.seconds)?;
    out!("Net            {}", net.config().to_string().replace(", ", "\n               "))?;
    if net.value_target() == ValueTarget::Outcome {
        out!("Values         outcomes of 1, 0 or -1, and no discs")?;
    }
    out!("Parameters     {}", count(net.parameters() as u64))?;
    out!("Multiply-adds  {}", count(net.multiply_adds() as u64))?;
    out!("Kernel here    {}", kernel.as_deref().unwrap_or("none: it runs in floats"))?;
    out!("Weights hash   {}", net.weights_hash())
}
