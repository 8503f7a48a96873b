//! `flipside export`

use std::ffi::OsString;
use std::path::PathBuf;

use flipside_net::Checkpoint;
use flipside_store::write_atomically;
use serde_json::json;

use crate::args::Force;
use crate::exit::wrong_call;
use crate::nets;
use crate::output::{self, Format, count};

const EXAMPLES: &str = "Examples:
  flipside export checkpoints/quick --to quick.safetensors  for NumPy, PyTorch or JAX
  flipside export checkpoints/quick --to quick.flip         a compact checkpoint";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A checkpoint, a .safetensors file, a run folder or `builtin` [default: builtin]
    net: Option<OsString>,

    /// The file to write, whose name ends in .safetensors or .flip
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(Args { net, to, force }: Args, format: Format) -> anyhow::Result<()> {
    let (ending, file) = (to.extension().unwrap_or_default().to_ascii_lowercase(), to.display());
    if ending != "safetensors" && ending != "flip" {
        return Err(wrong_call(format!("the name {file} must end in .safetensors or .flip")));
    }
    let checkpoint = nets::read(net.as_deref())?.checkpoint;
    let bytes = if ending == "flip" {
        let compact = Checkpoint::new(checkpoint.net.compact(), checkpoint.progress);
        compact.to_bytes().map_err(|fault| fault.at(&to))?
    } else {
        flipside_net::to_safetensors(&checkpoint)
    };
    force.check(&to, |old| flipside::nets::is_same_file(old, &bytes))?;
    write_atomically(&to, &bytes)?;
    let bytes = bytes.len() as u64;
    match format {
        Format::Json => output::json(&json!({ "file": file.to_string(), "bytes": bytes })),
        Format::Text => out!("Wrote {file}, {} bytes.", count(bytes)),
    }
}
