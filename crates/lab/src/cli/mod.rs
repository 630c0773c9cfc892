//! The command line: parses it, runs one command, and turns its outcome into an exit status.

pub(crate) mod arguments;
mod commands;
mod console;
mod signals;
mod speed;
mod viewer;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use search::Registry;

use crate::base::error::{Error, ErrorKind};
use crate::base::text::escape;
use crate::cli::commands::Command;
use crate::cli::console::note;
use crate::library::Lab;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (commit ", env!("BUILD_COMMIT"), ")");

/// Runs, compares and plots Monte Carlo search experiments on 2048
#[derive(Parser)]
#[command(name = "lab", version = VERSION)]
#[command(after_help = "Start with `lab run quickstart`. `lab COMMAND --help` gives examples.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the `lab` command line with the built-in agents.
pub fn main() -> ExitCode {
    main_with(Registry::default())
}

/// Runs the `lab` command line with the agents and evaluators of `registry`, and `external`.
pub fn main_with(registry: Registry) -> ExitCode {
    ExitCode::from(command(registry, env::args_os()))
}

/// Runs one `lab` command line, and returns its exit status. The first of the `arguments` is the
/// program's name. Unlike the rest of this crate, it prints, and takes over the process's signals.
pub fn command(
    registry: Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> u8 {
    let arguments = Vec::from_iter(arguments.into_iter().map(Into::<OsString>::into));
    let command = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command,
        Err(usage) => {
            // Clap repeats a wrong argument as it is, so it is asked again with harmless ones.
            let escaped = arguments.iter().map(|word| escape::terminal(&word.to_string_lossy()));
            let usage = Cli::try_parse_from(escaped).err().unwrap_or(usage);
            // A closed pipe leaves nobody to tell.
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let lab = Lab::new(registry).with_watch(console::watch());
    let Err(error) = command.run(lab, Cli::command) else { return 0 };
    let status = exit_status(&error);
    if status != 0 {
        note(format!("error: {error}"));
    }
    status
}

fn exit_status(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::ClosedPipe => 0,
        ErrorKind::Failed => 1,
        ErrorKind::Input => 2,
        ErrorKind::Cancelled => signals::exit_status(),
    }
}
