//! The games of a tuning that has not ended, kept in the cache so that it can carry on.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, remove_if_present, write_atomically};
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
    pub(super) results: Column,
    pub(super) time_shares: Column,
    folder: Option<(PathBuf, FolderLock)>,
}

/// A number for each game. Its file has a line for each, such as `[[agent,game],value]`.
#[derive(Default)]
pub(super) struct Column {
    pub(super) values: HashMap<Key, f64>,
    log: Option<(PathBuf, File)>,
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
        if !saved.results.values.is_empty() {
            let games = human::counted(saved.results.values.len() as u64, "saved game");
            watch.note(format!("Carrying on after {games}; --fresh would start again"));
        }
        saved
    }

    /// Refuses the games if an agent has changed since, unless the user will `vouch` for its table.
    pub(super) fn check_agents(&self, examiner: &Examiner, vouch: &[String]) -> Result<()> {
        let Some((folder, _)) = &self.folder else { return Ok(()) };
        let file = folder.join(AGENTS_FILE);
        let stored = fs::read(&file).ok().filter(|_| !self.results.values.is_empty());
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
        drop((self.results, self.time_shares));
        for name in FILES.into_iter().chain([AGENTS_FILE]) {
            remove_if_present(&folder.join(name))?;
        }
        lock.remove_folder()
    }

    fn read(folder: &Path, fresh: bool, watch: &Watch) -> Result<Self> {
        let lock = FolderLock::take(folder, watch)?;
        let lock = lock.ok_or_else(|| Error::input("another process is doing the same"))?;
        let [results, time_shares] = FILES.map(|name| Column::read(folder.join(name), fresh));
        let folder = Some((folder.to_owned(), lock));
        Ok(Self { results: results?, time_shares: time_shares?, folder })
    }
}

impl Column {
    pub(super) fn add(&mut self, games: Vec<(Key, f64)>) -> Result<()> {
        if let Some((path, file)) = &mut self.log {
            // The line end comes first, to close a line that a kill cut short.
            let lines = games.iter().map(|game| format!("\n{}", serde_json::json!(game)));
            file.write_all(String::from_iter(lines).as_bytes()).map_err(Error::writing(path))?;
        }
        self.values.extend(games);
        Ok(())
    }

    fn read(path: PathBuf, fresh: bool) -> Result<Self> {
        if fresh {
            remove_if_present(&path)?;
        }
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(Error::writing(&path))?;
        let bytes = fs::read(&path).map_err(Error::reading(&path))?;
        // The game of a damaged line is played again.
        let lines = bytes.split(|&byte| byte == b'\n');
        let values = lines.filter_map(|line| serde_json::from_slice::<(Key, f64)>(line).ok());
        Ok(Self { values: values.collect(), log: Some((path, file)) })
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
        assert_eq!(read(false).results.values, HashMap::from(games));
        assert_eq!(read(false).time_shares.values.len(), 2);
        assert!(read(true).results.values.is_empty());
    }
}
