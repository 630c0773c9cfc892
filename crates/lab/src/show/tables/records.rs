//! Every figure at full precision, a flat record for each agent: `summary.csv`, and JSON.

use serde_json::{Map, Value, json};

use super::cells::{EFFORT, LATENCY_LEVELS};
use crate::analysis::comparison::{Comparison, Contest, Summary, Unit};
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::{PlusMinus, Proportion};
use crate::base::text::cells;

const FORMAT_VERSION: u32 = 1;

pub(super) fn csv(comparison: &Comparison) -> String {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let records = records(comparison);
    let rows = records.iter().map(|record| cells(record.values().map(cell)));
    [cells(records[0].keys())].into_iter().chain(rows).map(|row| row + "\n").collect()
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
        "by": comparison.param(),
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
    let has_study = any(Summary::is_study);
    let has_groups = any(|agent| agent.unit != Unit::Game);
    let has_stop = any(|each| each.agent.stop.is_some());
    let record = |agent: &Summary| {
        let mut record = Record::of(agent, comparison);
        tiles
            .iter()
            .for_each(|&tile| record.add_rate(&format!("reach_{tile}"), agent.reached(tile)));
        let contrast = agent.contrast;
        if has_success {
            record.add_rate("success", agent.successes());
        }
        if has_study {
            record.add_rate("agreement", agent.agreement());
            record.add_estimate("bias", agent.bias());
            record.add_estimate("error", agent.error());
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

struct Record(Map<String, Value>);

impl Record {
    /// The fields that every comparison has.
    fn of(summary: &Summary, comparison: &Comparison) -> Self {
        let (mut record, scores) = (Self(Map::new()), &summary.scores);
        record.add("agent", summary.name());
        record.add("games", summary.games());
        record.add_estimate("mean", Some(summary.mean(Metric::Score)));
        record.add("sd", scores.moments.variance().map(f64::sqrt));
        record.add("median", scores.quantile(0.5));
        record.add("iqm", scores.interquartile_mean());
        record.add("min", scores.quantile(0.0));
        record.add("max", scores.quantile(1.0));
        record.add("table", summary.agent.table.as_str());
        record.add("kind", summary.agent.kind.as_deref());
        record.add("partial", summary.agent.partial);

        let contrast = summary.contrast;
        let baseline = contrast.map(|contrast| &comparison.agents[contrast.baseline]);
        let is_one_for_all = matches!(comparison.contests[..], [Contest { matching: None, .. }]);
        let of_all = is_one_for_all.then(|| comparison.baseline());
        record.add("baseline", baseline.or(of_all).map(Summary::name));
        record.add("metric", comparison.metric.name());
        record.add_estimate("difference", contrast.map(|c| c.difference.estimate));
        record.add("chance_of_beating", contrast.map(|c| c.chance_of_beating));
        record.add("p_value", contrast.and_then(|c| c.difference.p_value));
        record.add("p_holm", contrast.and_then(|c| c.corrected_p_value));
        record.add("verdict", contrast.map(|c| c.verdict.name()));
        let by_games = contrast.filter(|c| c.unit == Unit::Game);
        record.add("games_to_settle", by_games.and_then(|c| c.units_to_settle));

        record.add("moves_per_game", summary.mean_of(Measure::Moves).map(|mean| mean.value));
        record.add("latency_mean_ns", summary.ns_per_move);
        for (name, level) in LATENCY_LEVELS {
            record.add(&format!("latency_{}_ns", name.replace('.', "")), summary.latency_ns(level));
        }
        EFFORT
            .iter()
            .for_each(|(name, figure, _)| record.add(&name.replace(' ', "_"), figure(summary)));

        record.add_estimate("regret", summary.mean_of(Measure::Regret));
        record.add_estimate("optimal_share", summary.mean_of(Measure::OptimalShare));
        record.add_estimate("score_plus_regret", summary.score_plus_regret());
        record.add("optimal_score", summary.agent.optimal_score);
        record
    }

    fn add_rate(&mut self, name: &str, games: Option<Proportion>) {
        self.add_with_interval(name, games.map(Proportion::rate), games.map(Proportion::interval));
    }

    fn add_estimate(&mut self, name: &str, estimate: Option<PlusMinus>) {
        let value = estimate.map(|estimate| estimate.value);
        self.add_with_interval(name, value, estimate.and_then(PlusMinus::interval));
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
