//! Whether two runs are the same experiment, so that their games may be pooled.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{AgentEntry, ArenaEntry, Manifest};
use crate::base::text::escape::shell_word;
use crate::base::text::human;
use crate::experiment::config::NetworkRecipe;

const HASH: &str = "hash";
const MOST_SHOWN: usize = 8;

/// What differs in anything that decides a game, a line each. Names of experiments, descriptions,
/// spellings, the order of agents and the number of games decide none.
///
/// An agent, an arena or a network that only one side has is no difference.
pub(super) fn differences(old: &Manifest, new: &Manifest) -> Option<String> {
    let mut lines = Vec::new();
    compare("", &of_run(old), &of_run(new), &mut lines);
    for (name, arena) in new.all_arenas() {
        let owner = if name.is_empty() { String::new() } else { format!("at {name}: ") };
        old.find_arena(name).inspect(|old| compare_arenas(&owner, old, arena, &mut lines));
    }

    let old_agents: HashMap<_, _> = old.agents.iter().map(|agent| (&agent.name, agent)).collect();
    for agent in &new.agents {
        if let Some(old) = old_agents.get(&agent.name) {
            lines.extend(settings(old, agent));
        }
    }

    let lines = human::abridged(lines, MOST_SHOWN);
    (!lines.is_empty()).then(|| lines.iter().map(|line| format!("\n    {line}")).collect())
}

/// The settings in which two agents of one name differ, a line each.
pub(super) fn settings(old: &AgentEntry, new: &AgentEntry) -> Vec<String> {
    let mut lines = Vec::new();
    compare(&format!("agent `{}`: ", new.name), &facts(old, new), &facts(new, old), &mut lines);
    lines
}

/// The flag that names these agents, for the help of a refusal.
pub(crate) fn remedy<'n>(flag: &str, agents: impl IntoIterator<Item = &'n str>) -> String {
    match &Vec::from_iter(agents)[..] {
        few if few.len() <= MOST_SHOWN => format!("`{flag} {}`", shell_word(&few.join(","))),
        _ => format!("`{flag} AGENT,...`"),
    }
}

fn of_run(Manifest { seed, largest_tile, goal, .. }: &Manifest) -> Map<String, Value> {
    present([("seed", json!(seed)), ("largest_tile", json!(largest_tile)), ("goal", json!(goal))])
}

fn compare_arenas(owner: &str, old: &ArenaEntry, new: &ArenaEntry, lines: &mut Vec<String>) {
    let facts = |ArenaEntry { size, four_chance, book, study, .. }: &ArenaEntry| {
        present([
            ("size", json!(size)),
            ("four_chance", json!(four_chance)),
            ("book", json!(book)),
            // A reference is known by its answers, whatever it is called.
            ("study", json!(study.as_ref().map(|it| format!("judged by answers {}", it.hash)))),
        ])
    };
    compare(owner, &facts(old), &facts(new), lines);
    for (name, network) in &new.networks {
        if let Some(old) = old.networks.get(name) {
            let [mut old, mut network] = [old, network].map(recipe_facts);
            // The hash is known only once the network is loaded.
            if !(old.contains_key(HASH) && network.contains_key(HASH)) {
                old.shift_remove(HASH);
                network.shift_remove(HASH);
            }
            compare(&format!("{owner}network `{name}`: "), &old, &network, lines);
        }
    }
}

fn present<const N: usize>(facts: [(&str, Value); N]) -> Map<String, Value> {
    let facts = facts.into_iter().filter(|(_, value)| !value.is_null());
    facts.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// With another kind, every parameter differs too, so the kind comes first. A default that the
/// `other` lacks is left out: it follows from some other difference, or from another build.
fn facts(agent: &AgentEntry, other: &AgentEntry) -> Map<String, Value> {
    let mut parameters = agent.parameters.clone();
    parameters.retain(|path, _| agent.given.contains(path) || other.parameters.contains_key(path));
    let kind = ("kind".to_owned(), agent.kind.as_str().into());
    [kind].into_iter().chain(parameters).collect()
}

/// A recipe with the keys that an earlier build did not record.
fn recipe_facts(network: &Map<String, Value>) -> Map<String, Value> {
    let mut facts = NetworkRecipe::from_facts(network).map(|it| it.facts()).unwrap_or_default();
    facts.extend(network.get(HASH).map(|hash| (HASH.to_owned(), hash.clone())));
    facts
}

fn compare(
    owner: &str,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    lines: &mut Vec<String>,
) {
    let show = |value: Option<&Value>| value.map_or("unset".to_owned(), Value::to_string);
    for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
        let (was, is) = (old.get(key), new.get(key));
        if was != is {
            lines.push(format!("{owner}`{key}` was {}, and is now {}", show(was), show(is)));
        }
    }
}
