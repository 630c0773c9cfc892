//! `lab tune`: searches a sweep for its best settings, and confirms them on fresh games.

use search::Registry;

use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::base::stats::ALPHA;
use crate::base::text::{escape, human};
use crate::cli::arguments::{ExperimentArgs, MachineArgs};
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::experiment::tuning::{Outcome, Standing, Tuning};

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
    /// What makes a variant better [default: success if the config has a goal, or else score]
    #[arg(long, value_enum)]
    objective: Option<Objective>,
    /// How long CMA-ES searches the ranges that have no steps
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1000))]
    generations: u64,
    /// Drop the games that an interrupted tuning saved, and start again
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Objective {
    /// The points of a game; higher is better
    Score,
    /// The optimal value that its moves gave away, on a board small enough to solve
    Regret,
    /// The share of games that reach the config's goal
    Success,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    let Args { experiment, agent, objective, generations, fresh, machine } = args;
    let plan = &experiment.tunable_plan(registry)?;
    let metric = match (objective, plan.goal) {
        (Some(Objective::Score), _) | (None, None) => Metric::Score,
        (Some(Objective::Success), _) | (None, Some(_)) => Metric::Success,
        (Some(Objective::Regret), _) => Metric::Regret,
    };
    let (machine, table, watch) = (&machine.machine(), agent.as_deref(), &signals::watch()?);
    let tuning = Tuning { plan, registry, machine, table, metric, generations, fresh, watch };
    tuning.run(|outcome| {
        let lines = summary(&outcome, &tuning);
        let comments = lines.iter().map(|line| format!("# {}\n", escape::terminal(line)));
        print_line(String::from_iter(comments) + &outcome.winner.variant.to_toml())
    })
}

fn summary(outcome: &Outcome, tuning: &Tuning) -> Vec<String> {
    let Outcome { entrants, has_ranges, winner, start } = outcome;
    let (metric, generations) =
        (tuning.metric.name(), human::counted(tuning.generations, "generation"));
    let games = human::counted(tuning.plan.games, "fresh game");
    let line = |estimate, name: &str| format!("{:>20}  {name}", human::estimate(estimate));
    let mean = |it: &Standing| line(it.moments().estimate(), &it.variant.name);
    let mut lines = vec![
        match (entrants, has_ranges) {
            (_, false) => format!("The best of {entrants} variants by {metric}."),
            (1, true) => format!("The best by {metric} after {generations} of CMA-ES."),
            (_, true) => {
                format!("The best of {entrants} by {metric}, after {generations} of CMA-ES.")
            }
        },
        format!("Mean {metric} over {games}, with 95% intervals:"),
        mean(winner),
    ];
    let Some(start) = start else {
        lines.push("These are the starting settings.".to_owned());
        return lines;
    };
    let difference = winner.minus(start);
    let is_established = difference.p_value.is_some_and(|p| p < ALPHA);
    let is_better = tuning.metric.sign() * difference.estimate.value > 0.0;
    let verdict = match (is_established, is_better, difference.size_to_settle(1)) {
        (true, true, _) => "It beats the starting settings.".to_owned(),
        (true, false, _) => "It loses to the starting settings: keep those.".to_owned(),
        (false, _, None) => "The difference is not established.".to_owned(),
        (false, _, Some(size)) => format!(
            "The difference is not established; about {} would settle it.",
            human::counted(size, if difference.is_paired { "position" } else { "game" })
        ),
    };
    lines.extend([mean(start), line(difference.estimate, "difference"), verdict]);
    lines
}
