//! `flipside book`

mod build;

use crate::output::Format;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Grow a book by a net's own search, or go on with one
    Build(build::Args),
}

pub(crate) fn run(command: Command, format: Format) -> anyhow::Result<()> {
    match command {
        Command::Build(args) => build::run(args, format),
    }
}
