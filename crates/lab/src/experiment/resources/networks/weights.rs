//! Reading weights files.

use std::fs::File;
use std::path::Path;

use search::learning::{LearnError, Network};

use crate::base::error::{Error, Result};
use crate::base::files::FileKind;
use crate::experiment::resources::memory::available_memory;

pub(crate) const WEIGHTS: FileKind =
    FileKind { name: "a weights file", begins: |start| start.contains(r#""2048-ntuple""#) };

/// Reads a weights file that the user named.
pub(crate) fn load(path: &Path) -> Result<Network> {
    read(path).map_err(|cause| refusal(path, cause))
}

pub(super) fn read(path: &Path) -> Result<Network, LearnError> {
    Network::read(File::open(path)?, available_memory())
}

/// An error that names the file and the cause.
pub(super) fn refusal(path: &Path, cause: LearnError) -> Error {
    match cause {
        LearnError::Io(cause) => Error::reading(path)(cause),
        cause => Error::input(cause).at(path.display()),
    }
}
