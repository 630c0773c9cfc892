//! A folder that has all of its games, while its summary, plots and report are made.

use std::path::{Path, PathBuf};

use super::owned_files::{self, DERIVED};
use super::{Manifest, layout};
use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, Ledger};
use crate::base::watch::Watch;

/// It stays locked until this is dropped.
pub(crate) struct Finished {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    pub(super) lock: FolderLock,
}

impl Finished {
    /// Whether the summary, every plot and the report are there.
    pub(crate) fn has_derived_files(&self) -> bool {
        DERIVED.is_whole(&self.path, &self.manifest)
    }

    /// Takes note of the plots that are about to be drawn. The report must be written last.
    pub(crate) fn start_deriving(&mut self, plots: &[PathBuf], watch: &Watch) -> Result<()> {
        if !self.lock.is_in_place() {
            return Err(moved(&self.path));
        }
        Ledger::open(&self.path, watch).remove(&self.path.join(layout::REPORT))?;
        owned_files::list(&self.path, &mut self.manifest, as_listed(plots))
    }
}

fn as_listed(plots: &[PathBuf]) -> Vec<String> {
    let name =
        |plot: &PathBuf| Some(format!("{}/{}", layout::PLOTS_FOLDER, plot.file_name()?.to_str()?));
    plots.iter().filter_map(name).collect()
}

pub(super) fn moved(folder: &Path) -> Error {
    let folder = folder.display();
    Error::failed(format!(
        "{folder} was deleted, moved or replaced while the run was writing to it"
    ))
}
