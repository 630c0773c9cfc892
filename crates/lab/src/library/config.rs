//! An experiment before it is played.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::Rules;
use search::Registry;

use super::lab::Lab;
use crate::base::error::Result;
use crate::experiment::config::{self, Overrides, Source};
use crate::experiment::runner::default_folder;
use crate::show::plots::FigureSpec;

/// An experiment's TOML, and changes to its values. [`Lab::plan`] checks it.
#[derive(Clone)]
pub struct Config {
    pub(super) source: Source,
    pub(crate) overrides: Overrides,
    /// How a command line names it.
    pub(super) argument: String,
}

impl Config {
    /// A name from `lab list` or a file, found as `lab run` finds it.
    pub fn named(name_or_file: &str) -> Result<Self> {
        Ok(Self::new(Source::find(name_or_file)?, name_or_file))
    }

    /// The config in a file. Paths in it are relative to that file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Source::read(path.as_ref())?, &path.as_ref().to_string_lossy()))
    }

    /// A config with this name and text. Paths in it are relative to the current folder.
    pub fn from_toml(name: &str, text: &str) -> Self {
        Self::new(Source::from_text(name, text), name)
    }

    /// Has a mistake named by its key instead of its line, for a text that no person wrote.
    #[must_use]
    pub fn by_keys(mut self) -> Self {
        self.source.is_generated = true;
        self
    }

    /// Replaces a value, as `--set PATH=VALUE` does. The value is TOML in which text needs no quotes.
    #[must_use]
    pub fn set(mut self, path: &str, value: impl std::fmt::Display) -> Self {
        self.overrides.settings.push(format!("{path}={value}"));
        self
    }

    /// Each named experiment, with its group and its description.
    pub(crate) fn listed() -> Vec<(String, Result<[String; 2]>)> {
        let describe = |name: &str| Source::find(name)?.listing();
        Source::names().into_iter().map(|name| (name.clone(), describe(&name))).collect()
    }

    fn new(source: Source, argument: &str) -> Self {
        Self { source, overrides: Overrides::default(), argument: argument.to_owned() }
    }
}

/// An experiment that is known to be playable, with its sweeps expanded.
#[derive(Clone)]
pub struct Plan {
    pub(super) checked: config::Plan,
    pub(super) registry: Arc<Registry>,
    /// The arguments that give a shell command the same experiment.
    pub(crate) arguments: String,
}

impl Lab {
    /// Checks every value of a config, and expands its sweeps. Nothing is trained or played.
    pub fn plan(&self, config: &Config) -> Result<Plan> {
        let Config { source, overrides, argument } = config;
        let checked = config::Plan::new(source.clone(), overrides, &self.registry)?;
        FigureSpec::of_plan(&checked)?;
        Ok(Plan { checked, registry: self.registry.clone(), arguments: overrides.quoted(argument) })
    }
}

impl Plan {
    pub(crate) fn name(&self) -> &str {
        &self.checked.source.name
    }

    /// Where its results go unless the user says otherwise.
    pub(crate) fn default_folder(&self) -> PathBuf {
        default_folder(&self.checked)
    }

    /// The name of each agent, with one for each variant of a sweep.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.checked.variants.iter().map(|variant| variant.name.as_str())
    }

    /// The rules of its games, or of the first ones if it sweeps them.
    pub fn rules(&self) -> Rules {
        self.checked.rules
    }

    /// The rules that one of its [agents](Plan::agents) plays under.
    pub fn rules_of(&self, agent: &str) -> Result<Rules> {
        Ok(self.checked.only(&[agent.to_owned()])?.parts()[0].rules)
    }
}
