//! Running experiments, and reading their results.

use std::ffi::OsString;
use std::path::PathBuf;

use lab::{CompareOptions, Config, Lab, PlotOptions, RunOptions};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::arrays::Vector;
use crate::host::{Host, exception};
use crate::kinds::{Kind, registry};

type Columns<'py> = Vec<(&'static str, Vector<'py, f64>)>;

/// A config as `_config.py` describes it.
#[derive(FromPyObject)]
pub(crate) struct Source {
    name: PathBuf,
    is_file: bool,
    text: Option<String>,
    settings: Vec<(String, String)>,
}

impl Source {
    pub(crate) fn config(&self) -> lab::Result<Config> {
        let config = match &self.text {
            Some(text) => Config::from_toml(&self.name.to_string_lossy(), text).by_keys(),
            None if self.is_file => Config::from_file(&self.name)?,
            None => Config::named(&self.name.to_string_lossy())?,
        };
        Ok(self.settings.iter().fold(config, |config, (path, value)| config.set(path, value)))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Run {
    out: Option<PathBuf>,
    only: Vec<String>,
    fresh: bool,
    vouch: Vec<String>,
    threads: Option<usize>,
}

pub(crate) fn lab_of(host: &Host, kinds: Vec<Kind>) -> Lab {
    Lab::new(registry(kinds, &host.caller)).with_watch(host.watch.clone())
}

/// Returns the result folder.
#[pyfunction]
pub(crate) fn run(
    py: Python<'_>,
    source: Source,
    how: Run,
    kinds: Vec<Kind>,
    listener: Py<PyAny>,
) -> PyResult<Option<PathBuf>> {
    let host = Host::new(Some(listener));
    let lab = lab_of(&host, kinds).with_threads(how.threads);
    let mut options = RunOptions::default();
    (options.out, options.only, options.fresh) = (how.out, how.only, how.fresh);
    options.vouch = how.vouch;
    let results = host.serve(py, || lab.run(&lab.plan(&source.config()?)?, &options))?;
    Ok(results.folder().map(Into::into))
}

/// How to compare, as `Reading` in `results.py` says.
#[derive(FromPyObject)]
pub(crate) struct Choices {
    baseline: Option<String>,
    by: Option<String>,
    pool: bool,
    columns: Vec<(String, String)>,
    vouch: Vec<String>,
    dropped: bool,
}

#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    choices: Choices,
    listener: Py<PyAny>,
) -> PyResult<Results> {
    let (host, mut options) = (Host::new(Some(listener)), CompareOptions::default());
    let Choices { baseline, by, pool, columns, vouch, dropped } = choices;
    (options.baseline, options.by, options.columns) = (baseline, by, columns);
    (options.pool, options.vouch, options.dropped) = (pool, vouch, dropped);
    let lab = lab_of(&host, Vec::new());
    let results = host.serve(py, || lab.compare(&paths, &options))?;
    Ok(Results { results, host })
}

/// Runs a command line, and returns its exit status.
#[pyfunction]
pub(crate) fn command(py: Python<'_>, arguments: Vec<OsString>, kinds: Vec<Kind>) -> PyResult<u8> {
    let host = Host::new(None);
    let registry = registry(kinds, &host.caller);
    let status = host.serve(py, || Ok(lab::command(registry, arguments)))?;
    host.caller.faults().pop().filter(|_| status == 1).map_or(Ok(status), Err)
}

/// Games that have been read and compared.
#[pyclass(module = "lab2048._native")]
pub(crate) struct Results {
    results: lab::Results,
    host: Host,
}

#[pymethods]
impl Results {
    fn folder(&self) -> Option<PathBuf> {
        self.results.folder().map(Into::into)
    }

    /// Each agent's name, and the columns of numbers of its games.
    fn games<'py>(&self, py: Python<'py>) -> Vec<(String, Columns<'py>)> {
        let columns = |place| {
            let columns = self.results.columns(place).into_iter().flatten();
            columns.map(|(name, cells)| (name, cells.into_pyarray(py))).collect()
        };
        let agents = self.results.agents().into_iter().enumerate();
        agents.map(|(place, agent)| (agent.name, columns(place))).collect()
    }

    fn findings(&self) -> Vec<String> {
        self.results.findings()
    }

    fn notes(&self) -> Vec<String> {
        self.results.notes().to_vec()
    }

    fn render(&self, format: &str, table: Option<&str>, columns: Vec<String>) -> PyResult<String> {
        let rendered = format.parse().and_then(|it| self.results.table(table, &columns, it));
        rendered.map_err(exception)
    }

    /// Takes `self` mutably, since a host serves one piece of work at a time.
    fn plot(
        &mut self,
        py: Python<'_>,
        out: Option<PathBuf>,
        formats: Vec<String>,
        figures: Option<Source>,
        only: Vec<String>,
    ) -> PyResult<Vec<PathBuf>> {
        self.host.serve(py, || {
            let mut options = PlotOptions::default();
            (options.out, options.figures) = (out, figures.map(|it| it.config()).transpose()?);
            options.formats = formats.iter().map(|it| it.parse()).collect::<lab::Result<_>>()?;
            options.only = only;
            self.results.draw(&options)
        })
    }

    fn check_unchanged(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.results.check_unchanged()).map_err(exception)
    }

    fn export(&mut self, py: Python<'_>, file: PathBuf) -> PyResult<u64> {
        self.host.serve(py, || self.results.export(file))
    }
}
