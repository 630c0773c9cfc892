//! Which tables a comparison has, and the text of their cells.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};

use super::table::{Cell, Column, Table};
use crate::analysis::comparison::{Comparison, Contest, Contrast, Summary, Unit, Verdict};
use crate::analysis::reading::Measure;
use crate::base::grouping::grouped;
use crate::base::metric::Metric;
use crate::base::stats::Estimate;
use crate::base::text::human;

/// More agents than this are listed by rank, not in the order of the inputs.
pub(super) const MANY_AGENTS: usize = 20;
const MAX_TILE_COLUMNS: usize = 4;
const WINNING_TILE: u64 = 2048;
/// Beyond this, a table of agents by the values of a parameter is left out.
const MAX_MATCHED_CELLS: usize = 100_000;

/// The tables that the data allows. The first lists every agent by the comparison's metric.
pub(crate) fn tables(comparison: &Comparison) -> Vec<Table> {
    named(comparison, &telling_tiles(comparison)).into_iter().map(|(_, table)| table).collect()
}

/// The same, each with the name by which a user picks it, and with a column for each of `tiles`.
pub(super) fn named(comparison: &Comparison, tiles: &[u64]) -> Vec<(&'static str, Table)> {
    let metric = comparison.metric;
    let agents = &if metric == Metric::Regret || comparison.agents.len() > MANY_AGENTS {
        comparison.ranked(metric)
    } else {
        comparison.agents.iter().collect()
    };
    let (means, tests) = (human::capitalised(metric.phrase()), against(comparison));
    let param = comparison.contests.iter().find_map(Contest::param).unwrap_or_default();
    let by_means = format!("{means} by {param}, with 95% intervals");
    let by_tests = format!("{tests}; * marks an established difference");
    let all = [
        ("score", scores(agents)),
        ("regret", regrets(agents)),
        ("success", successes(agents)),
        ("tiles", tile_rates(agents, tiles)),
        ("time", times(agents)),
        ("effort", work(agents)),
        ("tests", contrasts(&tests, metric, agents)),
        ("by", by_values(by_means, comparison, param, |agent| mean(agent, metric))),
        (
            "by-tests",
            by_values(by_tests, comparison, param, |agent| starred(comparison, agent, param)),
        ),
    ];
    let mut tables = Vec::from_iter(all.into_iter().filter_map(|(name, it)| Some((name, it?))));
    tables.sort_by_key(|&(name, _)| name != metric.name());
    if comparison.is_partial() {
        tables[0].1.title += " (partial run)";
    }
    tables
}

/// Every agent's mean beside its test. Those that are tested against each other stand together.
pub(super) fn results(comparison: &Comparison) -> Table {
    let (metric, mut agents, mut games) = (comparison.metric, Vec::new(), HashMap::new());
    for contest in &comparison.contests {
        let first = agents.len();
        agents.extend(contest.members.iter().map(|&index| &comparison.agents[index]));
        let size = |each: &Summary| human::magnitude(each.agent.param(contest.param()?)?);
        agents[first..].sort_by(|a, b| size(a).partial_cmp(&size(b)).unwrap_or(Ordering::Equal));
        games.extend(agents[first..].iter().map(|agent| (agent.name(), &contest.game)));
    }
    if agents.len() > MANY_AGENTS {
        agents = comparison.ranked(metric);
    }
    let columns: [Column; _] = [
        ("played", &|agent| {
            Some(Cell::words(games[agent.name()])).filter(|it| !it.text.is_empty())
        }),
        (metric.phrase(), &|agent| mean(agent, metric)),
        ("difference", &|agent| Some(difference(agent.contrast?, metric))),
        ("p", &p_value),
        ("verdict", &verdict),
    ];
    let mut title = format!("{}, with 95% intervals", human::capitalised(metric.name()));
    if agents.iter().any(|agent| agent.contrast.is_some()) {
        title += &format!(", against {}", comparison.baselines());
    }
    title += if comparison.is_partial() { " (partial run)" } else { "" };
    of_metric(metric, &title, &agents, &columns).expect("every agent has the metric")
}

/// A table of one metric, for the agents that have it. It begins with what their intervals count.
fn of_metric(metric: Metric, title: &str, agents: &[&Summary], rest: &[Column]) -> Option<Table> {
    let agents = Vec::from_iter(agents.iter().copied().filter(|agent| agent.has(metric)));
    let units = |unit| {
        move |agent: &Summary| (agent.unit == unit).then(|| Cell::count(agent.units(metric).count))
    };
    let counts: [Column; _] = [
        ("games", &|agent| Some(Cell::count(agent.games_with(metric)))),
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
        ("% optimal moves", &|agent| {
            agent.mean_of(Measure::OptimalShare).map(in_percent).map(Cell::estimate)
        }),
        ("score + regret", &|agent| agent.score_plus_regret().map(Cell::estimate)),
        ("optimal score", &|each| each.agent.optimal_score.map(to_tenths)),
    ];
    of_metric(Metric::Regret, "Regret against perfect play, with 95% intervals", agents, &columns)
}

fn successes(agents: &[&Summary]) -> Option<Table> {
    let columns: [Column; _] = [("success", &|agent| agent.successes().map(Cell::rate))];
    let title = "Games that reach the goal, with 95% Wilson intervals";
    of_metric(Metric::Success, title, agents, &columns)
}

