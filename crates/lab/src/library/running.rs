//! Playing games: whole runs, shards and their merge, and tunings.

use std::path::{Path, PathBuf};

use super::config::{Config, Plan};
use super::lab::Lab;
use super::results::Results;
use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::experiment::config;
use crate::experiment::folder::{Shard, Shards};
use crate::experiment::runner::Experiment;
use crate::experiment::tuning::Tuning;
use crate::show::derived_files;
use crate::show::forecast::forecast;
use crate::show::plots::FigureSpec;
use crate::show::tuned::tuned_config;

/// How [`Lab::run`] treats its result folder. The fields mean what the flags of `lab run` do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The result folder, if it is not `results/NAME`.
    pub out: Option<PathBuf>,
    /// The tables or variants to play, if not all.
    pub only: Vec<String>,
    /// Whether to delete the results in the folder, and start again.
    pub fresh: bool,
    pub(crate) shard: Option<Shard>,
}

impl RunOptions {
    /// Plays into this folder.
    pub fn in_folder(out: impl Into<PathBuf>) -> Self {
        Self { out: Some(out.into()), ..Self::default() }
    }
}

/// The fields mean what the flags of `lab tune` do.
pub(crate) struct TuneOptions {
    pub(crate) agent: Option<String>,
    pub(crate) objective: Option<Metric>,
    pub(crate) generations: u64,
    pub(crate) fresh: bool,
}

impl Lab {
    /// Plays the games that the result folder lacks, and writes its tables, plots and report.
    ///
    /// # Errors
    /// If an agent fails, the watch is cancelled, or the folder holds another experiment. The games
    /// that had finished are saved, and the same call carries on after them.
    pub fn run(&self, plan: &Plan, options: &RunOptions) -> Result<Results> {
        let figures = FigureSpec::of_plan(&plan.checked)?;
        let folder = self.with_experiment(plan, options, |experiment| experiment.play())?;
        Ok(Results::new(derived_files::finish(folder, &figures, &self.watch)?, &self.watch))
    }

    /// Says what [`Lab::run`] would play, and how long that would take. It writes nothing.
    pub(crate) fn rehearse(&self, plan: &Plan, options: &RunOptions) -> Result<String> {
        let asked = self.with_experiment(plan, options, |experiment| experiment.rehearse())?;
        Ok(forecast(&asked, &self.machine, options.shard.unwrap_or(Shard::WHOLE)))
    }

    /// Joins shards into the results that one run would have given.
    pub(crate) fn merge(
        &self,
        shards: &[PathBuf],
        out: &Path,
        fresh: bool,
        allow_mixed_builds: bool,
    ) -> Result<Results> {
        let watch = self.armed_watch()?;
        let folder = Shards::read(shards, allow_mixed_builds)?.copy_into(out, fresh, watch)?;
        let figures = FigureSpec::of_manifest(folder.manifest())?;
        Ok(Results::new(derived_files::finish(folder, &figures, watch)?, watch))
    }

    /// Tunes each swept table, and hands its best config to `report` at once.
    pub(crate) fn tune(
        &self,
        Config { source, overrides, .. }: &Config,
        TuneOptions { agent, objective, generations, fresh }: TuneOptions,
        mut report: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let (registry, machine, watch) = (&*self.registry, &self.machine, self.armed_watch()?);
        let plan = &config::Plan::for_tuning(source.clone(), overrides, registry)?;
        let metric = objective.or(plan.goal.map(|_| Metric::Success)).unwrap_or(Metric::Score);
        let table = agent.as_deref();
        let tuning = Tuning { plan, registry, machine, table, metric, generations, fresh, watch };
        tuning.run(|outcome| report(tuned_config(&outcome, &tuning)))
    }

    fn with_experiment<T>(
        &self,
        plan: &Plan,
        RunOptions { out, only, fresh, shard }: &RunOptions,
        work: impl FnOnce(Experiment) -> Result<T>,
    ) -> Result<T> {
        let mut usual = plan.default_folder();
        usual.extend(shard.map(|shard| Shard::folder_name(shard.index)));
        work(Experiment {
            plan: &plan.checked,
            registry: &plan.registry,
            machine: &self.machine,
            shard: *shard,
            only: &Vec::from_iter(only.iter().flat_map(|list| split_names(list, &plan.checked))),
            out: out.as_ref().unwrap_or(&usual),
            fresh: *fresh,
            watch: self.armed_watch()?,
        })
    }
}

/// Splits a list at the commas that are not a part of a name, as in `uct[a=1,b=2],flat`.
fn split_names(list: &str, plan: &config::Plan) -> Vec<String> {
    if plan.variants.iter().any(|variant| variant.name == list || variant.table == list) {
        return vec![list.to_owned()];
    }
    let mut depth = 0;
    let separates = |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ',' && depth == 0
    };
    list.split(separates).map(|name| name.trim().to_owned()).collect()
}
