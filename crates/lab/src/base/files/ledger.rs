//! The one rule for users' files: only what is still as the lab wrote it is replaced or removed.
//! Anything else is first copied to the folder `set-aside` beside it.
//!
//! A hidden file in each folder has a line `HASH NAME` for each write, and `- NAME` for each
//! removal. The line goes before the write, so a kill leaves no file unaccounted for, and a line
//! that is lost costs only a needless copy.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::draft::{self, Draft, Sink, failure, folder_of, mode, remove_drafts};
use crate::base::error::{Error, Result};
use crate::base::text::human;
use crate::base::watch::Watch;

const LEDGER: &str = ".2048-lab-written";
const ASIDE: &str = "set-aside";
/// Begins the name under which a link, or a file with a mode of its own, waits to be written again.
const PARKED: &str = ".2048-lab-parked-";

/// What the lab wrote in one folder. When it is dropped, it warns of what it set aside.
pub(crate) struct Ledger {
    folder: PathBuf,
    /// By name, the hashes of the last two writes, since the later one may not have happened.
    written: BTreeMap<String, [u64; 2]>,
    syncs: bool,
    set_aside: Vec<PathBuf>,
    watch: Watch,
}

impl Ledger {
    /// It also clears the drafts that killed writers left in the folder.
    pub(crate) fn open(folder: &Path, watch: &Watch) -> Self {
        let (folder, written) = (Path::new(".").join(folder), BTreeMap::new());
        let watch = watch.clone();
        let mut ledger = Self { folder, written, syncs: true, set_aside: Vec::new(), watch };
        remove_drafts(&ledger.folder);
        let file = ledger.folder.join(LEDGER);
        let text = fs::read_to_string(&file).unwrap_or_default();
        for (hash, name) in text.lines().filter_map(|line| line.split_once(' ')) {
            ledger.remember(name, u64::from_str_radix(hash, 16).ok());
        }
        if text.lines().count() > 4 * ledger.written.len() + 16 {
            let lines =
                ledger.written.iter().flat_map(|(name, all)| all.map(|it| line(name, Some(it))));
            let _stays_long = draft::write_atomically(&file, String::from_iter(lines));
        }
        ledger
    }

    /// That of the folder which holds `path`.
    pub(crate) fn beside(path: &Path, watch: &Watch) -> Self {
        Self::open(path.parent().unwrap_or(path), watch)
    }

    /// For thousands of small files, which are not worth a wait for the disk each.
    pub(crate) fn without_syncing(mut self) -> Self {
        self.syncs = false;
        self
    }

    /// Whether the lab wrote the file, whatever has become of it since.
    pub(crate) fn knows(&self, path: &Path) -> bool {
        self.written.contains_key(&name_of(path))
    }

    /// Replaces the file at `path`, which must be in this ledger's folder.
    pub(crate) fn write(&mut self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(path, |file| file.write_all(content.as_ref())).map(drop)
    }

