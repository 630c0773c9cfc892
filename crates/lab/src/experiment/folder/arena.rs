//! What a manifest says of one game that its agents played. A sweep of rules has several.

use std::collections::BTreeMap;

use engine::FourChance;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The rules, and all that was made for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ArenaEntry {
    pub(crate) size: String,
    #[serde(default = "standard_four_chance")]
    pub(crate) four_chance: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) book: Option<BookEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) study: Option<StudyEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) optimal_score: Option<f64>,
    /// Each network's recipe and the `hash` of its weights, by recipe name or weights file.
    pub(crate) networks: BTreeMap<String, Map<String, Value>>,
}

/// The positions that the games start from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BookEntry {
    pub(crate) hash: String,
    pub(crate) positions: u64,
    /// Whether the seed orders them. Before version 3, games took them as they were listed.
    #[serde(default)]
    pub(crate) shuffled: bool,
}

/// Who judged the decisions of a study.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StudyEntry {
    pub(crate) reference: String,
    /// That of its values, and so of the regret.
    pub(crate) unit: String,
    /// That of its answers on the whole book.
    pub(crate) hash: String,
}

fn standard_four_chance() -> f64 {
    FourChance::STANDARD.get()
}

impl ArenaEntry {
    pub(crate) fn is_unused(&self) -> bool {
        self.size.is_empty()
    }

    /// Adds what describes the games that come from the same arena of another run.
    pub(super) fn add_facts(&mut self, other: &Self) {
        if self.is_unused() {
            self.clone_from(other);
        }
        for (name, network) in &other.networks {
            let facts = self.networks.entry(name.clone()).or_default();
            if !facts.contains_key("hash") {
                facts.clone_from(network);
            }
        }
    }
}
