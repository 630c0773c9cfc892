//! Every figure at full precision, a flat record for each agent: `summary.csv`, and JSON.

use serde_json::{Map, Value, json};

use crate::analysis::comparison::{Comparison, Contest, Summary, Unit};
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::{Estimate, Proportion};
use crate::base::text::guard_cell;

const FORMAT_VERSION: u32 = 1;
const LATENCY_LEVELS: [(&str, f64); 5] =
    [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p999", 0.999), ("max", 1.0)];

pub(super) fn csv(comparison: &Comparison) -> String {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => guard_cell(text).into(),
        other => other.to_string(),
    };
    let records = records(comparison);
    let header = records[0].keys().cloned().collect();
    let rows = records.iter().map(|record| record.values().map(cell).collect::<Vec<_>>());
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    for row in [header].into_iter().chain(rows) {
        writer.write_record(row).expect("rows of equal length can be written to memory");
    }
    drop(writer);
    String::from_utf8_lossy(&bytes).into()
}

pub(super) fn json(comparison: &Comparison) -> String {
    let document = json!({
        "format_version": FORMAT_VERSION,
        "metric": comparison.metric.name(),
        "baseline": comparison.baseline().name(),
        "partial": comparison.is_partial(),
        "agents": records(comparison),
        "findings": comparison.findings(),
        "notes": comparison.notes,
        "method": comparison.method(),
        "by": comparison.contests.iter().find_map(Contest::param),
    });
    format!("{document:#}\n")
}

/// All have the same fields. They are ranked if the metric is regret.
fn records(comparison: &Comparison) -> Vec<Map<String, Value>> {
    let agents = match comparison.metric {
        Metric::Score | Metric::Success => comparison.agents.iter().collect(),
        Metric::Regret => comparison.ranked(Metric::Regret),
    };
    let tiles = comparison.tiles();
    let any = |is: fn(&Summary) -> bool| comparison.agents.iter().any(is);
    let has_success = any(|agent| agent.has(Metric::Success));
    let has_groups = any(|agent| agent.unit != Unit::Game);
    let has_stop = any(|each| each.agent.stop.is_some());
    let record = |agent: &Summary| {
        let mut record = Record::default();
        record.add_scores(agent);
        record.add_contrast(agent, comparison);
        record.add_effort(agent);
        record.add_regret(agent);
        record.add_tiles(agent, &tiles);
        let contrast = agent.contrast;
        if has_success {
            let rate = agent.successes().map(Proportion::rate);
            record.add_with_interval("success", rate, agent.interval(Metric::Success));
        }
        if has_groups {
            record.add("unit", agent.unit.noun());
            record.add("units", agent.units(comparison.metric).count);
            record.add("paired", contrast.map(|c| c.difference.is_paired));
            record.add("units_to_settle", contrast.and_then(|c| c.units_to_settle));
        }
        if has_stop {
            record.add("within_margin", contrast.map(|c| c.within_margin.is_some()));
        }
        record.0
    };
    agents.into_iter().map(record).collect()
}

#[derive(Default)]
struct Record(Map<String, Value>);

impl Record {
    fn add_scores(&mut self, summary: &Summary) {
        let scores = &summary.scores;
        self.add("agent", summary.name());
        self.add("games", summary.games());
        self.add_estimate("mean", Some(summary.mean(Metric::Score)));
        self.add("sd", scores.moments.variance().map(f64::sqrt));
        self.add("median", scores.quantile(0.5));
        self.add("iqm", scores.interquartile_mean());
        self.add("min", scores.quantile(0.0));
        self.add("max", scores.quantile(1.0));
        self.add("table", summary.agent.table.as_str());
        self.add("kind", summary.agent.kind.as_deref());
        self.add("partial", summary.agent.partial);
    }

    fn add_contrast(&mut self, summary: &Summary, comparison: &Comparison) {
        let contrast = summary.contrast;
        let baseline = contrast.map(|contrast| &comparison.agents[contrast.baseline]);
        let is_one_for_all = matches!(comparison.contests[..], [Contest { matching: None, .. }]);
        let of_all = is_one_for_all.then(|| comparison.baseline());
        self.add("baseline", baseline.or(of_all).map(Summary::name));
        self.add("metric", comparison.metric.name());
        self.add_estimate("difference", contrast.map(|c| c.difference.estimate));
        self.add("chance_of_beating", contrast.map(|c| c.chance_of_beating));
        self.add("p_value", contrast.and_then(|c| c.difference.p_value));
        self.add("p_holm", contrast.and_then(|c| c.corrected_p_value));
        self.add("verdict", contrast.map(|c| c.verdict.name()));
        self.add(
            "games_to_settle",
            contrast.filter(|c| c.unit == Unit::Game).and_then(|c| c.units_to_settle),
        );
    }

    fn add_effort(&mut self, summary: &Summary) {
        let mean = |measure| summary.mean_of(measure).map(|mean| mean.value);
        self.add("moves_per_game", mean(Measure::Moves));
        self.add("latency_mean_ns", summary.ns_per_move);
        for (name, level) in LATENCY_LEVELS {
            self.add(&format!("latency_{name}_ns"), summary.latency_ns(level));
        }
        self.add("simulations_per_move", summary.simulations_per_move);
        self.add("simulations_per_second", summary.per_second(Measure::Simulations));
        self.add("steps_per_second", summary.per_second(Measure::Steps));
        self.add("tree_depth", mean(Measure::TreeDepth));
        self.add("tree_nodes", mean(Measure::TreeNodes));
    }

    fn add_regret(&mut self, summary: &Summary) {
        self.add_estimate("regret", summary.mean_of(Measure::Regret));
        self.add_estimate("optimal_share", summary.mean_of(Measure::OptimalShare));
        self.add_estimate("score_plus_regret", summary.score_plus_regret());
        self.add("optimal_score", summary.agent.optimal_score);
    }

    fn add_tiles(&mut self, summary: &Summary, tiles: &[u64]) {
        for &tile in tiles {
            let games = summary.reached(tile);
            let (rate, interval) = (games.map(Proportion::rate), games.map(Proportion::interval));
            self.add_with_interval(&format!("reach_{tile}"), rate, interval);
        }
    }

    fn add_estimate(&mut self, name: &str, estimate: Option<Estimate>) {
        let value = estimate.map(|estimate| estimate.value);
        self.add_with_interval(name, value, estimate.and_then(Estimate::interval));
    }

    fn add_with_interval(&mut self, name: &str, value: Option<f64>, interval: Option<(f64, f64)>) {
        let (low, high) = interval.unzip();
        self.add(name, value);
        self.add(&format!("{name}_low"), low);
        self.add(&format!("{name}_high"), high);
    }

    fn add(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }
}
