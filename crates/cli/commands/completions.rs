//! `flipside completions`

use clap::CommandFactory;
use clap_complete::Shell;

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

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics if a write fails, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "flipside", &mut script);
    out!("{}", String::from_utf8_lossy(&script).trim_end())
}
