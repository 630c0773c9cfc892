//! `programs.log`: what outside programs wrote to their standard error.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use search::Log;

use super::layout;
use crate::base::text::human;
use crate::base::watch::Watch;

/// A program that prints a line for every move must not fill the disk.
const MOST_BYTES: u64 = 16 << 20;

enum State {
    Unopened,
    Open { file: File, bytes: u64 },
    Closed,
}

/// A log that makes its file in `folder` when the first text comes, and then points to it.
pub(super) fn in_folder(folder: &Path, watch: &Watch) -> Log {
    let path = folder.join(layout::PROGRAM_LOG);
    let (state, watch) = (Mutex::new(State::Unopened), watch.clone());
    Log::new(move |source, text| {
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        let warning = state.write(&path, source, text).unwrap_or_else(|cause| {
            *state = State::Closed;
            Some(format!("no more is written to {}: {cause}", path.display()))
        });
        drop(state);
        warning.inspect(|warning| watch.warn(warning));
    })
}

impl State {
    /// Returns what the user should be told.
    fn write(&mut self, path: &Path, source: &str, text: &str) -> io::Result<Option<String>> {
        let mut warning = None;
        if let Self::Unopened = self {
            let file = File::options().create(true).append(true).open(path)?;
            *self = Self::Open { file, bytes: 0 };
            warning = Some(format!("`{source}` wrote to standard error; see {}", path.display()));
        }
        if let Self::Open { file, bytes } = self {
            let lines = String::from_iter(text.lines().map(|line| format!("{source}: {line}\n")));
            *bytes += lines.len() as u64;
            if *bytes > MOST_BYTES {
                return Err(io::Error::other(format!("a run keeps {}", human::bytes(MOST_BYTES))));
            }
            file.write_all(lines.as_bytes())?;
        }
        Ok(warning)
    }
}
