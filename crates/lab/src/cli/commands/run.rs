//! `lab run`: plays an experiment, or carries on with it.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::cli::arguments::{ExperimentArgs, MachineArgs, choice};
use crate::cli::console::print;
use crate::cli::signals;
use crate::library::{Format, Lab, RunOptions, Shard};

/// Run an experiment, or carry on with one that was stopped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab run quickstart
  lab run sweep.toml --games 500 --set agents.uct.budget.time=2ms --dry-run
  lab run sweep.toml --only uct,flat
  lab run sweep.toml --shard 0/8")]
pub(crate) struct Args {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// The result folder [default: results/NAME, or results/NAME/shard-I]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineArgs,
    /// Play only part I of N, counted from 0; `lab merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play only these agents: tables of the config, or variants by their full names
    #[arg(long, value_name = "AGENT,...")]
    only: Vec<String>,
    /// List the variants and estimate the time, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Delete the results in the folder, or with --only the games of those agents, and start again
    #[arg(long)]
    fresh: bool,
    /// Keep the games of these agents, though their code has changed
    #[arg(long, value_name = "AGENT,...")]
    vouch: Vec<String>,
    /// How to print the results
    #[arg(long, default_value = "brief", value_parser = choice(Format::ALL))]
    format: Format,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { experiment, out, machine, shard, only, dry_run, fresh, vouch, format } = args;
    let (lab, options) = (machine.apply(lab), RunOptions { out, only, fresh, vouch, shard });
    let plan = lab.plan(&experiment.config()?)?;
    if dry_run {
        return print(lab.rehearse(&plan, &options)?);
    }
    signals::end_soon(&lab.watch)?;
    print(lab.run(&plan, &options)?.render(format))
}
