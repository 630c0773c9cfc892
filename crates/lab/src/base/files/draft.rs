//! Replacing a file in one step: a reader, or a crash, sees the old content or the new.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3Default;

use crate::base::error::{Error, Result};

/// Begins the name of a file that is being written, and that of no user's file.
const PREFIX: &str = ".2048-lab-draft-";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where the content of a file goes.
pub(crate) type Sink<'a> = BufWriter<Hashing<&'a File>>;

/// A writer, and the hash of all that it took.
pub(crate) struct Hashing<W>(pub(super) W, pub(super) Xxh3Default);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) fn hash_of(path: &Path) -> io::Result<u64> {
    let mut sink = Hashing(io::sink(), Xxh3Default::new());
    io::copy(&mut File::open(path)?, &mut sink).map(|_| sink.1.digest())
}

/// The next content of a file. It is locked, which tells it from a draft whose writer was killed.
pub(super) struct Draft {
    pub(super) file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// For the file that `path` leads to through any symbolic links, and with that file's mode.
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let target = target_of(path)?;
        loop {
            // Made as any new file is, since a temporary file would be private to its owner.
            let file = tempfile::Builder::new()
                .prefix(PREFIX)
                .make_in(folder_of(&target), |draft| File::create_new(draft))?;
            let _unsupported = file.as_file().lock();
            // Until it was locked, another process could take it for abandoned.
            if file.path().exists() {
                mode(&target).map_or(Ok(()), |mode| file.as_file().set_permissions(mode))?;
                return Ok(Self { file, target });
            }
        }
    }

    /// Returns the hash of what `fill` wrote.
    pub(super) fn fill(
        &self,
        fill: impl FnOnce(&mut Sink) -> io::Result<()>,
    ) -> io::Result<Xxh3Default> {
        let mut sink = BufWriter::new(Hashing(self.file.as_file(), Xxh3Default::new()));
        fill(&mut sink)?;
        Ok(sink.into_inner().map_err(io::IntoInnerError::into_error)?.1)
    }

    pub(super) fn commit(self) -> io::Result<()> {
        Ok(self.file.persist(self.target).map(drop)?)
    }
}

/// Replaces one of the lab's working files, which no user edits. The folder must exist.
pub(crate) fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_atomically_with(path, |file| file.write_all(content.as_ref()))
}

/// The same for content too large to hold in memory. `fill` may fail with one of the lab's errors
/// in [`io::Error::other`], which is then returned as it is.
pub(crate) fn write_atomically_with(
    path: &Path,
    fill: impl FnOnce(&mut Sink) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let draft = Draft::new(path)?;
        draft.fill(fill)?;
        draft.file.as_file().sync_all()?;
        draft.commit()
    };
    write().map_err(failure(path))
}

pub(super) fn failure(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| cause.downcast().unwrap_or_else(Error::writing(path))
}

/// Runs `read` again until no other process has replaced `witness` in the meantime.
pub(crate) fn read_steadily<T>(witness: Option<&Path>, mut read: impl FnMut() -> T) -> T {
    let version = || Handle::from_path(witness?).ok();
    loop {
        let (before, outcome) = (version(), read());
        if before == version() {
            return outcome;
        }
    }
}

/// Removes the drafts in `folder` whose writers were killed. One that it may not remove stays.
pub(super) fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock_shared().is_ok()
        {
            let _stays = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path)(cause)),
        _ => Ok(()),
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn mode(path: &Path) -> Option<Permissions> {
    Some(path.metadata().ok()?.permissions())
}

/// The end of a chain of symbolic links, which need not exist.
pub(super) fn target_of(path: &Path) -> io::Result<PathBuf> {
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let mut chain = std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS);
    chain.find(|path| !path.is_symlink()).ok_or_else(|| io::Error::other("its links form a loop"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("summary.csv");
        write_atomically(&path, "old").unwrap();
        let failed = write_atomically_with(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("summary.csv"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_draft_that_is_being_written_is_not_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let clear = |_: &mut Sink| {
            remove_drafts(folder.path());
            Ok(())
        };
        write_atomically_with(&folder.path().join("moves.csv"), clear).unwrap();
    }

    #[test]
    fn a_reading_that_a_replacement_overtook_is_repeated() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("manifest.json");
        write_atomically(&path, "old").unwrap();
        let read = || {
            let text = fs::read_to_string(&path).unwrap();
            if text == "old" {
                write_atomically(&path, "new").unwrap();
            }
            text
        };
        assert_eq!(read_steadily(Some(&path), read), "new");
    }
}
