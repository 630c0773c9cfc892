//! Games that have been read and compared.

use std::collections::HashMap;
use std::path::Path;

use super::lab::Lab;
use crate::analysis::Options;
use crate::analysis::comparison::{Comparison, Summary};
use crate::analysis::reading::Measure;
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::experiment::folder::{changed, export_moves};
use crate::show::tables::{self, Format};

/// The agents of one or more result folders or CSV files, each tested against a baseline.
///
/// It describes the games that it read, whatever is played into their folders later.
pub struct Results {
    pub(super) comparison: Comparison,
    pub(super) watch: Watch,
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

impl Lab {
    /// Reads one result folder or CSV file, and tests each agent against the first.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Results> {
        self.compare(&[path], &Options::default())
    }

    /// Reads result folders or CSV files, and compares their agents as `lab compare` does.
    pub fn compare(&self, paths: &[impl AsRef<Path>], options: &Options) -> Result<Results> {
        Ok(Results::new(Comparison::read(paths, options)?, &self.watch))
    }

    /// Writes every move that a folder holds as a row of CSV, and returns how many there were.
    pub(crate) fn export(&self, folder: &Path, file: &Path) -> Result<u64> {
        export_moves(folder, file, None, &self.watch)
    }
}

impl Results {
    pub(super) fn new(comparison: Comparison, watch: &Watch) -> Self {
        Self { comparison, watch: watch.clone() }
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
        let summarise = |agent: &Summary| AgentSummary {
            name: agent.name().to_owned(),
            games: agent.games(),
            mean: agent.mean(self.comparison.metric).value,
            interval: agent.interval(self.comparison.metric),
            verdict: agent.contrast.map(|contrast| contrast.verdict.name()),
        };
        self.comparison.agents.iter().map(summarise).collect()
    }

    /// The games of the agent at this place in [`Results::agents`], as they were understood: each
    /// column of numbers under its name in `games.csv`, with NaN for an empty cell.
    pub fn columns(&self, agent: usize) -> Option<Vec<(&'static str, Vec<f64>)>> {
        self.comparison.agents.get(agent).map(|summary| summary.rows.numbers())
    }

    /// The `agent` in `games.csv` of each of those games, as far as they come from one input. Each
    /// training of an agent has a name of its own there.
    pub fn recorded_names(&self, agent: usize) -> Option<Vec<&str>> {
        self.comparison.agents.get(agent).map(|summary| summary.agent.origin.names().collect())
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
    /// usual ones, and with no `name` it is the first. With neither, this gives every table.
    pub fn table<'a>(
        &self,
        name: impl Into<Option<&'a str>>,
        columns: &[String],
        format: Format,
    ) -> Result<String> {
        match name.into() {
            None if columns.is_empty() => Ok(self.render(format)),
            name => tables::render_one(&self.comparison, format, name, columns),
        }
    }

    /// Writes every move of these games as a row of CSV, as `lab export` does, and returns how many
    /// there were. The moves are read from the folder, so it is an error if those games are gone.
    pub fn export(&self, file: impl AsRef<Path>) -> Result<u64> {
        let lacking = || Error::input("moves can be exported only from a single result folder");
        let own = Some(scores(&self.comparison));
        export_moves(self.folder().ok_or_else(lacking)?, file.as_ref(), own, &self.watch)
    }

    /// An error unless the files still hold just these games. A partial run may have gone on.
    pub fn check_unchanged(&self) -> Result<()> {
        let Comparison { inputs, options, .. } = &self.comparison;
        let paths = Vec::from_iter(inputs.iter().map(|input| &input.path));
        let now = scores(&Comparison::read(&paths, options)?);
        let own = scores(&self.comparison);
        let has_grown = now.len() > own.len() && !self.comparison.is_partial();
        match has_grown || own.iter().any(|(game, score)| now.get(game) != Some(score)) {
            true if paths.len() == 1 => Err(changed(paths[0])),
            true => Err(changed("one of the inputs".as_ref())),
            false => Ok(()),
        }
    }
}

/// The score of each game: in a single folder by its name and number there, and otherwise by its
/// agent and its place.
fn scores(comparison: &Comparison) -> HashMap<(String, u64), f64> {
    let (mut scores, is_single) = (HashMap::new(), comparison.only_folder().is_some());
    for agent in &comparison.agents {
        let mut names = agent.agent.origin.names().filter(|_| is_single);
        for (place, score) in agent.rows.values(Measure::Score).enumerate() {
            let name = names.next().unwrap_or(agent.name());
            let number = agent.rows.get(place, Measure::Number).filter(|_| is_single);
            scores.insert((name.to_owned(), number.unwrap_or(place as f64) as u64), score);
        }
    }
    scores
}
