//! `lab play`: the game, for a person or for an agent to be watched.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::base::error::Result;
use crate::cli::arguments::{ADVISOR, RuleArgs};
use crate::cli::console::{note, print_line};
use crate::cli::signals;
use crate::cli::viewer::{self, Mode, plain};
use crate::library::{Lab, Timeline};

/// Play with w/a/s/d or the arrows, or watch an agent
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  lab play
  lab play --agent mcts:budget.time=1ms --seed 7
  lab play --board '1024 512 . ./256 128 . ./. . . ./. . . 2' --hint expectimax
  printf 'w\na\ns\n' | lab play --seed 1")]
pub(crate) struct Args {
    /// The agent to watch, as KIND[:path=value,...]. It gives the hints too
    #[arg(long, value_name = "SPEC", verbatim_doc_comment)]
    agent: Option<String>,
    /// The agent that gives hints, and plays when you press space
    #[arg(long, value_name = "SPEC", default_value = ADVISOR, conflicts_with = "agent")]
    hint: String,
    /// The spawns are those of game 0 of an experiment with this seed [default: from the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start from this board, with a score of 0
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let seed = args.seed.unwrap_or_else(seed_from_clock);
    let board = args.board.as_deref().map(|text| args.rules.board(text)).transpose()?;
    let mut timeline = Timeline::new(args.rules.game(board, seed));
    signals::cancel(&lab.watch)?;
    let lab = lab.lending_threads();
    let mut advisor =
        lab.advisor(args.agent.as_ref().unwrap_or(&args.hint), args.rules.rules())?.seeded(seed);
    if args.seed.is_none() {
        note(format!("For these spawns again, add --seed {seed}"));
    }

    let mode = if args.agent.is_some() { Mode::Watch } else { Mode::Play };
    if viewer::is_interactive() {
        viewer::show(mode, &format!("seed {seed}"), &mut timeline, advisor)?;
        plain::print_position(timeline.game())?;
    } else if mode == Mode::Watch {
        plain::watch(&mut timeline, &mut advisor)?;
    } else {
        plain::play(&mut timeline, &mut advisor)?;
    }
    print_line(timeline.outcome())
}

/// Short enough to type again.
fn seed_from_clock() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.subsec_micros().into())
}
