//! Taking a result folder for this process alone, and judging what it holds. Nothing here changes it.

use std::path::{Path, PathBuf};

use search::Blueprint;

use super::differences::differences;
use super::growth::{Earlier, START_AGAIN};
use super::journal::Journal;
use super::{AgentEntry, Manifest, layout, owned_files};
use crate::base::error::{Error, Result};
use crate::base::files::FolderLock;
use crate::base::watch::Watch;

/// A locked folder.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(super) lock: FolderLock,
    /// The manifest as it was found, which lists the files to remove.
    pub(super) found: Option<Manifest>,
    /// The run to carry on with.
    pub(super) earlier: Option<Earlier>,
    pub(super) watch: Watch,
}

impl Folder {
    /// Makes the folder if need be, and locks it. With `fresh`, the games in it count for nothing.
    pub(crate) fn claim(path: &Path, fresh: bool, watch: &Watch) -> Result<Self> {
        // Before the lock, so that a folder of something else is left as it was.
        if !FolderLock::is_taken(path) {
            check_is_ours(path)?;
        }
        let lock = FolderLock::take(path, watch)?.ok_or_else(|| in_use(path))?;
        let found = match Manifest::read(path) {
            Err(error) if !fresh && path.join(layout::MANIFEST).exists() => return Err(error),
            found => found.ok(),
        };
        if fresh && found.is_none() && path.join(layout::PLOTS_FOLDER).exists() {
            watch.warn(format!(
                "no manifest says which plots and histograms in {} are the lab's, so old ones stay",
                path.display()
            ));
        }
        let earlier = if fresh { None } else { Earlier::read(path, found.as_ref())? };
        Ok(Self { path: path.to_owned(), lock, found, earlier, watch: watch.clone() })
    }

    /// The run that is here, if it has games to keep.
    pub(crate) fn earlier(&self) -> Option<&Manifest> {
        self.earlier.as_ref().map(|earlier| &earlier.manifest)
    }

    /// Completes the record of each agent that is here with the parameters that it now has.
    pub(crate) fn add_absent<'b>(&mut self, blueprint_of: impl Fn(&str) -> Option<&'b Blueprint>) {
        for agent in self.earlier.iter_mut().flat_map(|earlier| &mut earlier.manifest.agents) {
            blueprint_of(&agent.name).inspect(|blueprint| agent.add_absent(blueprint));
        }
    }

    /// Has the games of some agents count for nothing. They are deleted once new ones are saved.
    pub(crate) fn forget(&mut self, is_forgotten: impl Fn(&str) -> bool) {
        self.earlier = self.earlier.take().and_then(|earlier| earlier.without(is_forgotten));
    }

    /// Refuses `new` unless the games that are here can be a part of it.
    pub(crate) fn check(&self, new: &Manifest) -> Result<()> {
        let Some(Earlier { manifest: old, journal }) = &self.earlier else { return Ok(()) };
        let reached =
            new.agents.iter().map(|agent| journal.games_of(&agent.name).len() as u64).max();
        // Playing on would write games.csv without them, and it is their last copy.
        let is_lost = |agent: &&AgentEntry| {
            let is_short = journal.count_of(&agent.name) < old.share_of(agent);
            old.complete
                && !agent.partial
                && is_short
                && new.agents.iter().all(|it| it.name != agent.name)
        };
        let cause = if let Some(differences) = differences(old, new) {
            let problem =
                format!("{} holds a different experiment:{differences}", self.path.display());
            let help = match differences.trim_start().starts_with("agent ") {
                true => {
                    "add `--fresh --only AGENT` to play that agent again, or choose another --out"
                }
                false => START_AGAIN,
            };
            return Err(Error::input(problem).with_help(help));
        } else if old.part() != new.part() {
            format!("shard {}, not {}", old.part(), new.part())
        } else if let Some(reached) = reached.filter(|&reached| reached > new.games) {
            format!(
                "a run of {} games, which cannot shrink to {}",
                old.games.max(reached),
                new.games
            )
        } else if let Some(AgentEntry { name, .. }) = old.agents.iter().find(is_lost) {
            let problem =
                format!("its journal has lost games of `{name}`, which this run leaves out");
            let help = "run that agent too, so that they are played again";
            return Err(Error::input(problem).at(self.path.display()).with_help(help));
        } else {
            return Ok(());
        };
        Err(Error::input(format!("{} holds {cause}", self.path.display())).with_help(START_AGAIN))
    }
}

/// Refuses a folder in which a run would write over something that no run wrote.
fn check_is_ours(folder: &Path) -> Result<()> {
    if Journal::is_in(folder) {
        return Ok(());
    }
    match owned_files::in_the_way(folder) {
        Some(name) if !Manifest::read(folder).is_ok_and(|it| !it.command.is_empty()) => {
            let folder = folder.display();
            Err(Error::input(format!("{folder} holds a `{name}` that no run here wrote"))
                .with_help("choose another --out"))
        }
        _ => Ok(()),
    }
}

pub(super) fn in_use(folder: &Path) -> Error {
    Error::input(format!("another lab process is using {}", folder.display()))
        .with_help("wait for it to end, or stop it")
}
