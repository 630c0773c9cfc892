//! Saving games as they finish, and the exports once all are there.
//!
//! The steps are ordered so that a kill between any two leaves a folder that the same command
//! carries on from: the manifest says `complete` only while the exports match the journal.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;
use search::Log;

use super::claim::Folder;
use super::finished::{Finished, moved};
use super::journal::Journal;
use super::owned_files::{self, DERIVED, EXPORTS};
use super::rows::Rows;
use super::{AgentEntry, Bundle, GameRecord, Manifest, growth, latency, layout, program_log};
use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, Growing, check_replaceable, remove_if_present};
use crate::base::text::human;
use crate::base::watch::Watch;

/// What is written survives a kill at once, and a loss of power after this time.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// A folder that takes finished games. It changes nothing until there is something to write.
pub(crate) struct Writer {
    path: PathBuf,
    lock: FolderLock,
    manifest: Manifest,
    /// The manifest that was there before.
    found: Option<Manifest>,
    /// `None` until a new run begins.
    journal: Option<Journal>,
    /// `None` until the first game is about to be saved.
    saving: Option<Saving>,
    watch: Watch,
}

struct Saving {
    rows: Rows,
    /// `games.csv`, which is kept up to date so that an unfinished run can be compared.
    csv: Growing,
    synced: Instant,
}

impl Writer {
    /// Gets ready for the games of `manifest`. The agents that it lacks keep theirs, and all are
    /// put in the order of the whole `config`.
    pub(crate) fn open(
        folder: Folder,
        mut manifest: Manifest,
        config: &[AgentEntry],
    ) -> Result<Self> {
        folder.check(&manifest)?;
        let Folder { path, lock, found, earlier, watch } = folder;
        earlier.iter().for_each(|earlier| growth::keep_earlier(&mut manifest, earlier, config));
        let journal = earlier.map(|earlier| earlier.journal);
        Ok(Self { path, lock, manifest, found, journal, saving: None, watch })
    }

    pub(crate) fn games_of(&self, agent: &str) -> FixedBitSet {
        self.journal.as_ref().map(|journal| journal.games_of(agent).clone()).unwrap_or_default()
    }

    /// An agent's saved games in game order.
    pub(crate) fn records(&self, agent: &str) -> impl Iterator<Item = Result<GameRecord>> {
        self.journal.iter().flat_map(move |journal| journal.games(agent))
    }

    /// Where outside programs' error output goes.
    pub(crate) fn program_log(&self) -> Log {
        program_log::in_folder(&self.path, &self.watch)
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.saving.is_some()
    }

    /// Whether the folder is still the one that was claimed.
    pub(crate) fn is_in_place(&self) -> bool {
        self.lock.is_in_place() && self.journal.as_ref().is_none_or(Journal::is_in_place)
    }

    /// Gets the folder ready for new games, which this build and machine will play.
    pub(crate) fn begin(&mut self) -> Result<()> {
        if let (Some(found), Some(_)) = (&self.found, &self.journal) {
            self.manifest.add_environments(found);
        }
        self.manifest.warnings().for_each(|warning| self.watch.warn(warning));
        self.reopen()
    }

    /// Call [`Writer::begin`] first.
    pub(crate) fn save(&mut self, bundles: &[Bundle]) -> Result<()> {
        self.check_in_place()?;
        let (Some(journal), Some(saving)) = (&mut self.journal, &mut self.saving) else {
            unreachable!("the run has begun");
        };
        let csv_path = self.path.join(layout::GAMES);
        let mut text = Vec::new();
        for bundle in bundles {
            journal.append(bundle)?;
            let write = |record| saving.rows.write(&mut text, &bundle.agent, record);
            bundle.games.iter().try_for_each(write).map_err(Error::writing(&csv_path))?;
        }
        saving.csv.append(&text)?;
        if saving.synced.elapsed() >= SYNC_INTERVAL {
            journal.sync()?;
            saving.synced = Instant::now();
        }
        Ok(())
    }

    pub(super) fn copy_games(&mut self, other: &Journal) -> Result<()> {
        self.journal.as_mut().expect("the run has begun").append_all(other)
    }

