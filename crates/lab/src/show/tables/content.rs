//! Which tables a comparison has, and the text of their cells.

use std::cmp::Reverse;

use super::{Cell, Table};
use crate::analysis::comparison::{Comparison, Contrast, Matched, Summary, Unit, Verdict};
use crate::base::metric::Metric;
use crate::base::stats::Estimate;
use crate::base::text::human;

/// More agents than this are listed by rank, not in the order of the inputs.
pub(super) const MANY_AGENTS: usize = 20;
const MAX_TILE_COLUMNS: usize = 4;
const WINNING_TILE: u64 = 2048;
/// Beyond this, a table of agents by the values of a parameter is left out.
const MAX_MATCHED_CELLS: usize = 100_000;

/// A heading, and the cell for an agent to which it applies.
type Column<'a> = (&'a str, &'a dyn Fn(&Summary) -> Option<Cell>);

impl Table {
    /// Leaves out the columns and the rows that would be empty, or the whole table.
    fn new(title: &str, agents: &[&Summary], columns: &[Column]) -> Option<Self> {
        let is_used = |(_, cell): &&Column| agents.iter().any(|agent| cell(agent).is_some());
        let columns: Vec<_> = columns.iter().filter(is_used).collect();
        let row = |agent: &&Summary| {
            let cells: Vec<_> = columns.iter().map(|(_, cell)| cell(agent)).collect();
            cells.iter().any(Option::is_some).then(|| {
                let cells = cells.into_iter().map(Option::unwrap_or_default);
                [Cell::words(agent.name())].into_iter().chain(cells).collect()
            })
        };
        let headings = ["agent"].into_iter().chain(columns.iter().map(|column| column.0));
        (!columns.is_empty()).then(|| Self {
            title: title.into(),
            header: headings.map(str::to_owned).collect(),
            rows: agents.iter().filter_map(row).collect(),
        })
    }
}

/// The tables that the data allows. The first lists every agent by the comparison's metric.
pub(crate) fn tables(comparison: &Comparison) -> Vec<Table> {
    named(comparison, &telling_tiles(comparison)).into_iter().map(|(_, table)| table).collect()
}

/// The same, each with the name by which a user picks it, and with a column for each of `tiles`.
pub(super) fn named(comparison: &Comparison, tiles: &[u64]) -> Vec<(&'static str, Table)> {
    let metric = comparison.metric;
    let agents = if metric == Metric::Regret || comparison.agents.len() > MANY_AGENTS {
        comparison.ranked(metric)
    } else {
        comparison.agents.iter().collect()
    };
    let matched = comparison.matched.as_ref();
    let matched = matched.filter(|it| it.rows.len() * it.values.len() <= MAX_MATCHED_CELLS);
    let all = [
        ("score", scores(&agents)),
        ("regret", regrets(&agents)),
        ("success", successes(&agents)),
        ("tiles", tile_rates(&agents, tiles)),
        ("time", times(&agents)),
        ("effort", work(&agents)),
        ("tests", contrasts(comparison, &agents)),
        ("by", matched.map(|matched| matched_means(comparison, matched))),
        ("by-tests", matched.map(|matched| matched_differences(metric, matched))),
    ];
    let mut tables = Vec::from_iter(all.into_iter().filter_map(|(name, it)| Some((name, it?))));
    tables.sort_by_key(|&(name, _)| name != metric.name());
    if comparison.is_partial() {
        tables[0].1.title += " (partial run)";
    }
    tables
}

/// A table of one metric, for the agents that have it. It begins with what their intervals count.
fn of_metric(metric: Metric, title: &str, agents: &[&Summary], rest: &[Column]) -> Option<Table> {
    let agents = Vec::from_iter(agents.iter().copied().filter(|agent| agent.has(metric)));
    let units = |unit| {
        move |agent: &Summary| (agent.unit == unit).then(|| Cell::count(agent.units(metric).count))
    };
    let counts: [Column; _] = [
        ("games", &|agent| Some(Cell::count(agent.sample(metric).moments.count))),
        ("positions", &units(Unit::Position)),
        ("seeds", &units(Unit::Seed)),
    ];
    Table::new(title, &agents, &[&counts, rest].concat())
}

