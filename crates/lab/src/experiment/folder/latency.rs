//! Each agent's histogram of time per move, as CSV and in HdrHistogram's own formats.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use hdrhistogram::Histogram;
use hdrhistogram::serialization::V2DeflateSerializer;
use hdrhistogram::serialization::interval_log::{IntervalLogWriterBuilder, Tag};

use super::journal::Journal;
use super::{Bundle, Manifest, layout};
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, Ledger};
use crate::base::text::{FileNames, cells};
use crate::base::watch::Watch;

pub(super) const TABLE: FileKind =
    FileKind { name: "a table of percentiles", begins: |start| start.starts_with(HEADING) };

const HEADING: &str = "       Value     Percentile TotalCount 1/(1-Percentile)\n\n";
const TICKS_PER_HALF_DISTANCE: u32 = 5;
/// HdrHistogram's text formats are read as milliseconds by its plotters.
const NS_PER_MS: f64 = 1e6;

/// The files that [`export`] writes into the folder of tables, as the manifest lists them.
pub(super) fn table_files(manifest: &Manifest) -> Vec<String> {
    let mut names = FileNames::default();
    manifest.agents.iter().map(|agent| table_file(&names.claim(&agent.name))).collect()
}

fn table_file(stem: &str) -> String {
    format!("{}/{stem}.hgrm", layout::LATENCY_FOLDER)
}

/// Writes all three formats, with one agent's histogram in memory at a time.
pub(super) fn export(
    folder: &Path,
    manifest: &Manifest,
    journal: &Journal,
    watch: &Watch,
) -> Result<()> {
    let tables = folder.join(layout::LATENCY_FOLDER);
    fs::create_dir_all(&tables).map_err(Error::writing(&tables))?;
    let (mut log, mut serializer) = (Vec::new(), V2DeflateSerializer::new());
    let (mut ledger, mut tables) =
        (Ledger::open(folder, watch), Ledger::open(&tables, watch).without_syncing());
    ledger.write_with(&folder.join(layout::LATENCY), |csv| {
        writeln!(csv, "agent,value_ns,count")?;
        let mut log = IntervalLogWriterBuilder::new()
            .add_comment("Time per move in nanoseconds, one tagged interval for each agent")
            .with_start_time(UNIX_EPOCH)
            .with_max_value_divisor(NS_PER_MS)
            .begin_log_with(&mut log, &mut serializer)?;
        let mut names = FileNames::default();
        for agent in &manifest.agents {
            let histogram = total(journal, &agent.name).map_err(io::Error::other)?;
            let name = cells([&agent.name]);
            for bucket in histogram.iter_recorded() {
                writeln!(csv, "{name},{},{}", bucket.value_iterated_to(), bucket.count_at_value())?;
            }
            let stem = names.claim(&agent.name);
            tables
                .write(&folder.join(table_file(&stem)), percentile_table(&histogram))
                .map_err(io::Error::other)?;
            // A stem has no spaces or semicolons, and a tag may have no spaces or commas.
            let tag = stem.replace(',', ";");
            let thinking = Duration::from_nanos((histogram.mean() * histogram.len() as f64) as u64);
            log.write_histogram(&histogram, Duration::ZERO, thinking, Tag::new(&tag))
                .map_err(io::Error::other)?;
        }
        Ok(())
    })?;
    ledger.write(&folder.join(layout::LATENCY_LOG), log)
}

fn total(journal: &Journal, agent: &str) -> Result<Histogram<u64>> {
    let mut total = Bundle::new(agent).latency;
    for place in journal.places_of(agent) {
        total.add(journal.read(place)?.latency).map_err(Error::failed)?;
    }
    Ok(total)
}

/// The `.hgrm` format.
fn percentile_table(histogram: &Histogram<u64>) -> String {
    let mut text = HEADING.to_owned();
    let mut count = 0;
    for step in histogram.iter_quantiles(TICKS_PER_HALF_DISTANCE) {
        count += step.count_since_last_iteration();
        let (value, share) = (step.value_iterated_to() as f64, step.quantile_iterated_to());
        text += &format!("{:12.6} {share:14.12} {count:10}", value / NS_PER_MS);
        if share < 1.0 {
            text += &format!(" {:14.2}", 1.0 / (1.0 - share));
        }
        text.push('\n');
    }
    let [mean, deviation, max] =
        [histogram.mean(), histogram.stdev(), histogram.max() as f64].map(|ns| ns / NS_PER_MS);
    let buckets = usize::from(histogram.buckets());
    let sub_buckets = 2 * histogram.distinct_values() / (buckets + 1);
    text + &format!(
        "#[Mean    = {mean:12.6}, StdDeviation   = {deviation:12.6}]\n\
         #[Max     = {max:12.6}, Total count    = {count:12}]\n\
         #[Buckets = {buckets:12}, SubBuckets     = {sub_buckets:12}]\n"
    )
}
