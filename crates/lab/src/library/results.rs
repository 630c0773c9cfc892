//! Games that have been read and compared.

use std::path::{Path, PathBuf};

use super::Config;
use crate::analysis::Options;
use crate::analysis::comparison::{Comparison, Summary};
use crate::base::error::{Error, Result};
use crate::base::metric::Metric;
use crate::base::watch::Watch;
use crate::experiment::folder::{export_moves, layout};
use crate::show::derived_files::place;
use crate::show::plots::{self, FigureSpec, ImageFormat};
use crate::show::tables::{self, Format};

/// The agents of one or more result folders or CSV files, each tested against a baseline.
pub struct Results {
    comparison: Comparison,
    watch: Watch,
}

/// One agent's main figures. [`Results::render`] gives all of them as CSV or JSON.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSummary {
    /// The name of the agent, or of the variant of a sweep.
    pub name: String,
    /// How many games it played.
    pub games: u64,
    /// Its mean of the comparison's [metric](Results::metric).
    pub mean: f64,
    /// The 95% interval of that mean. One game gives none.
    pub interval: Option<(f64, f64)>,
    /// `better`, `worse` or `not established`, against the baseline, which has none itself.
    pub verdict: Option<&'static str>,
}

impl Results {
    pub(super) fn new(comparison: Comparison, watch: &Watch) -> Self {
        Self { comparison, watch: watch.clone() }
    }

    pub(super) fn read(
        paths: &[impl AsRef<Path>],
        options: &Options,
        watch: &Watch,
    ) -> Result<Self> {
        if paths.is_empty() {
            return Err(Error::input("name at least one result folder or CSV file"));
        }
        Ok(Self::new(Comparison::read(paths, options, watch)?, watch))
    }

    /// The result folder, if the games come from exactly one.
    pub fn folder(&self) -> Option<&Path> {
        self.comparison.only_folder()
    }

    /// What the agents are tested on: `success` or `regret` if all have it, or else `score`.
    pub fn metric(&self) -> &'static str {
        self.comparison.metric.name()
    }

    /// Every agent, in the order of the inputs.
    pub fn agents(&self) -> Vec<AgentSummary> {
        let summarise = |agent| AgentSummary::new(agent, self.comparison.metric);
        self.comparison.agents.iter().map(summarise).collect()
    }

    /// The games of the agent at this place in [`Results::agents`], as they were understood: each
    /// column of numbers under its name in `games.csv`, with NaN for an empty cell.
    pub fn columns(&self, agent: usize) -> Option<Vec<(&'static str, Vec<f64>)>> {
        self.comparison.agents.get(agent).map(|summary| summary.rows.numbers())
    }

    /// Sentences on who leads, and on which differences are established.
    pub fn findings(&self) -> Vec<String> {
        self.comparison.findings()
    }

    /// Sentences on the limits of the data.
    pub fn notes(&self) -> &[String] {
        &self.comparison.notes
    }

    /// The comparison, as `lab compare --format` prints it.
    pub fn render(&self, format: Format) -> String {
        tables::render(&self.comparison, format)
    }

    /// One table, as `lab compare --table NAME --columns …` prints it. With no `columns` it has its
    /// usual ones.
    pub fn table(&self, name: &str, columns: &[String], format: Format) -> Result<String> {
        tables::render_one(&self.comparison, format, Some(name), columns)
    }

    /// Writes the standard plots, a single run's own figures and `report.html` into `folder`, as
    /// `lab plot --out` does, and returns the files. With no `formats`, plots are SVG and PNG, and
    /// figures PDF as well.
    pub fn plot(&self, folder: impl AsRef<Path>, formats: &[ImageFormat]) -> Result<Vec<PathBuf>> {
        self.plot_and_report(folder.as_ref(), folder.as_ref(), formats)
    }

    /// Like [`Results::plot`], but laid out as a result folder is, with the plots in `plots/`.
    pub fn plot_within(
        &self,
        folder: impl AsRef<Path>,
        formats: &[ImageFormat],
    ) -> Result<Vec<PathBuf>> {
        self.plot_and_report(&folder.as_ref().join(layout::PLOTS_FOLDER), folder.as_ref(), formats)
    }

    /// Like [`Results::plot`], but draws only the `[figures]` tables of a config, which needs no agents.
    pub fn plot_figures(
        &self,
        config: &Config,
        folder: impl AsRef<Path>,
        formats: &[ImageFormat],
    ) -> Result<Vec<PathBuf>> {
        let specs = FigureSpec::read_all(config.source.figures_with(&config.overrides)?.as_ref())?;
        if specs.is_empty() {
            return Err(Error::input("the config has no figures").at(&config.source.name));
        }
        let figures = specs.iter().map(|spec| plots::custom(&self.comparison, spec));
        let figures = figures.collect::<Result<Vec<_>>>()?;
        place(Some(&self.comparison), &figures, folder.as_ref(), None, formats, &self.watch)
    }

    /// Writes every move as a row of CSV, as `lab export` does, and returns how many there were.
    pub fn export(&self, file: impl AsRef<Path>) -> Result<u64> {
        let lacking = || Error::input("moves can be exported only from a single result folder");
        export_moves(self.folder().ok_or_else(lacking)?, file.as_ref(), &self.watch)
    }

    fn plot_and_report(
        &self,
        plots_folder: &Path,
        folder: &Path,
        formats: &[ImageFormat],
    ) -> Result<Vec<PathBuf>> {
        let figures = plots::usual(&self.comparison, &self.watch);
        place(Some(&self.comparison), &figures, plots_folder, Some(folder), formats, &self.watch)
    }
}

impl AgentSummary {
    fn new(agent: &Summary, metric: Metric) -> Self {
        Self {
            name: agent.name().to_owned(),
            games: agent.games(),
            mean: agent.mean(metric).value,
            interval: agent.interval(metric),
            verdict: agent.contrast.map(|contrast| contrast.verdict.name()),
        }
    }
}
