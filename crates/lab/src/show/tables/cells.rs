//! What a table or a record says of one agent.

use super::table::Cell;
use crate::analysis::comparison::{Summary, Verdict};
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::PlusMinus;
use crate::base::text::human;

pub(super) const LATENCY_LEVELS: [(&str, f64); 5] =
    [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p99.9", 0.999), ("max", 1.0)];

/// A heading, an agent's figure, and how people read that.
type Figure = (&'static str, fn(&Summary) -> Option<f64>, fn(f64) -> String);

/// The columns of the table of effort, and of the records.
pub(super) const EFFORT: [Figure; 6] = [
    ("descents per move", |it| it.per_move(Measure::Descents), human::number),
    ("simulations per move", |it| it.per_move(Measure::Simulations), human::number),
    ("simulations per second", |it| it.per_second(Measure::Simulations), human::compact),
    ("steps per second", |it| it.per_second(Measure::Steps), human::compact),
    ("tree depth", |it| Some(it.mean_of(Measure::TreeDepth)?.value), tenths),
    ("tree nodes", |it| Some(it.mean_of(Measure::TreeNodes)?.value), human::number),
];

pub(super) fn mean(agent: &Summary, metric: Metric) -> Option<Cell> {
    match metric {
        Metric::Success => agent.successes().map(Cell::rate),
        _ => Some(Cell::estimate(agent.mean(metric))),
    }
}

pub(super) fn difference(agent: &Summary, metric: Metric) -> Option<Cell> {
    let estimate = agent.contrast?.difference.estimate;
    Some(signed(if metric == Metric::Success { in_percent(estimate) } else { estimate }))
}

pub(super) fn signed(estimate: PlusMinus) -> Cell {
    let sign = if estimate.value > 0.0 { "+" } else { "" };
    Cell::number(estimate.value, |_| format!("{sign}{}", human::estimate(estimate)))
}

pub(super) fn p_value(agent: &Summary) -> Option<Cell> {
    let spelled = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
    Some(Cell::number(agent.contrast?.corrected_p_value?, spelled))
}

pub(super) fn verdict(agent: &Summary) -> Option<Cell> {
    let contrast = agent.contrast?;
    Some(Cell::words(&match (contrast.verdict, contrast.within_margin) {
        _ if contrast.is_overrun => "unequal times".into(),
        (Verdict::NotEstablished, Some(margin)) => {
            format!("within {}%", human::number(margin * 100.0))
        }
        (verdict, _) => verdict.name().into(),
    }))
}

pub(super) fn in_percent(share: PlusMinus) -> PlusMinus {
    PlusMinus { value: share.value * 100.0, margin: share.margin.map(|margin| margin * 100.0) }
}

pub(super) fn tenths(value: f64) -> String {
    human::fixed(value, 1)
}
