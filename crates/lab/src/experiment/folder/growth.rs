//! A folder whose agents change from one command to the next. No game is lost unasked.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::Value;

use super::journal::Journal;
use super::{AgentEntry, Manifest, differences, layout};
use crate::base::error::{Error, Result};
use crate::base::grouping::grouped;

pub(super) const START_AGAIN: &str = "choose another --out, or add --fresh to delete those results";

/// A run that has games to keep. Its manifest holds only the agents that have some.
pub(super) struct Earlier {
    pub(super) manifest: Manifest,
    pub(super) journal: Journal,
}

impl Earlier {
    pub(super) fn read(folder: &Path, manifest: Option<&Manifest>) -> Result<Option<Self>> {
        let refuse = |what: &str| {
            Err(Error::input(format!("{} holds {what}", folder.display())).with_help(START_AGAIN))
        };
        let has_journal = folder.join(layout::JOURNAL).metadata().is_ok_and(|file| file.len() > 0);
        if !has_journal {
            // Playing again would replace games.csv, which is then all that is left of the games.
            return match folder.join(layout::GAMES).exists() && manifest.is_some() {
                true => refuse(&format!("results without their {}", layout::JOURNAL)),
                false => Ok(None),
            };
        }
        let journal = Journal::open(folder)?;
        if journal.places().next().is_none() && !manifest.is_some_and(|it| it.complete) {
            return Ok(None);
        }
        let Some(manifest) = manifest else { return refuse("games, but has lost its manifest") };
        let manifest = with_games(manifest.clone(), &journal);
        if manifest.agents.iter().map(|it| journal.places_of(&it.name).len()).sum::<usize>()
            != journal.places().count()
        {
            return refuse("games of an agent that its manifest does not list");
        }
        Ok(Some(Self { manifest, journal }))
    }

    /// `None` if no agent is left.
    pub(super) fn without(self, is_forgotten: impl Fn(&str) -> bool) -> Option<Self> {
        let Self { mut manifest, mut journal } = self;
        for agent in manifest.agents.extract_if(.., |agent| is_forgotten(&agent.name)) {
            journal.forget(&agent.name);
        }
        let manifest = with_games(manifest, &journal);
        (!manifest.agents.is_empty()).then_some(Self { manifest, journal })
    }
}

/// The part of a manifest that later runs are bound by: the agents that have a game in `journal`,
/// and their arenas. An agent that failed in its first game can so be corrected. Every agent of
/// a complete run counts, since it has rows even if the journal has lost its games.
fn with_games(mut manifest: Manifest, journal: &Journal) -> Manifest {
    let is_complete = manifest.complete;
    manifest.agents.retain(|agent| is_complete || journal.count_of(&agent.name) > 0);
    let mut played = Manifest::default();
    for (name, agents) in grouped(&manifest.agents, |agent| agent.arena.as_str()) {
        let values = agents.iter().flat_map(|agent| agent.parameters.values());
        let named = HashSet::<_>::from_iter(values.filter_map(Value::as_str));
        let arena = played.arena_mut(name);
        arena.clone_from(manifest.arena_of(agents[0]));
        arena.networks.retain(|name, _| named.contains(name.as_str()));
    }
    (manifest.unswept, manifest.arenas) = (played.unswept, played.arenas);
    manifest
}

/// Adds to `new` the agents of the `earlier` run that it does not ask for, and what describes their
/// games. They take the order of the `config`, and those that it lacks come last.
pub(super) fn keep_earlier(new: &mut Manifest, earlier: &Earlier, config: &[AgentEntry]) {
    let Earlier { manifest: old, journal } = earlier;
    let asked = HashSet::<_>::from_iter(new.agents.iter().map(|agent| agent.name.clone()));
    let places = HashMap::<_, _>::from_iter(config.iter().map(|agent| &agent.name).zip(0..));
    for agent in old.agents.iter().filter(|agent| !asked.contains(&agent.name)) {
        let is_alike = |today: &AgentEntry| {
            differences::settings(agent, today).is_empty()
                && agent.other_fingerprint(today).is_none()
        };
        new.agents.push(AgentEntry {
            games: Some(old.games_of(agent)).filter(|&games| games != new.games),
            left_out: true,
            dropped: !places.get(&agent.name).is_some_and(|&place| is_alike(&config[place])),
            partial: journal.count_of(&agent.name) != old.share_of(agent),
            ..agent.clone()
        });
        // Its number of games may have been chosen by looking at them.
        new.stop = new.stop.take().or_else(|| old.stop.clone());
    }
    new.agents.sort_by_key(|agent| places.get(&agent.name).copied().unwrap_or(config.len()));
    new.add_facts(old);
}
