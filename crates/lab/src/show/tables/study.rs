//! The tables of a study.

use super::cells::{in_percent, signed};
use super::table::{Cell, Column, TextTable};
use crate::analysis::comparison::{Comparison, Judged, Summary};
use crate::analysis::reading::Measure;

/// A heading, the name of its table by a swept parameter, and an agent's cell.
type Figure = (&'static str, &'static str, fn(&Summary) -> Option<Cell>);

/// What a study gives beside the regret.
pub(super) const FIGURES: [Figure; 4] = [
    ("agreement", "by-agreement", |it| it.agreement().map(Cell::rate)),
    ("bias", "by-bias", |it| it.bias().map(signed)),
    ("error", "by-error", |it| it.error().map(Cell::estimate)),
    ("depth", "by-depth", |it| it.mean_of(Measure::TreeDepth).map(Cell::estimate)),
];

/// How each agent differs from the one that its regret is tested against.
pub(super) fn differences(comparison: &Comparison, agents: &[&Summary]) -> Option<TextTable> {
    let minus =
        |agent: &Summary, what| agent.minus(&comparison.agents[agent.contrast?.baseline], what);
    let columns: [Column; _] = [
        ("agreement in % points", &|it| minus(it, Judged::Agreement).map(in_percent).map(signed)),
        ("bias", &|it| minus(it, Judged::Bias).map(signed)),
        ("mean squared error", &|it| minus(it, Judged::SquaredError).map(signed)),
    ];
    let title = format!("Differences from {}, with paired 95% intervals", comparison.baselines());
    TextTable::new(&title, agents, &columns)
}
