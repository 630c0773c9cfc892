//! `manifest.json`: what was run, by which build, and whether it is finished.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::{LargestTile, Rules, Size};
use search::suggest;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::{AgentEntry, ArenaEntry, Environment, Shard, layout};
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::limits;
use crate::base::text::read_text;
use crate::experiment::config::{Goal, Overrides, Record, Source};

pub(crate) const FORMAT_VERSION: u64 = 3;
const MAX_BYTES: u64 = 1 << 28;

/// An earlier version, or another program, may leave keys out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(crate) format_version: u64,
    pub(crate) complete: bool,
    pub(crate) name: String,
    pub(crate) description: String,
    /// For each agent, over all shards.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    /// The game that is played where the rules are not swept.
    #[serde(flatten, skip_serializing_if = "ArenaEntry::is_unused")]
    pub(crate) unswept: ArenaEntry,
    /// The others, by their swept rules, such as `four_chance=0.5`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) arenas: BTreeMap<String, ArenaEntry>,
    #[serde(default = "first_largest_tile")]
    pub(crate) largest_tile: u32,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Goal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stop: Option<StopEntry>,
    /// The most that any of its games has.
    pub(crate) record: Record,
    pub(crate) shard: Option<Shard>,

    /// The shell command that plays the whole experiment again.
    pub(crate) command: String,
    /// The changes that it makes to the config.
    pub(crate) overrides: Overrides,
    /// The folder that paths among the parameters are relative to. The file gives the way there
    /// from the result folder, so that sharing it gives no more away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) directory: Option<PathBuf>,
    #[serde(flatten)]
    pub(crate) environment: Environment,
    /// Those of other shards, and those from before a resumption.
    pub(crate) other_environments: Vec<Environment>,
    pub(crate) agents: Vec<AgentEntry>,

    /// The config's text, before any `--set`.
    pub(crate) config: String,
    /// The plots and histograms that are the lab's. Each is listed before it is written.
    pub(crate) files: Option<Vec<String>>,
}

/// Version 1 had no other.
fn first_largest_tile() -> u32 {
    LargestTile::Tile32768.tile()
}

/// The relative path from one folder to another, if both exist and it can be written as text.
fn way_between(from: &Path, to: &Path) -> Option<PathBuf> {
    let (from, to) = (from.canonicalize().ok()?, to.canonicalize().ok()?);
    let (steps, common) = from.ancestors().enumerate().find(|(_, it)| to.starts_with(it))?;
    let up = PathBuf::from_iter(vec![".."; steps]);
    Some(up.join(to.strip_prefix(common).ok()?.to_str()?).components().collect())
}