    /// Ends the run. `games` tells how many each agent that was asked for is to have. The exports
    /// are written, unless they are there and still right.
    pub(crate) fn finish(mut self, games: impl Fn(&AgentEntry) -> u64) -> Result<Finished> {
        self.check_in_place()?;
        for agent in self.manifest.agents.iter_mut().filter(|agent| !agent.left_out) {
            agent.games = Some(games(agent)).filter(|&games| games != self.manifest.games);
        }
        match self.found.clone().filter(|_| !self.has_begun()) {
            Some(found) if self.is_exported(&found) => self.keep(found)?,
            Some(found) => {
                // No game was played here, so the run stays that of the machines that played.
                self.manifest.environment = found.environment;
                self.manifest.other_environments = found.other_environments;
                self.reopen()?;
                self.export()?;
            }
            None => self.export()?,
        }
        Ok(Finished { path: self.path, manifest: self.manifest, lock: self.lock })
    }

    /// Marks the run as unfinished, removes what was made from its games, and lists them anew.
    fn reopen(&mut self) -> Result<()> {
        self.check_in_place()?;
        let path = &self.path;
        let found = self.found.take().map(|found| Manifest { complete: false, ..found });
        found.iter().try_for_each(|found| found.write(path))?;
        for stage in [DERIVED, EXPORTS] {
            stage.remove(path, found.as_ref().unwrap_or(&self.manifest), &self.watch)?;
        }
        if self.journal.is_none() {
            remove_if_present(&path.join(layout::PROGRAM_LOG))?;
        }
        let (journal, dropped) = Journal::start(path, self.journal.take())?;
        if dropped > 0 {
            let dropped = human::bytes(dropped);
            self.watch.warn(format!(
                "{dropped} of the journal were cut short or damaged; their games are played again"
            ));
        }
        // Before the manifest, so that no reader takes the rows of an earlier run for this one's.
        let rows = Rows::new(&self.manifest);
        let csv = rows.export(path, &self.manifest, &journal, &self.watch)?;
        (self.manifest.complete, self.manifest.files) = (false, None);
        self.manifest.write(path)?;
        self.saving = Some(Saving { rows, csv, synced: Instant::now() });
        self.journal = Some(journal);
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        let (Some(journal), Some(Saving { rows, .. })) = (&self.journal, self.saving.take()) else {
            unreachable!("the run has begun");
        };
        let (path, manifest) = (&self.path, &mut self.manifest);
        for agent in manifest.agents.iter().filter(|agent| !agent.partial) {
            let (saved, due) = (journal.count_of(&agent.name), manifest.share_of(agent));
            if saved != due {
                let message = format!("`{}` has {saved} games where {due} are due", agent.name);
                return Err(Error::failed(message).at(path.display()));
            }
        }
        journal.sync()?;
        rows.export(path, manifest, journal, &self.watch)?;
        let tables = latency::table_files(manifest);
        for table in tables.iter().map(|name| path.join(name)).filter(|table| table.exists()) {
            check_replaceable(&table, latency::TABLE, &[])?;
        }
        owned_files::list(path, manifest, tables)?;
        latency::export(path, manifest, journal, &self.watch)?;
        manifest.complete = true;
        manifest.write(path)
    }

    fn is_exported(&self, found: &Manifest) -> bool {
        let outline = |manifest: &Manifest| {
            let agent =
                |it: &AgentEntry| (it.name.clone(), manifest.games_of(it), it.partial, it.dropped);
            (Vec::from_iter(manifest.agents.iter().map(agent)), manifest.stop.clone())
        };
        let is_vouched_for = |(old, new): (&AgentEntry, _)| old.other_fingerprint(new).is_some();
        found.complete
            && !found.agents.iter().zip(&self.manifest.agents).any(is_vouched_for)
            && outline(found) == outline(&self.manifest)
            && EXPORTS.is_whole(&self.path, found)
    }

    /// Leaves the run as it was `found`, but for a config that may ask for other figures.
    fn keep(&mut self, found: Manifest) -> Result<()> {
        let new = std::mem::replace(&mut self.manifest, found);
        let settings = |run: &Manifest| {
            let all = run.overrides.settings.clone().into_iter();
            Vec::from_iter(all.filter(|setting| setting.contains("figures")))
        };
        if new.config == self.manifest.config && settings(&new) == settings(&self.manifest) {
            return Ok(());
        }
        DERIVED.remove(&self.path, &self.manifest, &self.watch)?;
        let Manifest { environment, other_environments, files, record, .. } = self.manifest.clone();
        self.manifest =
            Manifest { complete: true, environment, other_environments, files, record, ..new };
        self.manifest.write(&self.path)
    }

    fn check_in_place(&self) -> Result<()> {
        if self.is_in_place() { Ok(()) } else { Err(moved(&self.path)) }
    }
}
