//! Reading `latency.csv`.

use std::collections::HashMap;
use std::path::Path;

use super::sheet::{Range, Schema, Sheet};
use crate::base::error::Result;
use crate::base::stats::Histogram;

const SCHEMA: Schema = Schema::new(
    &["agent", "value_ns", "count"],
    &[("value_ns", Range::Count), ("count", Range::Count)],
);

pub(super) struct LatencyFile {
    /// By the agent's name.
    pub(super) histograms: HashMap<String, Histogram>,
    pub(super) warning: Option<String>,
}

impl LatencyFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut sheet = Sheet::open(path, &SCHEMA)?;
        let agent = sheet.required_column("agent")?;
        let (value, count) = (sheet.required_column("value_ns")?, sheet.required_column("count")?);
        let mut buckets: HashMap<String, Vec<(f64, f64)>> = HashMap::new();
        while sheet.advance()? {
            let value = sheet.required_number(value, Range::NotNegative)?;
            let count = sheet.required_number(count, Range::Count)?;
            buckets.entry(sheet.required_text(agent)?.into()).or_default().push((value, count));
        }
        let histogram = |(name, buckets)| Some((name, Histogram::of(buckets)?));
        let histograms = buckets.into_iter().filter_map(histogram).collect();
        Ok(Self { histograms, warning: sheet.into_warning() })
    }
}
