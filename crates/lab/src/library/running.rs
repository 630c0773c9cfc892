//! Playing games: whole runs, shards and their merge, and tunings.

use std::path::{Path, PathBuf};

use super::config::{Config, Plan};
use super::lab::Lab;
use super::results::Results;
use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::experiment::config;
use crate::experiment::folder::{Shard, Shards, names_in};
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
    /// Whether to delete the games of the agents in `only`, or else of all, and play them again.
    pub fresh: bool,
    /// The tables or variants whose games are kept, though their code has changed.
    pub vouch: Vec<String>,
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
    pub(crate) vouch: Vec<String>,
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
        vouch: &[String],
    ) -> Result<Results> {
        let watch = self.armed_watch()?;
        let folder =
            Shards::read(shards, allow_mixed_builds, vouch)?.copy_into(out, fresh, watch)?;
        let figures = FigureSpec::of_manifest(&folder.manifest)?;
        Ok(Results::new(derived_files::finish(folder, &figures, watch)?, watch))
    }

    /// Tunes each swept table in each game, and hands its best config to `report` at once.
    pub(crate) fn tune(
        &self,
        Config { source, overrides, .. }: &Config,
        TuneOptions { agent, objective, generations, fresh, vouch }: TuneOptions,
        mut report: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let (registry, machine, watch) = (&*self.registry, &self.machine, self.armed_watch()?);
        let plan = &config::Plan::for_tuning(source.clone(), overrides, registry)?;
        let usual = if plan.reference.is_some() { Metric::Regret } else { Metric::Score };
        let metric = objective.or(plan.goal.map(|_| Metric::Success)).unwrap_or(usual);
        let (table, vouch) = (agent.as_deref(), &split_names(&vouch, plan));
        plan.parts().iter().try_for_each(|plan| {
            let tuning =
                Tuning { plan, registry, machine, table, metric, generations, fresh, vouch, watch };
            tuning.run(|outcome| report(tuned_config(&outcome, &tuning)))
        })
    }

    fn with_experiment<T>(
        &self,
        plan: &Plan,
        RunOptions { out, only, fresh, vouch, shard }: &RunOptions,
        work: impl FnOnce(Experiment) -> Result<T>,
    ) -> Result<T> {
        let mut usual = plan.default_folder();
        usual.extend(shard.map(|shard| Shard::folder_name(shard.index)));
        work(Experiment {
            plan: &plan.checked,
            registry: &plan.registry,
            machine: &self.machine,
            shard: *shard,
            only: &split_names(only, &plan.checked),
            vouch: &split_names(vouch, &plan.checked),
            out: out.as_ref().unwrap_or(&usual),
            fresh: *fresh,
            watch: self.armed_watch()?,
        })
    }
}

fn split_names(lists: &[String], plan: &config::Plan) -> Vec<String> {
    let is_name = |text: &str| plan.variants.iter().any(|it| it.name == text || it.table == text);
    let names = |list| if is_name(list) { vec![list] } else { names_in(list) };
    lists.iter().map(String::as_str).flat_map(names).map(String::from).collect()
}
