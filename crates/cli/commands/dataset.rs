//! `flipside dataset`

use std::fs::File;
use std::io;
use std::path::PathBuf;

use flipside_store::fill_atomically;
use flipside_trainer::{Dataset, RunFolder};
use ndarray::{aview1, aview2};
use ndarray_npy::{NpzWriter, WriteNpzError};
use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::args::Force;
use crate::exit::wrong_call;
use crate::output::{self, Format, count, counted};

const EXAMPLES: &str = "Examples:
  flipside dataset checkpoints/quick --to quick.npz

The arrays are mover and opponent (uint64, bit 0 is a1), policy (float32, N × 64) and value (float32).";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A run folder
    run: PathBuf,

    /// The file to write, whose name ends in .npz
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(Args { run, to, force }: Args, format: Format) -> anyhow::Result<()> {
    let file = to.display();
    if !to.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("npz")) {
        return Err(wrong_call(format!("the name {file} must end in .npz")));
    }
    if run.is_file() {
        return Err(wrong_call(format!("{} is a file; name a run's folder", run.display())));
    }
    force.check(&to, |_| false)?;
    let dataset = RunFolder::open(&run)?.dataset(|warning| note!("warning: {warning}"))?;
    fill_atomically(&to, |file| write(&dataset, file).map_err(io::Error::other))?;
    let (positions, bytes) = (dataset.value.len() as u64, to.metadata()?.len());
    match format {
        Format::Json => output::json(
            &json!({ "file": file.to_string(), "positions": positions, "bytes": bytes }),
        ),
        Format::Text => {
            out!("Wrote {file}: {}, {} bytes.", counted(positions, "position"), count(bytes))
        }
    }
}

fn write(dataset: &Dataset, file: &mut File) -> Result<(), WriteNpzError> {
    let mut npz = NpzWriter::new_with_options(file, SimpleFileOptions::default().large_file(true));
    npz.add_array("mover", &aview1(&dataset.mover))?;
    npz.add_array("opponent", &aview1(&dataset.opponent))?;
    npz.add_array("policy", &aview2(&dataset.policy))?;
    npz.add_array("value", &aview1(&dataset.value))?;
    npz.finish().map(drop)
}
