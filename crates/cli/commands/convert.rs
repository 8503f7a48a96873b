//! `flipside convert`

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::bail;
use flipside_records::{Outcome, Record, RecordFormat};
use serde_json::json;

use crate::args::StartArg;
use crate::interrupt;
use crate::output::{self, Format, count};

const EXAMPLES: &str = "Examples:
  flipside convert WTH_2021.wtb --to pgn > 2021.pgn
  flipside convert match.ggf --to transcript
  echo f5d6c3 | flipside convert - --to sgf";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Transcripts, CSV, JSON, PGN, GGF, SGF or WTHOR, told apart by content. `-` is standard input
    file: PathBuf,

    /// The format to print: transcript, ggf, pgn or sgf
    #[arg(long, value_name = "FORMAT")]
    to: RecordFormat,

    #[command(flatten)]
    start: StartArg,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let (name, mut records) = args.start.records(&args.file)?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut left_out = BTreeSet::new();
    let (mut games, mut skipped) = (0, 0);
    for record in records.by_ref() {
        interrupt::check()?;
        games += 1;
        let Ok(record) = record.inspect_err(|bad| note!("{name}: skipped {bad}")) else {
            skipped += 1;
            continue;
        };
        let mut text = args.to.write(&record);
        // The JSON has the names and the result beside the text.
        let is_in_json =
            |kind: &&str| format == Format::Json && !["events", "dates"].contains(kind);
        left_out.extend(args.to.left_out(&record).into_iter().filter(|kind| !is_in_json(kind)));
        if format == Format::Json {
            text = format!("{}\n", describe(games, &record, &text));
        }
        stdout.write_all(text.as_bytes()).map_err(output::write_error)?;
    }
    stdout.flush().map_err(output::write_error)?;
    left_out.extend(records.left_out());
    if !left_out.is_empty() {
        note!("Left out: {}.", Vec::from_iter(left_out).join(", "));
    }
    if skipped > 0 {
        bail!("{name}: {} of {} games could not be converted", count(skipped), count(games));
    }
    Ok(())
}

fn describe(number: u64, record: &Record, text: &str) -> serde_json::Value {
    let winner =
        |result: Outcome| result.winner().map_or("draw".to_owned(), |side| side.to_string());
    json!({
        "game": number,
        "dark": record.dark,
        "light": record.light,
        "winner": record.result.map(winner),
        "dark_margin": if let Some(Outcome::Margin(lead)) = record.result { Some(lead) } else { None },
        "text": text.trim_end(),
    })
}
