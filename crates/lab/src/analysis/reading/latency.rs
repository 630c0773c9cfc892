//! Reading `latency.csv`.

use std::collections::HashMap;
use std::path::Path;

use super::agent::Agent;
use super::measures::{Games, Measure};
use super::sheet::{Range, Schema, Sheet};
use crate::base::error::Result;
use crate::base::stats::Histogram;
use crate::base::text::human;

const SCHEMA: Schema = Schema::new(
    &["agent", "value_ns", "count"],
    &[("value_ns", Range::Count), ("count", Range::Count)],
);

/// Gives each agent its times, and returns notes on what is doubtful about them.
pub(super) fn add(path: &Path, agents: &mut [(Agent, Games)]) -> Result<Vec<String>> {
    let mut sheet = Sheet::open(path, &SCHEMA)?;
    let mut buckets = HashMap::<String, Vec<_>>::new();
    while sheet.advance()? {
        let bucket = (sheet.value("value_ns")?, sheet.value("count")?);
        buckets
            .entry(sheet.required_text(sheet.required_column("agent")?)?.into())
            .or_default()
            .push(bucket);
    }
    let mut mismatched = 0;
    for (agent, games) in agents {
        agent.latency = buckets.remove(&agent.name).and_then(Histogram::of);
        let timed = agent.latency.as_ref().map_or(0.0, |latency| latency.count);
        let moves: f64 = games.values(Measure::Moves).sum();
        mismatched += u64::from(!agent.partial && moves > 0.0 && moves != timed);
    }
    let agents = human::counted(mismatched, "agent");
    let note = format!("For {agents}, latency.csv does not count the same moves as games.csv.");
    Ok(sheet.into_note().into_iter().chain((mismatched > 0).then_some(note)).collect())
}