fn contrasts(title: &str, metric: Metric, agents: &[&Summary]) -> Option<Table> {
    let is_sequential = agents.iter().any(|it| it.contrast.is_some_and(|it| it.is_sequential));
    let to_settle = |unit| {
        move |agent: &Summary| {
            agent.contrast.filter(|it| it.unit == unit)?.units_to_settle.map(Cell::count)
        }
    };
    let columns: [Column; _] = [
        ("difference", &|agent| Some(difference(agent.contrast?, metric))),
        ("chance to beat", &|agent| {
            Some(Cell::number(agent.contrast?.chance_of_beating, human::percent))
        }),
        (if is_sequential { "p (corrected)" } else { "p (Holm)" }, &p_value),
        ("verdict", &verdict),
        ("games to settle", &to_settle(Unit::Game)),
        ("positions to settle", &to_settle(Unit::Position)),
        ("seeds to settle", &to_settle(Unit::Seed)),
    ];
    Table::new(title, agents, &columns)
}

/// A column for each value of `param`, and a row for the variants that differ in nothing else.
fn by_values(
    title: String,
    comparison: &Comparison,
    param: &str,
    cell: impl Fn(&Summary) -> Option<Cell>,
) -> Option<Table> {
    let swept = Vec::from_iter(
        comparison.agents.iter().filter_map(|it| Some((it.agent.param(param)?, it))),
    );
    let mut values = Vec::from_iter(grouped(&swept, |it| it.0).into_iter().map(|it| it.0));
    let size = |value| human::magnitude(value).unwrap_or(f64::INFINITY);
    values.sort_by(|a, b| size(a).total_cmp(&size(b)));
    // A file from elsewhere may hold two agents that no column tells apart.
    let mut places = HashSet::new();
    let mut cells = Vec::new();
    for (value, each) in swept {
        let row =
            Some(each.agent.entrant().row(param)).filter(|row| places.insert((row.clone(), value)));
        cells.extend(cell(each).map(|cell| (row.unwrap_or(each.name().into()), (value, cell))));
    }
    let rows = grouped(cells, |it| it.0.clone());
    let is_fit = (1..=MAX_MATCHED_CELLS).contains(&(rows.len() * values.len()));
    let row = |(name, cells): (String, Vec<(String, (&str, Cell))>)| {
        let mut cells = HashMap::<_, _>::from_iter(cells.into_iter().map(|it| it.1));
        let cells = values.iter().map(|value| cells.remove(value).unwrap_or_default());
        Vec::from_iter([Cell::words(&name)].into_iter().chain(cells))
    };
    let header = ["agent"].iter().chain(&values).map(|&heading| heading.into()).collect();
    is_fit.then(|| Table { title, header, rows: rows.into_iter().map(row).collect() })
}

/// The title of a table of differences.
fn against(comparison: &Comparison) -> String {
    let Comparison { metric, .. } = *comparison;
    let unit = if metric == Metric::Success { ", in percentage points" } else { "" };
    let (means, baselines) = (human::capitalised(metric.phrase()), comparison.baselines());
    format!("{means} against {baselines}{unit}, with 95% intervals")
}

fn mean(agent: &Summary, metric: Metric) -> Option<Cell> {
    match metric {
        Metric::Success => agent.successes().map(Cell::rate),
        _ => Some(Cell::estimate(agent.mean(metric))),
    }
}

fn difference(contrast: Contrast, metric: Metric) -> Cell {
    let estimate = contrast.difference.estimate;
    let estimate = if metric == Metric::Success { in_percent(estimate) } else { estimate };
    let sign = if estimate.value > 0.0 { "+" } else { "" };
    Cell::number(estimate.value, |_| format!("{sign}{}", human::estimate(estimate)))
}

/// The difference from an agent with the same value of `param`, marked if it is established.
fn starred(comparison: &Comparison, agent: &Summary, param: &str) -> Option<Cell> {
    let contrast = agent.contrast?;
    comparison.agents[contrast.baseline].agent.param(param)?;
    let mut cell = difference(contrast, comparison.metric);
    cell.text += if contrast.verdict == Verdict::NotEstablished { "" } else { " *" };
    Some(cell)
}

fn p_value(agent: &Summary) -> Option<Cell> {
    let spelled = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
    Some(Cell::number(agent.contrast?.corrected_p_value?, spelled))
}

fn verdict(agent: &Summary) -> Option<Cell> {
    let contrast = agent.contrast?;
    Some(Cell::words(&match (contrast.verdict, contrast.within_margin) {
        _ if contrast.is_overrun => "unequal times".into(),
        (Verdict::NotEstablished, Some(margin)) => {
            format!("within {}%", human::number(margin * 100.0))
        }
        (verdict, _) => verdict.name().into(),
    }))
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
        ("simulations per second", &|agent| agent.per_second(Measure::Simulations).map(compact)),
        ("steps per second", &|agent| agent.per_second(Measure::Steps).map(compact)),
        ("tree depth", &|agent| Some(to_tenths(agent.mean_of(Measure::TreeDepth)?.value))),
        ("tree nodes", &|agent| Some(plain(agent.mean_of(Measure::TreeNodes)?.value))),
    ];
    Table::new("Search effort", agents, &columns)
}

fn to_tenths(value: f64) -> Cell {
    Cell::number(value, |value| human::fixed(value, 1))
}
