//! `flipside completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::exit::wrong_call;
use crate::output::Format;

const EXAMPLES: &str = "Examples:
  flipside completions bash > ~/.local/share/bash-completion/completions/flipside
  flipside completions zsh > ~/.zfunc/_flipside
  flipside completions fish > ~/.config/fish/completions/flipside.fish
  flipside completions powershell >> $PROFILE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell that is to complete Flipside's commands and flags
    shell: Shell,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    if format == Format::Json {
        return Err(wrong_call("a script for a shell is no JSON, so leave out --json"));
    }
    // The generator panics if a write fails, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "flipside", &mut script);
    out!("{}", String::from_utf8_lossy(&script).trim_end())
}
