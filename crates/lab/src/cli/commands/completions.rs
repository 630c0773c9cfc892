//! `lab completions`: a script that teaches a shell the commands and their options.

use clap_complete::Shell;

use crate::base::error::Result;
use crate::cli::console::print;

/// Print a script that completes lab's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab completions bash > ~/.local/share/bash-completion/completions/lab
  lab completions zsh > ~/.zfunc/_lab
  lab completions fish > ~/.config/fish/completions/lab.fish")]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(args: Args, cli: fn() -> clap::Command) -> Result<()> {
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli(), "lab", &mut script);
    print(String::from_utf8_lossy(&script))
}
