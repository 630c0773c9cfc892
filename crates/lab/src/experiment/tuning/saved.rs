//! The games of a tuning that has not ended, kept in the cache so that it can carry on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, Notebook, remove_if_present, write_atomically};
use crate::base::text::human;
use crate::base::watch::Watch;
use crate::experiment::config::Variant;
use crate::experiment::folder::{Fingerprint, remedy};
use crate::experiment::resources::cache;
use crate::experiment::runner::{Examined, Examiner, refuse_changes};

/// Each game's result, and each timed game's time as a share of its budget. Another format would
/// take other names.
const FILES: [&str; 2] = ["games-1.jsonl", "times-1.jsonl"];
/// The fingerprints of the agents that played them, by the hash of their parameters.
const AGENTS_FILE: &str = "agents-1.json";

/// The hash of an agent's identity, and the number of a game.
pub(super) type Key = (u64, u64);

pub(super) fn hash(variant: &Variant) -> u64 {
    xxh3_64(variant.identity().as_bytes())
}

#[derive(Default)]
pub(super) struct SavedGames {
    pub(super) results: Notebook<Key, f64>,
    pub(super) time_shares: Notebook<Key, f64>,
    folder: Option<(PathBuf, FolderLock)>,
}

impl SavedGames {
    /// Those of the tuning with this `identity`. Without a cache to write to, it goes on unsaved.
    pub(super) fn open(identity: &str, fresh: bool, watch: &Watch) -> Self {
        let folder = cache::entry(&format!("tuning-{:016x}", xxh3_64(identity.as_bytes())));
        let saved = folder.and_then(|folder| Self::read(&folder, fresh, watch));
        let saved = saved.unwrap_or_else(|error| {
            watch.warn(format!("this tuning cannot carry on if it is stopped: {error}"));
            Self::default()
        });
        if !saved.results.entries.is_empty() {
            let games = human::counted(saved.results.entries.len() as u64, "saved game");
            watch.note(format!("Carrying on after {games}; --fresh would start again"));
        }
        saved
    }

    /// Refuses the games if an agent has changed since, unless the user will `vouch` for its table.
    pub(super) fn check_agents(&self, examiner: &Examiner, vouch: &[String]) -> Result<()> {
        let Some((folder, _)) = &self.folder else { return Ok(()) };
        let file = folder.join(AGENTS_FILE);
        let stored = fs::read(&file).ok().filter(|_| !self.results.entries.is_empty());
        let mut agents: BTreeMap<u64, Fingerprint> =
            stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let examined = examiner.examine(|variant| agents.get(&hash(variant)))?;
        let mut changes = BTreeMap::new();
        for (variant, Examined { fingerprint, change }) in
            examiner.plan.variants.iter().zip(examined)
        {
            agents.insert(hash(variant), fingerprint);
            let change = change.filter(|_| !vouch.contains(&variant.table));
            changes.extend(change.map(|change| (variant.table.as_str(), change)));
        }
        let vouch = remedy("--vouch", changes.keys().copied());
        let help = format!("add `--fresh` to start again, or {vouch} if the change is harmless");
        refuse_changes("the interrupted tuning", &Vec::from_iter(changes), &help)?;
        write_atomically(&file, serde_json::json!(agents).to_string())
    }

    /// A tuning that has ended leaves nothing behind.
    pub(super) fn discard(self) -> Result<()> {
        let Some((folder, lock)) = self.folder else { return Ok(()) };
        for name in FILES.into_iter().chain([AGENTS_FILE]) {
            remove_if_present(&folder.join(name))?;
        }
        lock.remove_folder()
    }

    fn read(folder: &Path, fresh: bool, watch: &Watch) -> Result<Self> {
        let lock = FolderLock::take(folder, watch)?;
        let lock = lock.ok_or_else(|| Error::input("another process is doing the same"))?;
        let files = FILES.map(|name| folder.join(name));
        files.iter().filter(|_| fresh).try_for_each(|file| remove_if_present(file))?;
        let [results, time_shares] = files.map(|file| Notebook::read(&file));
        Ok(Self { results, time_shares, folder: Some((folder.to_owned(), lock)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_is_read_and_written_on_after_a_line_that_was_cut_short() {
        let folder = tempfile::tempdir().unwrap();
        let stored = include_str!("../../../tests/fixtures/tuning/games-1.jsonl");
        for name in FILES {
            fs::write(folder.path().join(name), stored).unwrap();
        }
        let read = |fresh| SavedGames::read(folder.path(), fresh, &Watch::default()).unwrap();
        read(false).results.add(vec![((7, 2), 0.1 + 0.2)]).unwrap();
        let games = [((u64::MAX, 0), 1612.0), ((7, 1), 35.25), ((7, 2), 0.1 + 0.2)];
        assert_eq!(read(false).results.entries, games.into());
        assert_eq!(read(false).time_shares.entries.len(), 2);
        assert!(read(true).results.entries.is_empty());
    }
}