/// The rule by which agents ended before the experiment's number of games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StopEntry {
    pub(crate) margin: f64,
    pub(crate) baseline: String,
    /// How many agents of the config are tested against the baseline.
    pub(crate) comparisons: usize,
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        /// Read first and alone, since a later format may have changed everything else.
        #[derive(Deserialize)]
        struct Version {
            format_version: u64,
        }

        let path = folder.join(layout::MANIFEST);
        let text = read_text(&path, MAX_BYTES)?;
        let refusal = |cause: String, help| Error::input(cause).at(path.display()).with_help(help);
        let help =
            "it is damaged, or no run wrote it; without it, games.csv reads as a finished run";
        let damaged = |cause: serde_json::Error| refusal(cause.to_string(), help);
        let Version { format_version: version } = serde_json::from_str(&text).map_err(damaged)?;
        if version > FORMAT_VERSION {
            let problem = format!("format version {version} is newer than {FORMAT_VERSION}");
            return Err(refusal(problem, "use a later release of lab"));
        }
        let mut manifest: Self = serde_json::from_str(&text).map_err(damaged)?;
        let counts = manifest.agents.iter().filter_map(|agent| agent.games);
        let is_in_range = counts.chain([manifest.games]).all(|games| games <= limits::GAMES);
        if !is_in_range || !manifest.part().is_valid() {
            return Err(refusal("its `games` or its `shard` is out of range".into(), help));
        }
        manifest.directory = manifest.directory.map(|directory| folder.join(directory));
        manifest.upgrade();
        Ok(manifest)
    }

    fn upgrade(&mut self) {
        // The overrides are only in the command.
        if self.format_version < 3 {
            let words = shlex::split(&self.command).unwrap_or_default();
            let settings = words.windows(2).filter(|pair| pair[0] == "--set");
            self.overrides.settings = settings.map(|pair| pair[1].clone()).collect();
            // Nor did they record that their endgame tables were of version 1.
            for agent in &mut self.agents {
                let set = agent.parameters.get("endgame").and_then(|it| it.as_str());
                if matches!(set, Some("tiny" | "small")) {
                    let code = [(Fingerprint::TABLES.into(), format!("{:016x}", 1))].into();
                    agent.fingerprint = Some(Fingerprint { code, answers: String::new() });
                }
            }
        }
        // Only the config tells which parameters were given.
        if self.format_version < 2 {
            let source = self.source();
            for variants in self.agents.chunk_by_mut(|a, b| a.table == b.table) {
                let given = source.given_paths(&self.overrides, &variants[0].table);
                for agent in variants {
                    let paths = given.iter().filter(|path| agent.parameters.contains_key(*path));
                    agent.given = paths.cloned().collect();
                }
            }
        }
        self.format_version = FORMAT_VERSION;
    }

    /// The config, before its overrides.
    pub(crate) fn source(&self) -> Source {
        Source::from_text(&self.name, &self.config)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let directory =
            self.directory.as_ref().and_then(|directory| way_between(folder, directory));
        let json = serde_json::to_string_pretty(&Self { directory, ..self.clone() })
            .map_err(Error::failed)?;
        write_atomically(&folder.join(layout::MANIFEST), json + "\n")
    }

    /// The shard that the folder holds; a run without shards is the only one of one.
    pub(crate) fn part(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    pub(crate) fn arena_of(&self, agent: &AgentEntry) -> &ArenaEntry {
        self.arenas.get(&agent.arena).unwrap_or(&self.unswept)
    }

    pub(crate) fn arena_mut(&mut self, name: &str) -> &mut ArenaEntry {
        if name.is_empty() {
            &mut self.unswept
        } else {
            self.arenas.entry(name.into()).or_default()
        }
    }

    /// Each game that the run has, by name.
    pub(crate) fn all_arenas(&self) -> impl Iterator<Item = (&str, &ArenaEntry)> {
        let swept = self.arenas.iter().map(|(name, arena)| (name.as_str(), arena));
        [("", &self.unswept)].into_iter().chain(swept).filter(|(_, arena)| !arena.is_unused())
    }

    /// The game of this name, if the run has it.
    pub(crate) fn find_arena(&self, name: &str) -> Option<&ArenaEntry> {
        self.all_arenas().find(|(known, _)| *known == name).map(|(_, arena)| arena)
    }

    pub(crate) fn rules_of(&self, agent: &AgentEntry) -> Result<Rules> {
        let ArenaEntry { size, four_chance, .. } = self.arena_of(agent);
        let mut rules = Rules::from(size.parse::<Size>().map_err(Error::input)?);
        rules.four_chance = four_chance.to_string().parse().map_err(Error::input)?;
        Ok(rules.with_largest_tile(self.largest_tile()?))
    }

    pub(crate) fn largest_tile(&self) -> Result<LargestTile> {
        self.largest_tile.to_string().parse().map_err(Error::input)
    }

    /// The agent of this name, or advice on the names that there are.
    pub(crate) fn agent(&self, name: &str) -> Result<&AgentEntry> {
        self.agents.iter().find(|agent| agent.name == name).ok_or_else(|| {
            let advice = suggest(name, self.agents.iter().map(|agent| agent.name.as_str()));
            Error::input(format!("the run has no agent `{name}`; {advice}"))
        })
    }

    /// How many games an agent is to have, over all shards.
    pub(super) fn games_of(&self, agent: &AgentEntry) -> u64 {
        agent.games.unwrap_or(self.games)
    }

    /// How many of those belong in this folder.
    pub(crate) fn share_of(&self, agent: &AgentEntry) -> u64 {
        self.part().game_count(self.games_of(agent))
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = &Environment> {
        [&self.environment].into_iter().chain(&self.other_environments)
    }

    /// Notes that some games come from where those of `other` do.
    pub(super) fn add_environments(&mut self, other: &Self) {
        for environment in other.environments() {
            if self.environments().all(|known| known != environment) {
                self.other_environments.push(environment.clone());
            }
        }
    }

    /// Adds what describes the games that come from `other`.
    pub(super) fn add_facts(&mut self, other: &Self) {
        other.all_arenas().for_each(|(name, arena)| self.arena_mut(name).add_facts(arena));
        self.directory = self.directory.take().or_else(|| other.directory.clone());
        self.record = self.record.max(other.record);
    }

    /// If the games come from several builds or processors: those, in words.
    pub(super) fn mixture(&self, describe: fn(&Environment) -> String) -> Option<String> {
        let mut kinds = Vec::from_iter(self.environments().map(describe));
        kinds.sort();
        kinds.dedup();
        (kinds.len() > 1).then(|| kinds.join(" and "))
    }

    /// What a reader should know before trusting the pooled games.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let builds = self.mixture(Environment::build).map(|builds| {
            format!("the games come from different builds, which may play differently: {builds}")
        });
        let processors = self.mixture(Environment::processor).map(|processors| {
            format!("times, and scores under a time budget, pool different CPUs: {processors}")
        });
        builds.into_iter().chain(processors)
    }
}
