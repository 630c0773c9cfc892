//! `lab replay`: a recorded game, move for move.

use std::path::PathBuf;

use engine::Move;
use search::{Decision, Estimate};
use serde_json::{Value as Json, json};

use crate::base::error::{Error, Result};
use crate::base::text::{escape, human};
use crate::cli::arguments::{ADVISOR, TreeArgs};
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::cli::viewer::{self, Mode, plain};
use crate::library::{Assessment, Lab, Replay, Timeline};

/// Step through a recorded game, and see why each move was played
#[derive(clap::Args)]
#[command(
    mut_arg("tree", |tree| tree.requires("at").help(
        "Search again, and write the tree that chose the move at --at to an .html, .json, .dot or .svg file"
    )),
    after_help = "Examples:
  lab replay results/quickstart --agent greedy --game 0
  lab replay results/quickstart --agent greedy --game 0 --at -10 --ask expectimax --json
  lab replay results/mine --agent uct --game 3 --at -10 --tree why.svg"
)]
pub(crate) struct Args {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Whose game, by its name in games.csv
    #[arg(long, value_name = "A")]
    agent: String,
    /// The game's number, from 0
    #[arg(long, value_name = "N")]
    game: u64,
    /// Open at the position after this many moves, or print only that one; -10 is ten before the end
    #[arg(long, value_name = "MOVES", allow_negative_numbers = true)]
    at: Option<isize>,
    /// The agent to ask what it would do: one of the run's by name, or KIND[:path=value,...]
    #[arg(long, value_name = "NAME|SPEC", verbatim_doc_comment)]
    ask: Option<String>,
    /// Seeds the agent that is asked, afresh for each position
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tree: TreeArgs,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let mut replay = Replay::open(&lab, &args.folder, &args.agent, args.game)?;
    let last = replay.timeline.move_count();
    let at = args.at.map(|at| place(at, last)).transpose()?;
    let tree_file = args.tree.file(&[])?;
    replay.timeline.go_to(at.unwrap_or(0));

    signals::cancel(&lab.watch)?;
    let advisor = |name: &str| replay.advisor(name).map(|advisor| advisor.seeded(args.seed));
    if viewer::is_interactive() && !args.json && tree_file.is_none() {
        let usual = || Ok(lab.advisor(ADVISOR, replay.timeline.game().rules())?.seeded(args.seed));
        let advisor = args.ask.as_deref().map_or_else(usual, advisor)?;
        let title = format!("{}, game {}", escape::terminal(&args.agent), args.game);
        return viewer::show(Mode::Replay, &title, &mut replay.timeline, advisor);
    }
    let mut asked = args.ask.as_deref().map(advisor).transpose()?;
    if let Some(file) = tree_file {
        file.write(&replay.tree(args.tree.nodes())?, &lab.watch)?;
    }
    for place in at.map_or(0..=last, |at| at..=at) {
        replay.timeline.go_to(place);
        let assess = |advisor| Assessment::ask(replay.timeline.game(), Some(advisor));
        let show = if args.json { print_json } else { print_text };
        show(&replay.timeline, asked.as_mut().map(assess).transpose()?)?;
        lab.watch.check()?;
    }
    Ok(())
}

/// The number of moves before the position that `--at` names.
fn place(at: isize, last: usize) -> Result<usize> {
    match usize::try_from(at) {
        Ok(place) if place <= last => Ok(place),
        Ok(_) => Err(Error::input(format!("--at {at} is past the game's last move, {last}"))),
        Err(_) => last.checked_add_signed(at).ok_or_else(|| {
            let moves = human::counted(last as u64, "move");
            Error::input(format!("--at {at} is before the start of a game of {moves}"))
        }),
    }
}

fn print_json(timeline: &Timeline, asked: Option<Assessment>) -> Result<()> {
    let next = timeline.next_move();
    let mut line = json!({
        "board": timeline.game().true_board().to_string(),
        "move": next.map(|(direction, _)| direction.name()),
        "reward": next.map_or(0, |(_, reward)| reward),
    });
    if let Some(decision) = timeline.decision() {
        line["values"] = by_move(decision, |estimate| estimate.value.into());
        line["visits"] = by_move(decision, |estimate| estimate.visits.into());
        if let Some(policy) = decision.policy {
            line["policy"] = Move::ALL.into_iter().map(Move::name).zip(policy).collect();
        }
    }
    if let Some(asked) = asked {
        line["asked"] = asked.json();
    }
    print_line(line)
}

fn by_move(decision: Decision, part: impl Fn(Estimate) -> Json) -> Json {
    let estimates = Move::ALL.into_iter().zip(decision.estimates);
    estimates
        .filter_map(|(direction, estimate)| Some((direction.name(), part(estimate?))))
        .collect()
}

fn print_text(timeline: &Timeline, asked: Option<Assessment>) -> Result<()> {
    plain::print_position(timeline.game())?;
    let Some((direction, reward)) = timeline.next_move() else {
        return print_line(timeline.outcome());
    };
    if let Some(decision) = timeline.decision() {
        let recorded = Assessment::of(timeline.game(), Some(decision));
        print_line(format!("As recorded:\n{}\n", recorded.rows()))?;
    }
    if let Some(asked) = asked {
        print_line(format!("When asked:\n{}", asked.table()))?;
    }
    print_line(format!("Played {direction}, +{reward}\n"))
}
