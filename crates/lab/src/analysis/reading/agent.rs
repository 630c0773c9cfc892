//! What the result files say of one agent.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::base::matching::Entrant;
use crate::base::stats::Histogram;
use crate::experiment::config::Goal;
use crate::experiment::folder::{Fingerprint, StopEntry, StudyEntry};

/// Who played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Agent {
    /// Unique among the agents read together.
    pub(crate) name: String,
    /// The config's table that this is a variant of. Its own name, if it was not swept.
    pub(crate) table: String,
    pub(crate) kind: Option<String>,
    pub(crate) size: Option<String>,
    /// The path and the value of each swept parameter.
    pub(crate) params: Vec<(String, String)>,
    /// Whether its run is unfinished.
    pub(crate) partial: bool,
    /// The expected score of perfect play on its board, where that is known.
    pub(crate) optimal_score: Option<f64>,
    /// Nanoseconds a move.
    pub(crate) latency: Option<Histogram>,
    /// The rule that may have ended its games early. They are then in the order of their numbers.
    pub(crate) stop: Option<StopEntry>,
    /// Known only if the lab played its games.
    pub(crate) conditions: Option<Conditions>,
    /// For a pooled agent, that of its first games.
    pub(crate) origin: Origin,
    pub(crate) is_pooled: bool,
    /// How many seeds its recipe sweeps, if it does. Each has played games of the same numbers.
    pub(crate) swept_trainings: Option<u64>,
    /// Whether its rows are means that may overlap, as in the log of a training, and not games.
    pub(crate) has_running_means: bool,
}

/// What a manifest says of how an agent played.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    /// The hash of its start positions.
    pub(crate) book: Option<String>,
    pub(crate) goal: Option<Goal>,
    pub(crate) study: Option<StudyEntry>,
    pub(super) four_chance: f64,
    pub(super) largest_tile: u32,
    pub(crate) parameters: HashMap<String, Value>,
    /// The paths of the parameters that its config set.
    pub(super) given: BTreeSet<String>,
    pub(super) fingerprint: Fingerprint,
}

/// Where to look for an agent's recorded moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// Its place among the inputs.
    pub(crate) input: usize,
    /// Its name in that input.
    pub(crate) name: String,
    /// The name there and the number of games of each of its trainings, or else of itself.
    pub(super) parts: Vec<(String, usize)>,
    /// Its best, median and worst game by score, if its games are numbered.
    pub(crate) notable_games: Option<[GameRow; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GameRow {
    pub(crate) number: u64,
    pub(crate) score: f64,
}

impl Origin {
    /// The name under which each game is recorded, for as many as come from this input.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|(name, games)| std::iter::repeat_n(name.as_str(), *games))
    }
}

impl Agent {
    pub(crate) fn entrant(&self) -> Entrant<'_> {
        Entrant { table: &self.table, swept: &self.params }
    }

    pub(crate) fn param(&self, path: &str) -> Option<&str> {
        self.params.iter().find(|param| param.0 == path).map(|param| param.1.as_str())
    }
}
