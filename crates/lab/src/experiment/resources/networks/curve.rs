//! The learning curve: a CSV file that grows by a row for each block of episodes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use search::learning::Trainer;
use statrs::statistics::Statistics;

use crate::base::error::{Error, Result};
use crate::base::files::FileKind;
use crate::base::text::human;

const HEADER: &str = "episodes,moves,seconds,games,mean_score,score_sd\n";

pub(super) const CURVE: FileKind =
    FileKind { name: "a learning curve", begins: |start| start.starts_with(HEADER.trim_end()) };

/// `net.curve.csv` for `net.safetensors`. Any other name is kept whole, so no two share a curve.
pub(crate) fn curve_file(weights: &Path) -> PathBuf {
    match weights.extension() {
        Some(extension) if extension == "safetensors" => weights.with_extension("curve.csv"),
        _ => weights.with_added_extension("curve.csv"),
    }
}

pub(super) struct Curve {
    path: PathBuf,
    file: File,
    /// The time spent before this process took over.
    earlier_seconds: f64,
    started: Instant,
}

impl Curve {
    /// Drops the rows after `episodes`, since those blocks are about to be played again.
    pub(super) fn open(path: PathBuf, episodes: u64) -> Result<Self> {
        let open = || -> io::Result<_> {
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            let mut old = Vec::new();
            file.read_to_end(&mut old)?;
            let (length, seconds) = part_to_keep(&String::from_utf8_lossy(&old), episodes);
            file.set_len(length as u64)?;
            if length == 0 {
                file.write_all(HEADER.as_bytes())?;
            }
            Ok((file, seconds))
        };
        let (file, earlier_seconds) = open().map_err(Error::writing(&path))?;
        Ok(Self { path, file, earlier_seconds, started: Instant::now() })
    }

    /// Adds the whole games of the block that just ended, and sums them up for the progress bar.
    pub(super) fn record(&mut self, trainer: &Trainer, scores: &[u64]) -> Result<String> {
        let (episodes, moves, games) = (trainer.episodes(), trainer.moves(), scores.len());
        let seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
        let scores = || scores.iter().map(|&score| score as f64);
        let mean = scores().mean();
        let deviation = if games > 1 { format!("{:.1}", scores().std_dev()) } else { "".into() };
        let row = format!("{episodes},{moves},{seconds:.3},{games},{mean:.1},{deviation}\n");
        self.file.write_all(row.as_bytes()).map_err(Error::writing(&self.path))?;
        let speed = human::compact(moves as f64 / seconds);
        Ok(format!("(score {}, {speed} moves/s)", human::fixed(mean, 0)))
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::writing(&self.path))
    }
}

/// The length of the header and the whole rows up to `episodes`, and the last one's seconds.
fn part_to_keep(text: &str, episodes: u64) -> (usize, f64) {
    let Some(rows) = text.strip_prefix(HEADER) else { return (0, 0.0) };
    let kept = rows.split_inclusive('\n').map_while(|row| {
        let mut cells = row.strip_suffix('\n')?.split(',');
        cells.next()?.parse().ok().filter(|&played: &u64| played <= episodes)?;
        Some((row.len(), cells.nth(1)?.parse().ok()?))
    });
    kept.fold((HEADER.len(), 0.0), |(length, _), (more, seconds)| (length + more, seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_and_torn_rows_are_dropped() {
        let first = format!("{HEADER}1000,9,0.5,1000,3,1\n");
        let text = format!("{first}2000,19,1.5,1000,4,1\n30");
        assert_eq!(part_to_keep(&text, 0), (HEADER.len(), 0.0));
        assert_eq!(part_to_keep(&text, 1000), (first.len(), 0.5));
        assert_eq!(part_to_keep(&text, 3000), (text.len() - 2, 1.5));
    }
}
