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

/// One entry of a dict of options.
fn option<'py, T: FromPyObjectOwned<'py>>(how: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    how.get_item(name)?.extract().map_err(Into::into)
}

pub(crate) fn lab_of(host: &Host, kinds: Vec<Kind>) -> Lab {
    Lab::new(registry(kinds, &host.caller)).with_watch(host.watch.clone())
}

/// Returns the result folder.
#[pyfunction]
pub(crate) fn run(
    py: Python<'_>,
    source: Source,
    how: &Bound<'_, PyAny>,
    kinds: Vec<Kind>,
    listener: Py<PyAny>,
) -> PyResult<Option<PathBuf>> {
    let host = Host::new(Some(listener));
    let lab = lab_of(&host, kinds).with_threads(option::<Option<usize>>(how, "threads")?);
    let mut options = RunOptions::default();
    (options.out, options.only) = (option(how, "out")?, option(how, "only")?);
    (options.fresh, options.vouch) = (option(how, "fresh")?, option(how, "vouch")?);
    let results = host.serve(py, || lab.run(&lab.plan(&source.config()?)?, &options))?;
    Ok(results.folder().map(Into::into))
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
    #[new]
    fn new(paths: Vec<PathBuf>, how: &Bound<'_, PyAny>, listener: Py<PyAny>) -> PyResult<Self> {
        let (host, mut options) = (Host::new(Some(listener)), CompareOptions::default());
        (options.baseline, options.by) = (option(how, "baseline")?, option(how, "by")?);
        (options.pool, options.columns) = (option(how, "pool")?, option(how, "columns")?);
        (options.vouch, options.dropped) = (option(how, "vouch")?, option(how, "dropped")?);
        let lab = lab_of(&host, Vec::new());
        Ok(Self { results: host.serve(how.py(), || lab.compare(&paths, &options))?, host })
    }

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

    /// For each of those games in turn, its agent's name in `games.csv`.
    fn recorded_names(&self) -> Vec<&str> {
        (0..).map_while(|place| self.results.recorded_names(place)).flatten().collect()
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
