//! The few facts in `manifest.json` that bear on reading the games beside it.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::base::error::Result;
use crate::experiment::config::Goal;
use crate::experiment::folder::{BookEntry, Fingerprint, Shard, StopEntry, read_manifest_as};

/// The default is what is assumed of games that have no manifest.
#[derive(Default, Deserialize)]
pub(super) struct RunState {
    complete: Option<bool>,
    /// For each agent, over all shards.
    games: Option<u64>,
    pub(super) shard: Option<Shard>,
    pub(super) optimal_score: Option<f64>,
    pub(super) book: Option<BookEntry>,
    pub(super) goal: Option<Goal>,
    pub(super) four_chance: Option<f64>,
    pub(super) largest_tile: Option<u32>,
    pub(super) stop: Option<StopEntry>,
    #[serde(default)]
    pub(super) networks: HashMap<String, HashMap<String, Value>>,
    #[serde(default, deserialize_with = "by_name")]
    agents: HashMap<String, AgentState>,
}

#[derive(Deserialize)]
struct AgentState {
    name: String,
    /// Where that is not the run's number.
    games: Option<u64>,
    #[serde(default)]
    partial: bool,
    #[serde(default)]
    dropped: bool,
    fingerprint: Option<Fingerprint>,
    #[serde(default)]
    parameters: HashMap<String, Value>,
    #[serde(default)]
    given: Vec<String>,
}

fn by_name<'de, D: Deserializer<'de>>(list: D) -> Result<HashMap<String, AgentState>, D::Error> {
    let agents = Vec::<AgentState>::deserialize(list)?;
    Ok(agents.into_iter().map(|agent| (agent.name.clone(), agent)).collect())
}

impl RunState {
    pub(super) fn read(path: &Path) -> Result<Self> {
        read_manifest_as(path, "without its manifest, games.csv is read as a finished run")
    }

    pub(super) fn has_manifest(&self) -> bool {
        self.complete.is_some()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.complete != Some(false)
    }

    /// Whether the agent's games may have gaps.
    pub(super) fn is_partial(&self, agent: &str) -> bool {
        !self.is_complete() || self.agents.get(agent).is_some_and(|agent| agent.partial)
    }

    pub(super) fn is_dropped(&self, agent: &str) -> bool {
        self.agents.get(agent).is_some_and(|agent| agent.dropped)
    }

    pub(super) fn fingerprint(&self, agent: &str) -> Fingerprint {
        self.agents.get(agent).and_then(|agent| agent.fingerprint.clone()).unwrap_or_default()
    }

    /// Every parameter of the agent, by its path.
    pub(super) fn parameters(&self, agent: &str) -> HashMap<String, Value> {
        self.agents.get(agent).map(|agent| agent.parameters.clone()).unwrap_or_default()
    }

    /// The paths of those that its config set.
    pub(super) fn given(&self, agent: &str) -> Vec<String> {
        self.agents.get(agent).map(|agent| agent.given.clone()).unwrap_or_default()
    }

    /// The numbers of the games that this folder plays, in order and without end.
    pub(super) fn game_numbers(&self) -> impl Iterator<Item = u64> {
        self.part().games(u64::MAX)
    }

    /// The most games that an agent has in this folder once the run is finished.
    pub(super) fn planned_games(&self) -> Option<u64> {
        Some(self.part().game_count(self.games?))
    }

    /// How many games this agent has then.
    pub(super) fn games_due(&self, agent: &str) -> Option<u64> {
        let own = self.agents.get(agent).and_then(|agent| agent.games);
        Some(self.part().game_count(own.or(self.games)?))
    }

    fn part(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }
}
