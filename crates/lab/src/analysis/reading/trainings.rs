//! Which training stands behind each game. The design says so, and never the scores.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use super::agent::{Agent, Conditions};
use super::columns::seed_key;
use super::measures::{Games, Measure};

/// The facts of a network in which two trainings of one recipe may differ.
const OF_ONE_TRAINING: [&str; 3] = ["hash", "seed", "threads"];

/// Puts the facts of each network that a parameter names in the place of that name, which may be
/// anything. `evaluator.network` becomes `evaluator.network.hash`, `evaluator.network.patterns`...
pub(super) fn spell_out_networks(
    parameters: &mut HashMap<String, Value>,
    networks: &BTreeMap<String, Map<String, Value>>,
) {
    let names_one =
        |path: &String, _: &mut Value| path.ends_with(".weights") || path.ends_with(".network");
    for (path, name) in Vec::from_iter(parameters.extract_if(names_one)) {
        let owner = path.rsplit_once('.').map_or("", |parts| parts.0);
        let facts = name.as_str().and_then(|name| networks.get(name)).into_iter().flatten();
        parameters.insert(format!("{owner}.network.hash"), name.clone());
        parameters
            .extend(facts.map(|(fact, value)| (format!("{owner}.network.{fact}"), value.clone())));
    }
}

/// Whether a parameter may differ between the trainings of one agent.
pub(super) fn is_of_one_training(path: &str) -> bool {
    path.split_once(".network.").is_some_and(|(_, fact)| OF_ONE_TRAINING.contains(&fact))
}

/// The lab knows a training by its weights, so agents that share them can be paired, and its own
/// seeds only choose spawns. Of other games, each seed of each file counts as a training. So does
/// each way of playing that the user has vouched to be one agent.
pub(super) fn mark(agent: &Agent, games: &mut Games, is_vouched_for: bool) {
    let Some(conditions) = &agent.conditions else {
        let owner = seed_key(format!("{} {}", agent.origin.input, agent.name).as_bytes());
        for game in 0..games.count() {
            let both = [owner, games.get(game, Measure::Seed).unwrap_or(0.0)].map(f64::to_le_bytes);
            games.set(game, Measure::Training, seed_key(both.as_flattened()));
        }
        return;
    };
    let mut hashes = network_hashes(conditions);
    hashes.extend(is_vouched_for.then(|| conditions.fingerprint.outline()));
    if !hashes.is_empty() {
        let key = seed_key(hashes.concat().as_bytes());
        (0..games.count()).for_each(|game| games.set(game, Measure::Training, key));
    }
}

pub(super) fn network_hashes(conditions: &Conditions) -> Vec<String> {
    let networks = conditions.parameters.iter().filter(|it| it.0.ends_with(".network.hash"));
    let mut hashes = Vec::from_iter(networks.map(|(_, hash)| hash.to_string()));
    hashes.sort();
    hashes
}
