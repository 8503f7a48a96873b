//! `flipside book`

mod build;
mod drill;
mod show;

use crate::output::Format;

pub(super) const EXAMPLES: &str = "Examples:
  flipside book show Tiger --games games.pgn
  flipside book drill Tiger
  flipside book build --net checkpoints/quick --to quick.book";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Grow a book by a net's own search, or go on with one
    Build(build::Args),
    /// Show each move of a position, as a book and your own games see it
    Show(show::Args),
    /// Rehearse a line of a book until it sticks
    Drill(drill::Args),
}

pub(crate) fn run(command: Command, format: Format) -> anyhow::Result<()> {
    match command {
        Command::Build(args) => build::run(args, format),
        Command::Show(args) => show::run(args, format),
        Command::Drill(args) => drill::run(args, format),
    }
}
