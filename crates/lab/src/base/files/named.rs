//! Whether a file that the user named may be written at all.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path};

use super::draft::folder_of;
use crate::base::error::{Error, Result};

/// How much of a file tells its kind.
const TELLING_BYTES: u64 = 4096;

/// What a command writes, and how an earlier file of that kind is told from any other.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// With its article, as in `a weights file`.
    pub(crate) name: &'static str,
    /// Judges a file's first 4 kB, in which bytes that are not UTF-8 read as `\u{fffd}`.
    pub(crate) begins: fn(&str) -> bool,
}

/// Refuses all but a new name, an empty file, or a file of the `kind` that is to be written, and
/// refuses the command's `inputs`. The folder must exist.
pub(crate) fn check_replaceable(path: &Path, kind: FileKind, inputs: &[&Path]) -> Result<()> {
    let refuse =
        |reason: &str| Error::input(format!("will not write {}: {reason}", path.display()));
    let folder = folder_of(path);
    let ends_as_folder = path.to_string_lossy().ends_with(path::is_separator);
    if ends_as_folder || path.file_name().is_none() || (path.exists() && !path.is_file()) {
        return Err(refuse("it is not a file").with_help("name a file"));
    }
    if !folder.is_dir() {
        return Err(refuse(&format!("there is no folder {}", folder.display())));
    }
    if !path.exists() {
        return Ok(());
    }
    let is_input = |input: &&Path| input.is_file() && is_same_file(input, path);
    if inputs.iter().any(is_input) {
        return Err(refuse("it is an input of this command").with_help("choose another name"));
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(TELLING_BYTES).read_to_end(&mut start))
        .map_err(Error::reading(path))?;
    if start.is_empty() || (kind.begins)(&String::from_utf8_lossy(&start)) {
        return Ok(());
    }
    Err(refuse(&format!("it exists, and is not {}", kind.name))
        .with_help("move it, or choose another name"))
}

/// A path for a file that others may read. An absolute one would give the user's folders away, so
/// it is cut to the part below the current folder, or else to its last name.
pub(crate) fn fit_to_share(path: &Path) -> String {
    let below = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    let short = below.filter(|it| *it != Path::new("")).or(path.file_name().map(Path::new));
    short.filter(|_| path.is_absolute()).unwrap_or(path).display().to_string()
}

/// Whether both paths exist and lead to one file or folder, however they are spelled or linked.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_nothing_or_a_file_of_the_same_kind_that_is_no_input_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for (name, content) in [("old", "<svg>"), ("input", "<svg>"), ("empty", ""), ("mine", "x")]
        {
            fs::write(path(name), content).unwrap();
        }
        fs::hard_link(path("input"), path("link")).unwrap();
        let kind = FileKind { name: "a picture", begins: |start| start.starts_with("<svg") };
        let check = |name| check_replaceable(&path(name), kind, &[&path("input")]);
        for name in ["new", "old", "empty"] {
            check(name).unwrap();
        }
        for (name, reason) in [
            ("mine", "is not a picture"),
            ("./input", "is an input"),
            ("link", "is an input"),
            ("nodir/new", "there is no folder"),
            ("new/", "not a file"),
            (".", "not a file"),
        ] {
            assert!(check(name).unwrap_err().to_string().contains(reason), "{name}");
        }
    }
}
