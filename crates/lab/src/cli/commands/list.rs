//! `lab list`: the named experiments, or the kinds of agent and their parameters.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::base::error::Result;
use crate::base::text::escape;
use crate::cli::console::print;
use crate::library::{Config, Lab};

/// The values of `group` that come first, and their headings. Any other is its own heading.
const GROUPS: [(&str, &str); 4] = [
    ("start", "To start with, in about a minute or less"),
    ("findings", "The findings, in minutes"),
    ("slow", "The slow ones, which first train a large network"),
    ("", "Your own"),
];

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
    let mut groups = BTreeMap::<_, String>::new();
    for (name, listing) in listed {
        let [group, description] = listing.unwrap_or_else(|it| ["".into(), format!("error: {it}")]);
        let place = GROUPS.iter().position(|known| known.0 == group).unwrap_or(GROUPS.len());
        let heading = GROUPS.get(place).map_or(group, |known| known.1.to_owned());
        let padding = " ".repeat(width - name.width());
        let line = format!("  {name}{padding}  {}", description.lines().next().unwrap_or(""));
        *groups.entry((place, heading)).or_default() += &(escape::terminal(line.trim_end()) + "\n");
    }
    let text = |((_, heading), lines): ((_, String), _)| {
        format!("{}\n{lines}", escape::terminal(&heading))
    };
    Vec::from_iter(groups.into_iter().map(text)).join("\n")
}
