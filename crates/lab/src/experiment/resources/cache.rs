//! The cache: one folder for each solution, set of tables, network or book.

use std::env;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::files::FolderLock;
use crate::base::watch::Watch;

const HELP: &str = "set LAB_CACHE_DIR to a folder that you can write to";
const LOCK_POLL: Duration = Duration::from_millis(100);

/// What reading a cached file gave.
pub(crate) enum Found<T> {
    Sound(T),
    Missing,
    Damaged(String),
}

impl<T> Found<T> {
    /// What there is to use, for a caller that will otherwise build it.
    pub(crate) fn usable(self, watch: &Watch) -> Option<T> {
        match self {
            Self::Sound(value) => return Some(value),
            Self::Damaged(cause) => watch.warn(format!("{cause}; building it again")),
            Self::Missing => {}
        }
        None
    }
}

/// The folder of all entries. It need not exist yet.
pub(crate) fn cache_folder() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let users_cache = || {
        let named = variable(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
        named.or(env::home_dir().map(|home| home.join(".cache")))
    };
    let folder = variable("LAB_CACHE_DIR").or_else(|| Some(users_cache()?.join("2048-lab")));
    folder.ok_or_else(|| Error::input("there is no cache folder").with_help(HELP))
}

/// The folder of one entry. It need not exist yet.
pub(crate) fn entry(name: &str) -> Result<PathBuf> {
    Ok(cache_folder()?.join(name))
}

/// Reads the entry in `folder`, or builds it. Of several processes, one builds and the rest wait.
pub(crate) fn read_or_build<T>(
    folder: &Path,
    watch: &Watch,
    read: impl Fn() -> Result<Found<T>>,
    build: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // Files appear whole, so reading needs no lock, and works in a read-only cache.
    if let Found::Sound(value) = read()? {
        return Ok(value);
    }
    let _lock = wait_for_lock(folder, watch)?;
    read()?.usable(watch).map_or_else(build, Ok)
}

fn wait_for_lock(folder: &Path, watch: &Watch) -> Result<FolderLock> {
    let try_lock = || FolderLock::take(folder, watch).map_err(|error| error.with_help(HELP));
    if let Some(lock) = try_lock()? {
        return Ok(lock);
    }
    watch.note(format!("Waiting for another process to finish {}", folder.display()));
    loop {
        thread::sleep(LOCK_POLL);
        watch.check()?;
        if let Some(lock) = try_lock()? {
            return Ok(lock);
        }
    }
}