fn scores(agents: &[&Summary]) -> Option<Table> {
    let columns: [Column; _] = [
        ("mean", &|agent| Some(Cell::estimate(agent.mean(Metric::Score)))),
        ("median", &|agent| Some(Cell::number(agent.scores.quantile(0.5), human::number))),
        ("IQM", &|agent| Some(Cell::number(agent.scores.interquartile_mean(), human::number))),
    ];
    of_metric(Metric::Score, "Score, with the 95% interval of the mean", agents, &columns)
}

fn regrets(agents: &[&Summary]) -> Option<Table> {
    let columns: [Column; _] = [
        ("regret", &|agent| Some(Cell::estimate(agent.mean(Metric::Regret)))),
        ("% optimal moves", &|agent| agent.optimal_share.map(in_percent).map(Cell::estimate)),
        ("score + regret", &|agent| agent.score_plus_regret.map(Cell::estimate)),
        ("optimal score", &|each| each.agent.optimal_score.map(to_tenths)),
    ];
    of_metric(Metric::Regret, "Regret against perfect play, with 95% intervals", agents, &columns)
}

fn successes(agents: &[&Summary]) -> Option<Table> {
    let columns: [Column; _] = [("success", &|agent| agent.successes().map(Cell::rate))];
    let title = "Games that reach the goal, with 95% Wilson intervals";
    of_metric(Metric::Success, title, agents, &columns)
}

fn contrasts(comparison: &Comparison, agents: &[&Summary]) -> Option<Table> {
    let p_value = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
    let is_sequential = agents.iter().any(|it| it.contrast.is_some_and(|it| it.is_sequential));
    let to_settle = |unit| {
        move |agent: &Summary| {
            agent.contrast.filter(|it| it.unit == unit)?.units_to_settle.map(Cell::count)
        }
    };
    let verdict = |contrast: Contrast| match (contrast.verdict, contrast.within_margin) {
        _ if contrast.is_overrun => "unequal times".into(),
        (Verdict::NotEstablished, Some(margin)) => {
            format!("within {}%", human::number(margin * 100.0))
        }
        (verdict, _) => verdict.name().into(),
    };
    let columns: [Column; _] = [
        ("difference", &|agent| Some(difference(agent.contrast?, comparison.metric))),
        ("chance to beat", &|agent| {
            Some(Cell::number(agent.contrast?.chance_of_beating, human::percent))
        }),
        (if is_sequential { "p (corrected)" } else { "p (Holm)" }, &|agent| {
            Some(Cell::number(agent.contrast?.corrected_p_value?, p_value))
        }),
        ("verdict", &|agent| Some(Cell::words(&verdict(agent.contrast?)))),
        ("games to settle", &to_settle(Unit::Game)),
        ("positions to settle", &to_settle(Unit::Position)),
        ("seeds to settle", &to_settle(Unit::Seed)),
    ];
    let baseline = match comparison.by() {
        Some(param) => format!("{} at the same {param}", comparison.baseline().agent.table),
        None => comparison.baseline().name().into(),
    };
    Table::new(&against(comparison.metric, &baseline), agents, &columns)
}

fn matched_means(comparison: &Comparison, matched: &Matched) -> Table {
    let metric = comparison.metric;
    let title =
        format!("{} by {}, with 95% intervals", human::capitalised(metric.phrase()), matched.param);
    by_values(title, matched, |index, _| match (metric, &comparison.agents[index]) {
        (Metric::Success, agent) => agent.successes().map(Cell::rate),
        (_, agent) => Some(Cell::estimate(agent.mean(metric))),
    })
}

fn matched_differences(metric: Metric, matched: &Matched) -> Table {
    let baseline = format!("{} at the same {}", matched.baseline, matched.param);
    let title = against(metric, &baseline) + "; * marks an established difference";
    by_values(title, matched, |_, contrast| {
        let mut cell = difference(contrast?, metric);
        cell.text += if contrast?.verdict == Verdict::NotEstablished { "" } else { " *" };
        Some(cell)
    })
}

