//! `lab book`: collects start positions from an agent's games.

use std::path::PathBuf;

use clap::value_parser;

use crate::base::error::Result;
use crate::base::text::human;
use crate::cli::arguments::{MachineArgs, RuleArgs};
use crate::cli::signals;
use crate::library::{BookRecipe, Lab, Moment};

/// Collect start positions from an agent's games, for the `book` of an experiment
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("moment"))]
#[command(after_help = "Examples:
  lab book --agent expectimax --positions 1000 --out any.txt
  lab book --agent expectimax --moves-before-loss 25 --positions 500 --out danger.txt
  lab book --agent expectimax:budget.depth=3 --tile-sum 8000 --positions 200 --out late.txt")]
pub(crate) struct Args {
    /// The agent that plays the games, as KIND[:path=value,...]
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// Each game gives its first position whose tiles add up to this or more
    #[arg(long, group = "moment", value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(BookRecipe::TILE_SUMS))]
    tile_sum: Option<u64>,
    /// Each game gives its position so many moves before the end, if the agent can still survive it
    #[arg(long, group = "moment", value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(BookRecipe::MOVES_BEFORE_LOSS))]
    moves_before_loss: Option<u64>,
    /// How many positions to collect. With no stage, any unforced move is as likely
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(BookRecipe::POSITIONS))]
    positions: u64,
    /// The file to write, with one position on each line
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    rules: RuleArgs,
    /// The seed of the games
    #[arg(long, value_name = "S", default_value_t = BookRecipe::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { agent, tile_sum, moves_before_loss, positions, out, rules, seed, machine } = args;
    let moment = tile_sum.map(Moment::TileSum).or(moves_before_loss.map(Moment::BeforeLoss));
    let moment = moment.unwrap_or(Moment::Any);
    let lab = machine.apply(lab);
    signals::end_soon(&lab.watch)?;
    lab.collect_book(&agent, rules.rules(), moment, positions, seed, &out)?;
    lab.watch.note(format!("Wrote {} to {}", human::counted(positions, "position"), out.display()));
    Ok(())
}
