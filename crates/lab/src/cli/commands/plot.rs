//! `lab plot`: plots and a report from result files.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::text::escape;
use crate::cli::arguments::{ReadingArgs, choice};
use crate::cli::console::print_line;
use crate::library::{Config, ImageFormat, Lab, PlotOptions};

/// Draw plots and write report.html from result folders, games.csv files or learning curves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab plot results/quickstart
  lab plot results/a results/b --only score-vs-time,sweep --format svg --out figures
  lab plot results/mine --figures paper.toml --format pdf --out paper")]
pub(crate) struct Args {
    /// Result folders, CSV files of games, or learning curves
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for all files [default: plots/ and report.html beside a single input's games,
    /// or else in the current folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The kinds of file to write [default: svg and png, and also pdf for a [figures] table]
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = choice(ImageFormat::ALL.map(|it| (it, it.extension(), ""))))]
    format: Vec<ImageFormat>,
    /// Draw the [figures] tables of this TOML file, in place of the standard plots and the report
    #[arg(long, value_name = "FILE")]
    figures: Option<String>,
    /// Draw these plots in place of the eight most telling, and no report. The start of a name, such
    /// as `sweep`, stands for all that share it, and `all` for every plot
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    only: Vec<String>,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { paths, out, format: formats, figures, only, reading } = args;
    let figures = figures.as_deref().map(Config::named).transpose()?;
    let files =
        lab.plot(&paths, &reading.options(), &PlotOptions { out, formats, figures, only })?;
    files.iter().try_for_each(|file| print_line(escape::terminal(&file.display().to_string())))
}
