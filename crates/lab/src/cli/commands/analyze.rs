//! `lab analyze`: each move's result on a board, with an agent's values and the exact ones.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use engine::Game;

use crate::base::error::{Error, Result};
use crate::cli::arguments::{ADVISOR, RuleArgs, TreeArgs};
use crate::cli::console::{note, print, print_line};
use crate::cli::signals;
use crate::library::{Assessment, Lab, Tree, read_boards};

/// Show what each move does on a board, and which one to play
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("input").required(true),
    mut_arg("tree", |tree| tree.requires("agent")),
    after_help = "Examples:
  lab analyze --board '2 2 . ./. . . ./. 4 . ./. . . 8'
  lab analyze --boards positions.txt --agent mcts:budget.simulations=1000 --json
  lab analyze --size 2x2 --board '2 2/. 4' --agent mcts --tree tree.svg"
)]
pub(crate) struct Args {
    /// Tile values with rows split by `/`, a grid or list as a program prints it, or 0x and 16 hex digits
    #[arg(long, group = "input", value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
    /// A file of boards, a CSV file with a `board` or `final_board` column, or `-` for standard input
    #[arg(long, group = "input", value_name = "FILE")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs,
    /// The agent to ask, as KIND[:path=value,...]. In a terminal, `best` is asked about --board
    #[arg(long, value_name = "SPEC", verbatim_doc_comment)]
    agent: Option<String>,
    /// Seeds the agent, afresh for each board
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print a line of JSON for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tree: TreeArgs,
    /// Leave out the exact values of a small board, so that it need not be solved for them
    #[arg(long)]
    no_exact: bool,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let rules = args.rules.rules();
    let boards = match (&args.boards, &args.board) {
        (Some(path), _) => read_boards(path, rules)?,
        (None, text) => vec![args.rules.board(text.as_deref().unwrap_or_default())?],
    };
    let positions = || boards.iter().map(|&board| args.rules.game(Some(board), args.seed));
    let tree_file = args.tree.file(&Vec::<&Path>::from_iter(args.boards.as_deref()))?;
    if tree_file.is_some() {
        check_has_tree(positions())?;
    }
    // Scripts get only what they ask for.
    let is_for_a_person = !args.json && io::stdout().is_terminal();
    let recommends = is_for_a_person && args.board.is_some() && args.agent.is_none();

    signals::cancel(&lab.watch)?;
    let spec = args.agent.as_deref().or(recommends.then_some(ADVISOR));
    let advisor =
        spec.map(|spec| lab.clone().lending_threads().advisor(spec, rules)).transpose()?;
    let mut advisor = advisor.map(|advisor| advisor.seeded(args.seed));
    let solution = if args.no_exact { None } else { lab.solution(rules, advisor.as_ref())? };

    for (index, position) in positions().enumerate() {
        lab.watch.check()?;
        let assessment = Assessment::ask(&position, advisor.as_mut())?;
        let assessment = assessment.with_solution(solution.as_deref());
        if let (Some(file), Some(advisor)) = (&tree_file, &advisor) {
            let mut tree = Tree::of(advisor, &position, args.tree.nodes()).ok_or_else(|| {
                Error::input(format!("the agent `{}` keeps no tree for this board", advisor.name))
                    .with_help("use --agent mcts, or leave out --tree")
            })?;
            tree.solution = solution.clone();
            file.write(&tree, &lab.watch)?;
        }
        let board = position.true_board();
        if args.json {
            assessment.cautions().for_each(|caution| note(format!("{board}: {caution}")));
            print_line(assessment.json())?;
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            let table = if recommends { assessment.advice() } else { assessment.table() };
            print(format!("{gap}{board}\n{}\n\n{table}", board.grid(rules.size)))?;
        }
    }
    Ok(())
}

fn check_has_tree(mut positions: impl ExactSizeIterator<Item = Game>) -> Result<()> {
    match positions.len() {
        1 if positions.any(|position| position.is_over()) => {
            Err(Error::input("the game is over on this board, so there is no tree to write"))
        }
        1 => Ok(()),
        count => Err(Error::input(format!("--tree takes one board, not {count}"))),
    }
}
