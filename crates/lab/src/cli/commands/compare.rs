//! `lab compare`: tables and tests from result files.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::cli::arguments::{ReadingArgs, choice};
use crate::cli::console::print;
use crate::library::{CompareOptions, Format, Lab};

/// Compare the agents in result folders or CSV files of games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab compare results/quickstart --baseline flat
  lab compare results/widening --by budget.simulations
  lab compare ppo/monitor.csv dqn/monitor.csv --column score=r
  lab compare results/quickstart --format latex --table score --columns mean,tiles.2048")]
pub(crate) struct Args {
    /// Result folders, or CSV files with a row for each game and a column of scores
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The agent that the others are tested against, or a table to meet at equal budgets [default: the first]
    #[arg(long, value_name = "AGENT")]
    baseline: Option<String>,
    /// Test each agent against the baseline table's variant with the same value of this parameter
    #[arg(long, value_name = "PARAM")]
    by: Option<String>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// How to print the comparison
    #[arg(long, default_value = "table", value_parser = choice(Format::ALL))]
    format: Format,
    /// Print only this table: results, score, regret, success, tiles, time, effort, tests, by or by-tests.
    /// A study has study, differences, by-agreement, by-bias, by-error and by-depth.
    /// In LaTeX it fits one column of a two-column page
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Print only these columns of that table, by their headings. TABLE.COLUMN takes one from
    /// another table
    #[arg(long, value_name = "HEADING", value_delimiter = ',')]
    columns: Vec<String>,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { paths, baseline, by, reading, format, table, columns } = args;
    let results = lab.compare(&paths, &CompareOptions { baseline, by, ..reading.options() })?;
    let text = results.table(table.as_deref(), &columns, format)?;
    if table.is_some() || !columns.is_empty() || format == Format::Csv {
        results.notes().iter().for_each(|note| lab.watch.note(format!("note: {note}")));
    }
    print(text)
}
