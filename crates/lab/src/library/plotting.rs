//! Which plots are drawn, and where they and the report go.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::config::Config;
use super::lab::Lab;
use super::results::Results;
use crate::analysis::Options;
use crate::analysis::comparison::Comparison;
use crate::analysis::reading::LearningCurve;
use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::base::watch::Watch;
use crate::experiment::folder::layout;
use crate::show::derived_files::place;
use crate::show::plots::{self, Figure, FigureSpec, ImageFormat};

/// What [`Results::draw`] draws, and where. The fields mean what the flags of `lab plot` do.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// The folder for all files. Without it they go to `plots/` and `report.html`, beside the games
    /// of a single input, or else in the current folder.
    pub out: Option<PathBuf>,
    /// With none, plots are SVG and PNG, and figures PDF as well.
    pub formats: Vec<ImageFormat>,
    /// Draws only the `[figures]` tables of this config, which needs no agents.
    pub figures: Option<Config>,
    /// Draws only the plots whose names begin so, or `all` of them, and no report.
    pub only: Vec<String>,
}

impl Lab {
    /// Draws the games and the learning curves in `paths`, and returns the files.
    pub(crate) fn plot(
        &self,
        paths: &[PathBuf],
        reading: &Options,
        options: &PlotOptions,
    ) -> Result<Vec<PathBuf>> {
        let (mut curves, mut games) = (Vec::new(), Vec::new());
        for path in paths {
            if LearningCurve::is_at(path)? { &mut curves } else { &mut games }.push(path.as_path());
        }
        if let (Some(curve), Some(_)) = (curves.first(), &options.figures) {
            let problem = "--figures draws games, and this is a learning curve";
            return Err(Error::input(problem).at(curve.display()));
        }
        let compare = || Comparison::read(&games, reading);
        let comparison = (!games.is_empty()).then(compare).transpose()?;
        let mut figures = Vec::new();
        if let Some(comparison) = &comparison {
            comparison.notes.iter().for_each(|note| self.watch.note(format!("note: {note}")));
            figures = options.figures_of(comparison, &self.watch)?;
        }
        if !curves.is_empty() {
            figures.push(plots::learning_curve(&LearningCurve::read_all(&curves)?, reading.pool)?);
        }
        options.save(figures, comparison.as_ref(), paths, &self.watch)
    }
}

impl Results {
    /// Writes the standard plots, a single run's own figures and `report.html` into `folder`, as
    /// `lab plot --out` does, and returns the files.
    pub fn plot(&self, folder: impl AsRef<Path>, formats: &[ImageFormat]) -> Result<Vec<PathBuf>> {
        let (out, formats) = (Some(folder.as_ref().into()), formats.into());
        self.draw(&PlotOptions { out, formats, ..PlotOptions::default() })
    }

    /// Like [`Results::plot`], with the other choices of `lab plot`.
    pub fn draw(&self, options: &PlotOptions) -> Result<Vec<PathBuf>> {
        let Self { comparison, watch } = self;
        let paths = Vec::from_iter(comparison.inputs.iter().map(|input| input.path.clone()));
        // The report shows what the folder holds, and the folder's own plots are of its new games.
        let is_unchanged = self.check_unchanged().is_ok();
        let figures = options.figures_of(comparison, watch)?;
        let files = options.save(figures, is_unchanged.then_some(comparison), &paths, watch)?;
        if !is_unchanged && options.figures.is_none() {
            watch.warn("there is no report, because the files no longer hold just these games");
        }
        Ok(files)
    }
}

impl PlotOptions {
    fn figures_of(&self, comparison: &Comparison, watch: &Watch) -> Result<Vec<Figure>> {
        let Some(config) = &self.figures else {
            let most = if self.only.is_empty() { plots::USUAL_COUNT } else { usize::MAX };
            return Ok(plots::of_comparison(comparison, most, watch));
        };
        let specs = FigureSpec::read_all(config.source.figures_with(&config.overrides)?.as_ref())?;
        if specs.is_empty() {
            let help = "add a table such as [figures.budget], with x = \"simulations\"";
            return Err(Error::input("the file has no figures")
                .at(&config.argument)
                .with_help(help));
        }
        select(&self.only, specs, |it| &it.name)?
            .iter()
            .map(|it| plots::draw(comparison, it))
            .collect()
    }

    /// Writes the figures that are wanted. If that is all the usual ones, it reports on `games` too.
    fn save(
        &self,
        figures: Vec<Figure>,
        games: Option<&Comparison>,
        inputs: &[PathBuf],
        watch: &Watch,
    ) -> Result<Vec<PathBuf>> {
        let figures = select(&self.only, figures, |figure| &figure.name)?;
        let folder = self.out.as_deref().unwrap_or_else(|| beside(inputs));
        let plots_folder = self.out.clone().unwrap_or_else(|| folder.join(layout::PLOTS_FOLDER));
        let report_folder = Some(folder).filter(|_| self.only.is_empty() && self.figures.is_none());
        place(games, &figures, &plots_folder, report_folder, &self.formats, watch)
    }
}

impl FromStr for ImageFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|format| format.extension() == text).ok_or_else(|| {
            Error::input(format!(
                "a plot's format is svg, png or pdf, not {}",
                escape::quoted(text)
            ))
        })
    }
}

/// Those of `all` that `only` stands for, each by its whole name or by its first words.
fn select<T>(only: &[String], mut all: Vec<T>, name: fn(&T) -> &str) -> Result<Vec<T>> {
    let stands_for = |start: &String, item: &T| {
        start == "all" || format!("{}-", name(item)).starts_with(&format!("{start}-"))
    };
    if let Some(start) = only.iter().find(|start| !all.iter().any(|it| stands_for(start, it))) {
        let problem = format!("--only: these files give no plot named {}", escape::quoted(start));
        let names = Vec::from_iter(all.iter().map(name)).join(", ");
        return Err(Error::input(problem).with_help(format!("they give {names}")));
    }
    all.retain(|item| only.is_empty() || only.iter().any(|start| stands_for(start, item)));
    Ok(all)
}

/// The folder of a single input, or else the current one.
fn beside(inputs: &[PathBuf]) -> &Path {
    let parent = match inputs {
        [folder] if folder.is_dir() => Some(folder.as_path()),
        [file] => file.parent().filter(|_| file.is_file()),
        _ => None,
    };
    parent.unwrap_or(Path::new(""))
}
