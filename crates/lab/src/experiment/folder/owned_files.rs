//! Which files in a result folder are made from its games, and go when those change.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::layout;
use super::manifest::Manifest;
use crate::base::error::Result;
use crate::base::files::Ledger;
use crate::base::watch::Watch;

/// Some of the files that are made from the journal.
pub(super) struct Stage {
    /// The one that is written last comes first, so that its absence marks the stage as unfinished.
    files: &'static [&'static str],
    /// Of this folder, only the files that the manifest lists or that the lab has added since.
    subfolder: &'static str,
}

/// What the writer exports, apart from `games.csv`. That is replaced in one step, and never missing.
pub(super) const EXPORTS: Stage =
    Stage { files: &[layout::LATENCY_LOG, layout::LATENCY], subfolder: layout::LATENCY_FOLDER };
/// What is derived from those exports.
pub(super) const DERIVED: Stage =
    Stage { files: &[layout::REPORT, layout::SUMMARY], subfolder: layout::PLOTS_FOLDER };

impl Stage {
    pub(super) fn is_whole(&self, folder: &Path, manifest: &Manifest) -> bool {
        let names = self.files.iter().copied().chain(self.listed(manifest));
        manifest.files.is_some()
            && names.chain([layout::GAMES]).all(|name| folder.join(name).exists())
    }

    pub(super) fn remove(&self, folder: &Path, manifest: &Manifest, watch: &Watch) -> Result<()> {
        let mut ledger = Ledger::open(folder, watch);
        self.files.iter().try_for_each(|name| ledger.remove(&folder.join(name)))?;
        let mut ledger = Ledger::open(&folder.join(self.subfolder), watch);
        // A listed name counts only if it is found, so that no manifest reaches outside the folder.
        let listed = HashSet::<_>::from_iter(self.listed(manifest).map(|name| folder.join(name)));
        let mut files = self.found(folder);
        files.retain(|file| listed.contains(file) || ledger.knows(file));
        files.iter().try_for_each(|file| ledger.remove(file))
    }

    fn listed<'m>(&self, manifest: &'m Manifest) -> impl Iterator<Item = &'m str> {
        let names = manifest.files.iter().flatten().map(String::as_str);
        names.filter(|name| name.starts_with(self.subfolder))
    }

    fn found(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder.join(self.subfolder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    }
}

/// The first thing in a folder without a run that a run would write over.
pub(super) fn in_the_way(folder: &Path) -> Option<String> {
    let fixed = [layout::MANIFEST, layout::JOURNAL, layout::PROGRAM_LOG, layout::GAMES];
    let files = fixed.iter().chain(EXPORTS.files).chain(DERIVED.files).map(|it| folder.join(it));
    let files = files.filter(|file| file.metadata().is_ok_and(|it| it.len() > 0));
    let mut inner = [EXPORTS.found(folder), DERIVED.found(folder)].concat();
    inner.retain(|file| file.file_name().is_some_and(|it| !it.to_string_lossy().starts_with('.')));
    Some(files.chain(inner).next()?.strip_prefix(folder).ok()?.display().to_string())
}

/// Adds `names` to the manifest's files, and takes out those that have been deleted.
pub(super) fn list(folder: &Path, manifest: &mut Manifest, names: Vec<String>) -> Result<()> {
    let mut files = manifest.files.take().unwrap_or_default();
    files.retain(|name| folder.join(name).exists());
    files.extend(names);
    files.sort();
    files.dedup();
    manifest.files = Some(files);
    manifest.write(folder)
}

/// If `folder` is a result folder, or the `plots` of one: that run's folder, and the report or the
/// plots that the run keeps here.
pub(crate) fn shown_in(folder: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    if Manifest::read(&real).is_ok() {
        return Some((real, vec![folder.join(layout::REPORT)]));
    }
    let run = real.parent().filter(|_| real.ends_with(layout::PLOTS_FOLDER))?;
    let manifest = Manifest::read(run).ok()?;
    let plots = DERIVED.listed(&manifest).filter_map(|name| Path::new(name).file_name());
    Some((run.into(), plots.map(|name| folder.join(name)).collect()))
}
