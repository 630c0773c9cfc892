//! `lab merge`: joins shards into one result folder.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::cli::arguments::choice;
use crate::cli::console::print;
use crate::cli::signals;
use crate::library::{Format, Lab};

/// Join the shards of an experiment into the results that one run would have given
#[derive(clap::Args)]
#[command(after_help = "Example:
  lab merge results/sweep/shard-* --out results/sweep")]
pub(crate) struct Args {
    /// The folder of each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Delete other results in that folder
    #[arg(long)]
    fresh: bool,
    /// Join shards that were played by different builds of lab
    #[arg(long)]
    allow_mixed_builds: bool,
    /// Join the games of these agents, though their code differs between the shards
    #[arg(long, value_name = "AGENT,...")]
    vouch: Vec<String>,
    /// How to print the results
    #[arg(long, default_value = "brief", value_parser = choice(Format::ALL))]
    format: Format,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { shards, out, fresh, allow_mixed_builds, vouch, format } = args;
    signals::end_soon(&lab.watch)?;
    print(lab.merge(&shards, &out, fresh, allow_mixed_builds, &vouch)?.render(format))
}
