//! `lab solve`: perfect play on a small board, or tables for the endgames of the standard one.

use std::path::Path;

use engine::{FourChance, Rules, Size};
use search::endgame::TableSet;
use search::solver::Solution;
use serde_json::{Value as Json, json};

use crate::base::error::Result;
use crate::base::text::{escape, human};
use crate::cli::arguments::{table_set, thread_count};
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::library::Lab;

/// Solve a small board, or the likely part of the 4x4 endgames, or read that from the cache
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab solve --size 3x2 --four-chance 0.5
  lab solve --size 3x3 --threads 2 --json
  lab solve --endgame small")]
pub(crate) struct Args {
    /// The size of the board, with at most 9 cells
    #[arg(long, value_name = "WxH", required_unless_present = "endgame")]
    size: Option<Size>,
    /// The chance that a spawn is a 4, from 0 to 1
    #[arg(
        long,
        value_name = "P",
        default_value_t,
        allow_negative_numbers = true,
        conflicts_with = "endgame"
    )]
    four_chance: FourChance,
    /// Build this set of endgame tables instead, ahead of the agents that play from it
    #[arg(long, value_name = "SET", value_parser = table_set(), conflicts_with = "size")]
    endgame: Option<TableSet>,
    /// The number of threads, which does not change the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    signals::cancel(&lab.watch)?;
    let lab = lab.with_threads(args.threads);
    if let Some(set) = args.endgame {
        let (tables, file) = lab.solve(set)?;
        return print_line(describe_tables(set, tables.positions(), &file, args.json));
    }
    let rules = Rules::from(args.size.unwrap_or_default()).with_four_chance(args.four_chance);
    let (solution, file) = lab.solve(rules)?;
    print_line(if args.json { as_json(&solution, &file).to_string() } else { as_table(&solution) })
}

fn describe_tables(set: TableSet, positions: u64, file: &Path, is_json: bool) -> String {
    let (name, file) = (set.name(), file.to_string_lossy());
    if is_json {
        return json!({ "endgame": name, "positions": positions, "file": file }).to_string();
    }
    let (positions, file) = (human::count(positions), escape::terminal(&file));
    format!("Endgames   {name}\nPositions  {positions}\nFile       {file}")
}

fn as_json(solution: &Solution, file: &Path) -> Json {
    let rates = solution.tile_rates().into_iter().map(|(tile, rate)| (tile.to_string(), rate));
    json!({
        "size": solution.rules().size.to_string(),
        "four_chance": solution.rules().four_chance.get(),
        "states": solution.states(),
        "optimal_score": solution.optimal_score(),
        "tile_rates": rates.collect::<Json>(),
        "file": file.to_string_lossy(),
    })
}

fn as_table(solution: &Solution) -> String {
    let mut lines = vec![
        format!("Board          {}", solution.rules()),
        format!("States         {}, up to symmetry", human::count(solution.states())),
        format!("Optimal score  {}, exact", human::fixed(solution.optimal_score(), 6)),
        "\ntile  reached by perfect play".to_owned(),
    ];
    let row = |(tile, rate): (u32, f64)| format!("{tile:>4}  {:>9.4}%", 100.0 * rate);
    lines.extend(solution.tile_rates().into_iter().map(row));
    lines.join("\n")
}
