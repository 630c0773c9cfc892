//! One writer for a folder.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::draft::{remove_drafts, remove_if_present};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

const LOCK_FILE: &str = ".2048-lab-lock";

/// The right to write to a folder, held until it is dropped or the process ends, however that
/// comes about. Where the file system has no locks, everyone gets it, with a warning.
pub(crate) struct FolderLock {
    folder: PathBuf,
    file: same_file::Handle,
}

impl FolderLock {
    /// Makes the folder if need be and locks it, or gives `None` if another process holds it.
    pub(crate) fn take(folder: &Path, watch: &Watch) -> Result<Option<Self>> {
        Self::take_with(folder, watch, File::try_lock)
    }

    /// Whether a process holds the folder now. This writes nothing.
    pub(crate) fn is_taken(folder: &Path) -> bool {
        File::open(folder.join(LOCK_FILE))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Whether the folder's path still leads to the folder that was locked.
    pub(crate) fn is_in_place(&self) -> bool {
        same_file::Handle::from_path(self.folder.join(LOCK_FILE)).is_ok_and(|now| now == self.file)
    }

    fn take_with(
        folder: &Path,
        watch: &Watch,
        try_lock: impl FnOnce(&File) -> Result<(), TryLockError>,
    ) -> Result<Option<Self>> {
        let name = folder.display();
        let file = fs::create_dir_all(folder)
            .and_then(|()| File::create(folder.join(LOCK_FILE)))
            .and_then(same_file::Handle::from_file)
            .map_err(|cause| Error::input(format!("cannot write to {name}: {cause}")))?;
        match try_lock(file.as_file()) {
            Ok(()) => remove_drafts(folder),
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => watch.warn(format!(
                "cannot lock {name} ({cause}); let no second lab process write there"
            )),
        }
        Ok(Some(Self { folder: folder.to_owned(), file }))
    }

    /// Gives the lock up, and removes the folder unless something else is in it.
    pub(crate) fn remove_folder(self) -> Result<()> {
        remove_if_present(&self.folder.join(LOCK_FILE))?;
        drop(self.file);
        let _stays = fs::remove_dir(&self.folder);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::mpsc;

    use super::*;
    use crate::base::watch::Observer;

    #[test]
    fn a_folder_has_one_holder_who_clears_the_labs_drafts_alone() {
        let parent = tempfile::tempdir().unwrap();
        let (folder, watch) = (&parent.path().join("run"), &Watch::default());
        fs::create_dir(folder).unwrap();
        let files = [".2048-lab-draft-Ab12Cd", ".draft-thesis"].map(|it| folder.join(it));
        files.iter().for_each(|file| fs::write(file, "half").unwrap());
        let lock = FolderLock::take(folder, watch).unwrap().unwrap();
        assert_eq!(files.map(|file| file.exists()), [false, true]);
        assert!(FolderLock::is_taken(folder) && lock.is_in_place());
        assert!(FolderLock::take(folder, watch).unwrap().is_none());

        fs::remove_dir_all(folder).unwrap();
        let second = FolderLock::take(folder, watch).unwrap().unwrap();
        assert!(!lock.is_in_place());
        second.remove_folder().unwrap();
        assert!(!folder.exists());
    }

    #[test]
    fn a_file_system_without_locks_gets_a_warning() {
        struct Warnings(mpsc::Sender<String>);
        impl Observer for Warnings {
            fn warn(&self, message: &str) {
                self.0.send(message.to_owned()).unwrap();
            }
        }
        let (folder, (sender, warnings)) = (tempfile::tempdir().unwrap(), mpsc::channel());
        let no_locks = |_: &File| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let lock = FolderLock::take_with(folder.path(), &Watch::new(Warnings(sender)), no_locks);
        assert!(lock.unwrap().is_some());
        assert!(warnings.try_recv().unwrap().starts_with("cannot lock"));
    }
}