/// A column for each value. `cell` is given an agent's position and its test.
fn by_values(
    title: String,
    matched: &Matched,
    cell: impl Fn(usize, Option<Contrast>) -> Option<Cell>,
) -> Table {
    let mut rows = Vec::new();
    for row in &matched.rows {
        let at = |column| row.cells.get(&column).and_then(|&(index, test)| cell(index, test));
        let cells = (0..matched.values.len()).map(|column| at(column).unwrap_or_default());
        rows.push(Vec::from_iter([Cell::words(&row.name)].into_iter().chain(cells)));
    }
    rows.retain(|cells| cells.iter().any(|cell| cell.value.is_some()));
    Table { title, header: [&["agent".to_owned()], &matched.values[..]].concat(), rows }
}

fn against(metric: Metric, baseline: &str) -> String {
    let unit = if metric == Metric::Success { ", in percentage points" } else { "" };
    format!("{} against {baseline}{unit}, with 95% intervals", human::capitalised(metric.phrase()))
}

fn difference(contrast: Contrast, metric: Metric) -> Cell {
    let estimate = contrast.difference.estimate;
    let estimate = if metric == Metric::Success { in_percent(estimate) } else { estimate };
    let sign = if estimate.value > 0.0 { "+" } else { "" };
    Cell::number(estimate.value, |_| format!("{sign}{}", human::estimate(estimate)))
}

fn in_percent(share: Estimate) -> Estimate {
    Estimate { value: share.value * 100.0, margin: share.margin.map(|margin| margin * 100.0) }
}

/// The winning tile, the largest of all, and the largest that are not rare. The small ones tell
/// few agents apart.
pub(super) fn telling_tiles(comparison: &Comparison) -> Vec<u64> {
    let is_common = |tile| {
        let mut games = comparison.agents.iter().filter_map(|agent| agent.reached(tile));
        games.any(|games| games.rate() >= 0.02)
    };
    let mut tiles = comparison.tiles();
    let largest = tiles.last().copied();
    tiles.retain(|&tile| tile == WINNING_TILE || Some(tile) == largest || is_common(tile));
    tiles.sort_by_key(|&tile| (tile != WINNING_TILE, Reverse(tile)));
    tiles.truncate(MAX_TILE_COLUMNS);
    tiles.sort_unstable();
    tiles
}

fn tile_rates(agents: &[&Summary], tiles: &[u64]) -> Option<Table> {
    let cell = |tile| move |agent: &Summary| agent.reached(tile).map(Cell::rate);
    let cells: Vec<_> = tiles.iter().map(|&tile| (tile.to_string(), cell(tile))).collect();
    let columns: Vec<Column> =
        cells.iter().map(|(tile, cell)| (tile.as_str(), cell as _)).collect();
    Table::new("Games that reach a tile, with 95% Wilson intervals", agents, &columns)
}

fn times(agents: &[&Summary]) -> Option<Table> {
    let time = |nanoseconds| Cell::number(nanoseconds, human::nanoseconds);
    let at = |level| move |agent: &Summary| agent.latency_ns(level).map(time);
    let columns: [Column; _] = [
        ("mean", &|agent| agent.ns_per_move.map(time)),
        ("p50", &at(0.5)),
        ("p90", &at(0.9)),
        ("p99", &at(0.99)),
        ("p99.9", &at(0.999)),
        ("max", &at(1.0)),
    ];
    Table::new("Time per move", agents, &columns)
}

fn work(agents: &[&Summary]) -> Option<Table> {
    let plain = |value| Cell::number(value, human::number);
    let compact = |value| Cell::number(value, human::compact);
    let columns: [Column; _] = [
        ("simulations per move", &|agent| agent.simulations_per_move.map(plain)),
        ("simulations per second", &|agent| agent.simulations_per_second.map(compact)),
        ("steps per second", &|agent| agent.steps_per_second.map(compact)),
        ("tree depth", &|agent| agent.tree_depth.map(to_tenths)),
        ("tree nodes", &|agent| agent.tree_nodes.map(plain)),
    ];
    Table::new("Search effort", agents, &columns)
}

fn to_tenths(value: f64) -> Cell {
    Cell::number(value, |value| human::fixed(value, 1))
}