    /// The same, with a `fill` as for [`draft::write_atomically_with`].
    pub(crate) fn write_with(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut Sink) -> io::Result<()>,
    ) -> Result<Growing> {
        let parked = parked(path);
        let old = if is_there(&parked) && !is_there(path) { &parked } else { path };
        let write = || {
            if old.is_symlink() {
                remove_drafts(folder_of(&draft::target_of(old)?));
            }
            let draft = Draft::new(old)?;
            let hash = draft.fill(fill)?;
            if self.syncs {
                draft.file.as_file().sync_all()?;
            }
            self.rescue(path, old, Some(hash.digest()))?;
            self.record(path, Some(hash.digest()))?;
            draft.commit()?;
            if old != path {
                fs::rename(old, path)?;
            }
            Ok(Growing { path: path.into(), hash })
        };
        write().map_err(failure(path))
    }

    /// Counts a file as the lab's, which has written it in another way.
    pub(crate) fn adopt(&mut self, path: &Path) -> Result<()> {
        let recorded = hash_of(path).and_then(|hash| self.record(path, hash));
        recorded.map_err(Error::writing(path))
    }

    /// Removes a file. Its link or its mode comes back when it is next written.
    pub(crate) fn remove(&mut self, path: &Path) -> Result<()> {
        let mut remove = || {
            self.rescue(path, path, None)?;
            if path.is_symlink()
                || mode(path) != mode(Draft::new(&self.folder.join(PARKED))?.file.path())
            {
                return fs::rename(path, parked(path));
            }
            fs::remove_file(path)?;
            self.record(path, None)
        };
        if is_there(path) { remove().map_err(Error::writing(path)) } else { Ok(()) }
    }

    /// Copies `old`, the content of `path`, unless nothing would be lost with it.
    fn rescue(&mut self, path: &Path, old: &Path, next: Option<u64>) -> io::Result<()> {
        let Some(hash) = hash_of(old)? else { return Ok(()) };
        let is_ours = self.written.get(&name_of(path)).is_some_and(|all| all.contains(&hash));
        if !is_ours && Some(hash) != next {
            let first = path.with_file_name(ASIDE).join(name_of(path));
            let extension = path.extension().unwrap_or_default();
            let later = (2..)
                .map(|at| first.with_extension(at.to_string()).with_added_extension(extension));
            let copy = [first.clone()].into_iter().chain(later).find(|copy| !is_there(copy));
            let copy = copy.expect("the numbers do not end");
            fs::create_dir_all(folder_of(&copy))?;
            draft::write_atomically_with(&copy, |file| {
                mode(old).map_or(Ok(()), |mode| file.get_ref().0.set_permissions(mode))?;
                io::copy(&mut File::open(old)?, file).map(drop)
            })
            .map_err(|error| io::Error::other(error.to_string()))?;
            self.set_aside.push(copy);
        }
        self.record(path, Some(hash))
    }

    fn record(&mut self, path: &Path, hash: Option<u64>) -> io::Result<()> {
        if self.written.get(&name_of(path)).map(|hashes| hashes[1]) == hash {
            return Ok(());
        }
        self.remember(&name_of(path), hash);
        append_line(path, hash)
    }

    fn remember(&mut self, name: &str, hash: Option<u64>) {
        let last = self.written.remove(name).map(|hashes| hashes[1]);
        self.written.extend(hash.map(|hash| (name.into(), [last.unwrap_or(hash), hash])));
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        let (what, place) = match &self.set_aside[..] {
            [] => return,
            [copy] => ("a file that may hold edits of yours is now".into(), copy.as_path()),
            [first, ..] => {
                let files = human::counted(self.set_aside.len() as u64, "file");
                (format!("{files} that may hold edits of yours are now in"), folder_of(first))
            }
        };
        self.watch.warn(format!("{what} {}", place.display()));
    }
}

/// A file that was just written, and that stays the lab's as it grows.
pub(crate) struct Growing {
    path: PathBuf,
    hash: Xxh3Default,
}

impl Growing {
    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.hash.update(bytes);
        let append = || match File::options().append(true).open(&self.path) {
            // Rows without their header would be worse than no file.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            file => append_line(&self.path, Some(self.hash.digest())).and(file)?.write_all(bytes),
        };
        append().map_err(Error::writing(&self.path))
    }
}

/// Writes one file by the rule. The folder must exist.
pub(crate) fn replace(path: &Path, watch: &Watch, content: impl AsRef<[u8]>) -> Result<()> {
    Ledger::beside(path, watch).write(path, content)
}

/// The same, with a `fill` as for [`draft::write_atomically_with`].
pub(crate) fn replace_with(
    path: &Path,
    watch: &Watch,
    fill: impl FnOnce(&mut Sink) -> io::Result<()>,
) -> Result<()> {
    Ledger::beside(path, watch).write_with(path, fill).map(drop)
}

fn append_line(path: &Path, hash: Option<u64>) -> io::Result<()> {
    let mut ledger = File::options().append(true).create(true).open(path.with_file_name(LEDGER))?;
    ledger.write_all(line(&name_of(path), hash).as_bytes())
}

fn line(name: &str, hash: Option<u64>) -> String {
    hash.map_or(format!("- {name}\n"), |hash| format!("{hash:016x} {name}\n"))
}

/// `None` if there is no content.
fn hash_of(path: &Path) -> io::Result<Option<u64>> {
    path.metadata().is_ok_and(|it| it.len() > 0).then(|| draft::hash_of(path)).transpose()
}

/// On one line.
fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace(['\n', '\r'], " ")
}

fn parked(path: &Path) -> PathBuf {
    path.with_file_name(format!("{PARKED}{}", name_of(path)))
}

/// A link that leads nowhere is there too.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
