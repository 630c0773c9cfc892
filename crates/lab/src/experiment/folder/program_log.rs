//! `programs.log`: what outside programs wrote to their standard error.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use search::Log;

use super::layout;
use crate::base::text::human;
use crate::base::watch::Watch;

/// A program that prints a line for every move must not fill the disk.
const MOST_BYTES: u64 = 16 << 20;

/// A log that makes its file in `folder` when the first text comes, and then points to it.
pub(super) fn in_folder(folder: &Path, watch: &Watch) -> Log {
    let (path, watch) = (folder.join(layout::PROGRAM_LOG), watch.clone());
    let written = AtomicU64::new(0);
    Log::new(move |source, text| {
        let lines = String::from_iter(text.lines().map(|line| format!("{source}: {line}\n")));
        let before = written.fetch_add(lines.len() as u64, Ordering::Relaxed);
        if lines.is_empty() || before > MOST_BYTES {
            return;
        }
        let file = File::options().create(true).append(true).open(&path);
        let outcome = file.and_then(|mut file| file.write_all(lines.as_bytes()));
        let path = path.display();
        if let Err(cause) = outcome {
            written.fetch_add(MOST_BYTES, Ordering::Relaxed);
            watch.warn(format!("no more is written to {path}: {cause}"));
        } else if before + lines.len() as u64 > MOST_BYTES {
            watch.warn(format!("no more is written to {path} than {}", human::bytes(MOST_BYTES)));
        } else if before == 0 {
            watch.warn(format!("`{source}` wrote to standard error; see {path}"));
        }
    })
}
