//! Joining the games of one agent over several inputs.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::agent::Agent;
use super::measures::{Games, Measure};
use super::names::Input;
use super::{same_game, trainings};
use crate::base::error::{Error, Result};
use crate::base::grouping::grouped;
use crate::base::matching::{TRAINING, is_budget, without_training};
use crate::base::text::{escape, human};
use crate::experiment::folder::{is_among, remedy};

/// Returns a note on what was joined.
pub(super) fn join(
    agents: &mut Vec<(Agent, Games)>,
    inputs: &[Input],
    vouch: &[String],
) -> Result<String> {
    let mut pooled = Vec::new();
    for (_, parts) in grouped(mem::take(agents), |(agent, _)| agent.name.clone()) {
        if parts.len() > 1 {
            check(&parts, inputs, vouch)?;
            pooled.push(parts.len() as u64);
        }
        agents.extend(parts.into_iter().reduce(joined));
    }
    Ok(match (human::counted(pooled.len() as u64, "agent"), pooled.is_empty()) {
        (_, true) => "No agent is in more than one input, so nothing is pooled.".into(),
        (agents, _) => {
            format!("The games of {agents} are pooled over {}.", human::span(pooled, "input"))
        }
    })
}

/// Makes one agent of the variants of an input that differ only in the seed of their recipe.
pub(super) fn join_trainings(agents: &mut Vec<(Agent, Games)>) {
    let whole = |(agent, _): &(Agent, Games)| {
        let name = without_training(&agent.name, &agent.params);
        (agent.origin.input, name != agent.name, name)
    };
    let groups = grouped(mem::take(agents), whole);
    let alone = groups.iter().map(|group| &group.0).filter(|key| !key.1);
    let taken = HashSet::<_>::from_iter(alone.map(|key| (key.0, key.2.clone())));
    for ((input, is_swept, name), parts) in groups {
        let count = parts.len() as u64;
        let Some((mut agent, games)) = parts.into_iter().reduce(joined) else { continue };
        if is_swept {
            agent.params.retain(|(path, _)| path != TRAINING);
            // The folder may also hold the agent as it was before its recipe swept the seed.
            let is_taken = taken.contains(&(input, name.clone()));
            agent.name = if is_taken { format!("{name} ({TRAINING} swept)") } else { name };
            (agent.is_pooled, agent.swept_trainings) = (false, Some(count));
        }
        agents.push((agent, games));
    }
}

/// Refuses parts that are not one agent at one game, or that are the same games.
fn check(parts: &[(Agent, Games)], inputs: &[Input], vouch: &[String]) -> Result<()> {
    let refuse = |earlier: &Agent, agent: &Agent, problem: String, help: &str| {
        let [first, second] = [earlier, agent].map(|it| inputs[it.origin.input].path.display());
        let name = escape::quoted(&agent.name);
        let problem = format!("--pool: {name} has {problem} in {first} and in {second}");
        Err(Error::input(problem).with_help(help))
    };
    let mut seen = HashMap::new();
    let is_swept = parts.iter().any(|(agent, _)| agent.swept_trainings.is_some());
    for part @ (agent, games) in parts {
        let rule = same_game::differing_rule(&parts[0], part).map(String::from);
        if let Some(setting) = rule.or_else(|| differing_setting(&parts[0].0, agent)) {
            let help = "without --pool, the two are compared";
            return refuse(&parts[0].0, agent, format!("a different {setting}"), help);
        }
        if let Some(change) = other_code(&parts[0].0, agent)
            && !is_among(vouch, [&agent.name, &agent.table])
        {
            let flag = remedy("--vouch", [agent.name.as_str()]);
            let help = format!("add {flag} for a harmless edit, or for two trainings of one agent");
            return refuse(&parts[0].0, agent, format!("other code ({change})"), &help);
        }
        // Other trainings, and timed searches, play other games under the same seed and number.
        let mut repeats = Vec::new();
        for (game, score) in games.values(Measure::Score).enumerate() {
            let network = agent.conditions.as_ref().filter(|_| is_swept);
            let network = network.and(games.get(game, Measure::Training)).map(f64::to_bits);
            let earlier = games.id(game).and_then(|id| seen.insert((id, network), (agent, score)));
            repeats.extend(earlier.map(|(agent, earlier)| (agent, earlier == score)));
        }
        if let Some(&(earlier, _)) = repeats.first().filter(|_| repeats.iter().all(|it| it.1)) {
            let help = "a game that counts twice makes the intervals too narrow; use other seeds";
            return refuse(earlier, agent, "the same games".into(), help);
        }
    }
    Ok(())
}

/// Two trainings of a network answer differently, so only their hashed code is compared.
fn other_code(a: &Agent, b: &Agent) -> Option<String> {
    let (a, b) = (a.conditions.as_ref()?, b.conditions.as_ref()?);
    match trainings::network_hashes(a) == trainings::network_hashes(b) {
        true => a.fingerprint.difference(&b.fingerprint),
        false => a.fingerprint.other_code(&b.fingerprint),
    }
}

fn differing_setting(a: &Agent, b: &Agent) -> Option<String> {
    let differ = |a: Option<&str>, b: Option<&str>| a.zip(b).is_some_and(|(a, b)| a != b);
    let kinds = [("kind", a.kind.as_deref(), b.kind.as_deref())].into_iter();
    let swept = a.params.iter().map(|(path, value)| (&**path, Some(&**value), b.param(path)));
    if let Some((name, ..)) = kinds.chain(swept).find(|&(_, a, b)| differ(a, b)) {
        return Some(escape::quoted(name));
    }
    let (a, b) = (a.conditions.as_ref()?, b.conditions.as_ref()?);
    let paths = a.parameters.keys().chain(b.parameters.keys());
    let settings = paths.filter(|path| !trainings::is_of_one_training(path));
    let changed = settings.filter(|&path| match (a.parameters.get(path), b.parameters.get(path)) {
        (Some(one), Some(other)) => one != other,
        // A default that only one build knows of is no choice of the user's.
        _ => is_budget(path) || a.given.contains(path) || b.given.contains(path),
    });
    changed.map(|path| escape::quoted(path)).min()
}

fn joined((mut agent, mut games): (Agent, Games), (other, more): (Agent, Games)) -> (Agent, Games) {
    agent.is_pooled = true;
    agent.has_running_means |= other.has_running_means;
    agent.partial |= other.partial;
    agent.swept_trainings = agent.swept_trainings.max(other.swept_trainings);
    agent.stop = agent.stop.or(other.stop);
    agent.conditions = agent.conditions.filter(|_| other.conditions.is_some());
    agent.latency = agent.latency.zip(other.latency).and_then(|(own, more)| own.join(&more));
    if other.origin.input == agent.origin.input {
        agent.origin.parts.extend(other.origin.parts);
    }
    games.append(more);
    (agent, games)
}
