//! What the results show: each agent's figures, its difference from a baseline, and the findings.
//!
//! This is data and plain sentences. Tables, plots and reports only lay it out.

mod caveats;
mod contest;
mod contrast;
mod findings;
mod study;
mod summary;
mod testing;
#[cfg(test)]
mod tests;
mod units;

use std::path::Path;

pub(crate) use contest::Contest;
pub(crate) use contrast::Verdict;
pub(crate) use study::Judged;
pub(crate) use summary::Summary;
pub(crate) use units::Unit;

use super::Options;
use super::reading::{Agent, Games, Gathered, Input, Labels, Measure, Reference, games_played};
use crate::base::error::{Error, Result};
use crate::base::grouping::grouped;
use crate::base::metric::Metric;
use crate::base::text::{escape, human};

pub(crate) struct Comparison {
    pub(crate) inputs: Vec<Input>,
    /// At least one, in the order of the inputs.
    pub(crate) agents: Vec<Summary>,
    /// What the agents are ranked and tested on.
    pub(crate) metric: Metric,
    /// One for each game that was played. Each agent is in one of them.
    pub(crate) contests: Vec<Contest>,
    pub(crate) references: Vec<Reference>,
    /// What tables call the agents.
    pub(crate) labels: Labels,
    /// Sentences on the limits of the data. They hold users' text, unescaped.
    pub(crate) notes: Vec<String>,
    /// Those that it was read with.
    pub(crate) options: Options,
}

impl Comparison {
    /// Reads and compares the agents in `paths`.
    pub(crate) fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self> {
        let Gathered { inputs, mut agents, references, mut notes } =
            Gathered::read(paths, options)?;
        ignore_constant_columns(&mut agents);
        let games = games_played(&agents);
        let summarise = |(agent, games)| Summary::new(agent, games);
        let mut agents = Vec::from_iter(agents.into_iter().filter_map(summarise));
        let all_have = |&metric: &Metric| agents.iter().all(|agent| agent.has(metric));
        let metric = Metric::ALL.into_iter().rfind(all_have).unwrap_or(Metric::Score);

        let by_game = grouped(0..agents.len(), |&index| &games[index]).into_iter();
        let contest = |(game, members): (&String, _)| Contest::new(game, members, &agents, options);
        let contests = Vec::from_iter(by_game.map(contest));
        check(options, &agents, &contests)?;
        let pairs = Vec::from_iter(contests.iter().flat_map(|contest| contest.pairs.clone()));
        for (index, contrast) in testing::family(&pairs, &agents, metric) {
            agents[index].contrast = Some(contrast);
        }
        notes.extend(caveats::of(&agents, &contests, metric));
        let labels = Labels::read(&inputs, agents.iter().map(|each| &each.agent));
        Ok(Self {
            inputs,
            agents,
            metric,
            contests,
            references,
            labels,
            notes,
            options: options.clone(),
        })
    }

    /// The parameter at whose equal values agents are tested.
    pub(crate) fn param(&self) -> Option<&str> {
        self.contests.iter().find_map(Contest::param)
    }

    /// The result folder, if that is the only input.
    pub(crate) fn only_folder(&self) -> Option<&Path> {
        self.inputs[0].folder.as_deref().filter(|_| self.inputs.len() == 1)
    }

    /// That of the first contest, unless the user named another's.
    pub(crate) fn baseline(&self) -> &Summary {
        let mut baselines = self.contests.iter().map(|contest| &self.agents[contest.baseline]);
        let named = baselines.find(|it| Some(it.name()) == self.options.baseline.as_deref());
        named.unwrap_or(&self.agents[self.contests[0].baseline])
    }

    /// Best first.
    pub(crate) fn ranked(&self, metric: Metric) -> Vec<&Summary> {
        let mut ranked: Vec<_> = self.agents.iter().collect();
        ranked.sort_by(|a, b| b.merit(metric).total_cmp(&a.merit(metric)));
        ranked
    }

    /// Whether each game is a single decision, whose score and tiles say nothing.
    pub(crate) fn is_study(&self) -> bool {
        self.metric == Metric::Regret && self.agents.iter().all(Summary::is_study)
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

/// Refuses a baseline or a parameter that the agents do not have.
fn check(options: &Options, agents: &[Summary], contests: &[Contest]) -> Result<()> {
    let agents = || agents.iter().map(|each| &each.agent);
    let names =
        || agents().flat_map(|agent| [agent.name.as_str(), &agent.table, &agent.origin.name]);
    if let Some(name) = options.baseline.as_deref().filter(|&name| names().all(|it| it != name)) {
        let problem = format!("--baseline: no agent is named {}", escape::quoted(name));
        return Err(Error::input(problem).with_help(human::suggestion(name, names())));
    }
    let is_matched = contests.iter().any(|contest| contest.matching.is_some());
    let Some(param) = options.swept().filter(|_| !is_matched) else { return Ok(()) };
    let help = match agents().any(|agent| agent.param(param).is_some()) {
        true => "two tables must sweep it; --baseline names the one to test against".into(),
        false => {
            human::suggestion(param, agents().flat_map(|agent| &agent.params).map(|it| &*it.0))
        }
    };
    let problem = format!("--by: no two agents share a swept value of {}", escape::quoted(param));
    Err(Error::input(problem).with_help(help))
}
