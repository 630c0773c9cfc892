//! `lab plot`: plots and a report from result files.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::compare::ReadingArgs;
use crate::analysis::comparison::Comparison;
use crate::analysis::reading::LearningCurve;
use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::cli::console::{self, print_line};
use crate::experiment::config::Source;
use crate::experiment::folder::layout;
use crate::show::derived_files::place;
use crate::show::plots::{self, FigureSpec, ImageFormat};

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
    #[arg(long, value_delimiter = ',', value_parser = image_formats())]
    format: Vec<ImageFormat>,
    /// Draw the [figures] tables of this TOML file, in place of the standard plots and the report
    #[arg(long, value_name = "FILE")]
    figures: Option<String>,
    /// Draw only these plots, and no report. The start of a name, such as `sweep`, stands for all
    /// that share it
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    only: Vec<String>,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let watch = console::watch();
    let specs = args.figures.as_deref().map(read_specs).transpose()?;
    let (mut curves, mut games) = (Vec::new(), Vec::new());
    for path in &args.paths {
        if LearningCurve::is_at(path)? { &mut curves } else { &mut games }.push(path.as_path());
    }
    if let (Some(curve), Some(_)) = (curves.first(), &specs) {
        let problem = "--figures draws games, and this is a learning curve";
        return Err(Error::input(problem).at(curve.display()));
    }
    let compare = || Comparison::read(&games, &args.reading.options(), &watch);
    let comparison = (!games.is_empty()).then(compare).transpose()?;
    let mut figures = Vec::new();
    if let Some(comparison) = &comparison {
        console::remark_all(&comparison.notes);
        figures = match &specs {
            Some(specs) => {
                let wanted = specs.iter().filter(|spec| is_wanted(&args.only, &spec.name));
                check_only(&args.only, specs.iter().map(|spec| spec.name.as_str()))?;
                wanted.map(|spec| plots::custom(comparison, spec)).collect::<Result<_>>()?
            }
            None => plots::usual(comparison, &watch),
        };
    }
    if !curves.is_empty() {
        figures.push(plots::learning_curve(
            &LearningCurve::read_all(&curves)?,
            args.reading.options().pool,
        )?);
    }
    check_only(&args.only, figures.iter().map(|figure| figure.name.as_str()))?;
    figures.retain(|figure| is_wanted(&args.only, &figure.name));

    let folder = args.out.as_deref().unwrap_or_else(|| default_folder(&args.paths));
    let plots_folder = args.out.clone().unwrap_or_else(|| folder.join(layout::PLOTS_FOLDER));
    let report_folder = Some(folder).filter(|_| args.only.is_empty() && specs.is_none());
    let files =
        place(comparison.as_ref(), &figures, &plots_folder, report_folder, &args.format, &watch)?;
    files.iter().try_for_each(|file| print_line(escape::terminal(&file.display().to_string())))
}

fn image_formats() -> impl TypedValueParser<Value = ImageFormat> {
    PossibleValuesParser::new(ImageFormat::ALL.map(ImageFormat::extension)).map(|name| {
        let named = ImageFormat::ALL.into_iter().find(|format| format.extension() == name);
        named.expect("clap lets only these names through")
    })
}

fn read_specs(file: &str) -> Result<Vec<FigureSpec>> {
    let specs = FigureSpec::read_all(Source::find(file)?.figures()?.as_ref())?;
    if specs.is_empty() {
        let help = "add a table such as [figures.budget], with x = \"simulations\"";
        return Err(Error::input("the file has no figures").at(file).with_help(help));
    }
    Ok(specs)
}

fn is_wanted(only: &[String], name: &str) -> bool {
    only.is_empty() || only.iter().any(|start| stands_for(start, name))
}

fn stands_for(start: &str, name: &str) -> bool {
    name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

fn check_only<'a>(only: &[String], names: impl Iterator<Item = &'a str>) -> Result<()> {
    let names = Vec::from_iter(names);
    let is_unknown = |start: &&String| !names.iter().any(|name| stands_for(start, name));
    let Some(start) = only.iter().find(is_unknown) else { return Ok(()) };
    let problem = format!("--only: these files give no plot named {}", escape::quoted(start));
    Err(Error::input(problem).with_help(format!("they give {}", names.join(", "))))
}

fn default_folder(paths: &[PathBuf]) -> &Path {
    let parent = match paths {
        [folder] if folder.is_dir() => Some(folder.as_path()),
        [file] => file.parent().filter(|_| file.is_file()),
        _ => None,
    };
    parent.unwrap_or(Path::new(""))
}
