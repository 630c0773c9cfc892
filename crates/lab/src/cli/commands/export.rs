//! `lab export`: every move of a run as CSV.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::text::human;
use crate::cli::signals;
use crate::library::Lab;

/// Write every move of a run as a row of CSV, with its values and visits where they were recorded
#[derive(clap::Args)]
#[command(after_help = "Example:
  lab export results/quickstart --out moves.csv")]
pub(crate) struct Args {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(crate) fn run(Args { folder, out }: Args, lab: Lab) -> Result<()> {
    signals::end_soon(&lab.watch)?;
    let moves = lab.export(&folder, &out)?;
    lab.watch.note(format!("Wrote {} to {}", human::counted(moves, "move"), out.display()));
    Ok(())
}
