//! `lab list`: the named experiments, or the kinds of agent and their parameters.

use unicode_width::UnicodeWidthStr;

use crate::base::error::Result;
use crate::base::text::escape;
use crate::cli::console::print;
use crate::library::{Config, Lab};

/// List the named experiments, or every kind of agent with its parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab list
  lab list agents")]
pub(crate) struct Args {
    /// What to list
    #[arg(value_enum, default_value_t = Topic::Experiments)]
    topic: Topic,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Topic {
    Experiments,
    Agents,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    print(match args.topic {
        Topic::Experiments => experiments(),
        Topic::Agents => lab.catalogue(),
    })
}

/// A broken local file is listed with its fault, so that it hides no other experiment.
fn experiments() -> String {
    let listed = Config::listed();
    let width = listed.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let line = |(name, description): (String, Result<String>)| {
        let description = description.unwrap_or_else(|error| format!("error: {error}"));
        let padding = " ".repeat(width - name.width());
        let line = format!("{name}{padding}  {}", description.lines().next().unwrap_or(""));
        escape::terminal(line.trim_end()) + "\n"
    };
    listed.into_iter().map(line).collect()
}
