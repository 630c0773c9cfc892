//! `lab tune`: searches a sweep for its best settings, and confirms them on fresh games.

use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::cli::arguments::{ExperimentArgs, MachineArgs, choice};
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::library::{Lab, TuneOptions};

const OBJECTIVES: [(Metric, &str, &str); 3] = [
    (Metric::Score, "score", "The points of a game; higher is better"),
    (Metric::Regret, "regret", "The optimal value that its moves gave away, on a solvable board"),
    (Metric::Success, "success", "The share of games that reach the config's goal"),
];

/// Search a sweep for its best settings, confirm them on fresh games, and print their config
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab tune sweep.toml --games 400
  lab tune sweep.toml --agent uct --set size=3x3 --objective regret
  lab tune sweep.toml --set 'agents.uct.sweep.exploration={from=0.01,to=3,log=true}'")]
pub(crate) struct Args {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// Tune only this [agents.NAME] table [default: each that has a sweep]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// What makes a variant better [default: success with a goal, regret in a study, or else score]
    #[arg(long, value_parser = choice(OBJECTIVES))]
    objective: Option<Metric>,
    /// How long CMA-ES searches the ranges that have no steps
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1000))]
    generations: u64,
    /// Drop the games that an interrupted tuning saved, and start again
    #[arg(long)]
    fresh: bool,
    /// Keep those games, though the code of these agents has changed
    #[arg(long, value_name = "AGENT,...")]
    vouch: Vec<String>,
    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { experiment, agent, objective, generations, fresh, vouch, machine } = args;
    signals::end_soon(&lab.watch)?;
    let options = TuneOptions { agent, objective, generations, fresh, vouch };
    machine.apply(lab).tune(&experiment.config()?, options, print_line)
}
