//! What the results show: each agent's figures, its difference from a baseline, and the findings.
//!
//! This is data and plain sentences. Tables, plots and reports only lay it out.

mod caveats;
mod contrast;
mod findings;
mod matched;
mod summary;
#[cfg(test)]
mod tests;
mod units;

use std::path::Path;

pub(crate) use contrast::{Contrast, Verdict};
pub(crate) use matched::Matched;
pub(crate) use summary::Summary;
pub(crate) use units::Unit;

use super::reading::{Agent, Games, Input, Measure, Reference, Results};
use super::{Options, did_you_mean};
use crate::base::error::{Error, Result};
use crate::base::metric::Metric;
use crate::base::text::escape;
use crate::base::watch::Watch;

pub(crate) struct Comparison {
    pub(crate) inputs: Vec<Input>,
    /// At least one, in the order of the inputs.
    pub(crate) agents: Vec<Summary>,
    /// What the agents are ranked and tested on.
    pub(crate) metric: Metric,
    /// The tests at equal values of the parameter of `by`, or else of a budget that tables share.
    pub(crate) matched: Option<Matched>,
    pub(crate) references: Vec<Reference>,
    /// Sentences on the limits of the data. They hold users' text, unescaped.
    pub(crate) notes: Vec<String>,
    /// Those that it was read with.
    pub(crate) options: Options,
    baseline: usize,
}

impl Comparison {
    /// Reads and compares the agents in `paths`, and warns of files that seem to have been altered.
    pub(crate) fn read(
        paths: &[impl AsRef<Path>],
        options: &Options,
        watch: &Watch,
    ) -> Result<Self> {
        let Results { inputs, mut agents, references, mut notes, warnings } =
            Results::read(paths, options)?;
        warnings.iter().for_each(|warning| watch.warn(warning));
        ignore_constant_columns(&mut agents);
        let all_have =
            |&metric: &Metric| agents.iter().all(|(_, games)| games.has(units::measure(metric)));
        let metric = [Metric::Success, Metric::Regret].into_iter().find(all_have);
        let metric = metric.unwrap_or(Metric::Score);
        let summarise = |(agent, games)| Summary::new(agent, games);
        let mut agents = Vec::from_iter(agents.into_iter().filter_map(summarise));

        let by = options.by.as_deref().map(|by| by.strip_prefix("param.").unwrap_or(by));
        let baseline = baseline(&agents, options.baseline.as_deref(), by)?;
        let matched = match by {
            Some(param) => Some(Matched::new(&agents, metric, baseline, param)?),
            None => Matched::by_budget(&agents, metric, baseline),
        };
        let contrasts = match matched.as_ref().filter(|_| by.is_some()) {
            Some(matched) => matched.contrasts().collect(),
            None => Contrast::against(baseline, &agents, metric),
        };
        for (index, contrast) in contrasts {
            agents[index].contrast = Some(contrast);
        }
        notes.extend(matched.iter().filter(|_| by.is_some()).flat_map(|it| it.untested(&agents)));
        notes.extend(caveats::of(&agents, metric));
        let options = options.clone();
        Ok(Self { inputs, agents, metric, matched, references, notes, options, baseline })
    }

    /// The parameter at whose equal values the agents are tested, if the user chose one.
    pub(crate) fn by(&self) -> Option<&str> {
        self.matched
            .as_ref()
            .filter(|_| self.options.by.is_some())
            .map(|matched| matched.param.as_str())
    }

    /// The result folder, if that is the only input.
    pub(crate) fn only_folder(&self) -> Option<&Path> {
        self.inputs[0].folder.as_deref().filter(|_| self.inputs.len() == 1)
    }

    pub(crate) fn baseline(&self) -> &Summary {
        &self.agents[self.baseline]
    }

    /// Best first.
    pub(crate) fn ranked(&self, metric: Metric) -> Vec<&Summary> {
        let mut ranked: Vec<_> = self.agents.iter().collect();
        ranked.sort_by(|a, b| b.merit(metric).total_cmp(&a.merit(metric)));
        ranked
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.agents.iter().any(|each| each.agent.partial)
    }

    /// Every tile from the largest that all games reached to the largest that any did.
    pub(crate) fn tiles(&self) -> Vec<u64> {
        let tiles = || self.agents.iter().flat_map(|agent| agent.rows.values(Measure::MaxTile));
        let exponents = || tiles().map(|tile| (tile as u64).ilog2());
        let range = exponents().min().zip(exponents().max());
        range.into_iter().flat_map(|(low, high)| low..=high).map(|power| 1 << power).collect()
    }
}

/// Another program's column of one of these names may mean anything. Where it never varies, it
/// could only hide what the scores show.
fn ignore_constant_columns(agents: &mut [(Agent, Games)]) {
    if agents.iter().any(|(agent, _)| agent.conditions.is_some() || agent.kind.is_some()) {
        return;
    }
    for measure in [Measure::Success, Measure::Start] {
        let values = || agents.iter().flat_map(|(_, games)| games.values(measure));
        if values().zip(values().skip(1)).all(|(one, next)| one == next) {
            agents.iter_mut().for_each(|(_, games)| games.clear(measure));
        }
    }
}

/// The position of the agent that is `named`, or that a run stopped against, or else of the first.
/// With `by`, a table's name stands for its first variant.
fn baseline(agents: &[Summary], named: Option<&str>, by: Option<&str>) -> Result<usize> {
    let find = |is: &dyn Fn(&Agent) -> bool| agents.iter().position(|each| is(&each.agent));
    let Some(name) = named else {
        let is_fit = |agent: &Agent| by.is_none_or(|param| agent.param(param).is_some());
        let is_that_of_stop = |agent: &Agent| {
            let stop = agent.stop.as_ref().filter(|_| agent.origin.input == 0);
            is_fit(agent) && stop.is_some_and(|stop| stop.baseline == agent.origin.name)
        };
        return Ok(find(&is_that_of_stop).or_else(|| find(&is_fit)).unwrap_or(0));
    };
    let of_table = || find(&|agent| by.is_some() && agent.table == name);
    find(&|agent| agent.name == name).or_else(of_table).ok_or_else(|| {
        let tables = agents.iter().filter(|_| by.is_some()).map(|each| each.agent.table.as_str());
        Error::input(format!("--baseline: no agent is named {}", escape::quoted(name)))
            .with_help(did_you_mean(name, agents.iter().map(Summary::name).chain(tables)))
    })
}
