//! Which tables a comparison has, and their columns.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::cells::{
    EFFORT, LATENCY_LEVELS, difference, in_percent, mean, p_value, tenths, verdict,
};
use super::study;
use super::table::{Cell, Column, TextTable};
use crate::analysis::comparison::{Comparison, Summary, Unit, Verdict};
use crate::analysis::reading::Measure;
use crate::base::grouping::grouped;
use crate::base::matching::is_budget;
use crate::base::metric::Metric;
use crate::base::text::human;

/// More agents than this are listed by rank, not in the order of the inputs.
pub(super) const MANY_AGENTS: usize = 20;
const MAX_TILE_COLUMNS: usize = 4;
const WINNING_TILE: u64 = 2048;
/// Beyond this, a table of agents by the values of a parameter is left out.
const MAX_MATCHED_CELLS: usize = 100_000;

/// The tables that the data allows. The first lists every agent by the comparison's metric.
pub(crate) fn tables(comparison: &Comparison) -> Vec<TextTable> {
    named(comparison, &telling_tiles(comparison)).into_iter().map(|(_, table)| table).collect()
}

/// The same, each with the name by which a user picks it, and with a column for each of `tiles`.
pub(super) fn named(comparison: &Comparison, tiles: &[u64]) -> Vec<(&'static str, TextTable)> {
    let metric = comparison.metric;
    let agents = &if metric == Metric::Regret || comparison.agents.len() > MANY_AGENTS {
        comparison.ranked(metric)
    } else {
        comparison.agents.iter().collect()
    };
    let [means, tests] =
        [metric.phrase().into(), against(comparison)].map(|it| human::capitalised(&it));
    let param = comparison.param().unwrap_or_default();
    let by_means = format!("{means} by {param}, with 95% intervals");
    let by_tests = format!("{tests}; * marks an established difference");
    let reached =
        |&tile: &u64| (tile.to_string(), move |it: &Summary| it.reached(tile).map(Cell::rate));
    let effort = EFFORT.map(|(heading, figure, spell)| {
        (heading.into(), move |it: &Summary| Some(Cell::number(figure(it)?, spell)))
    });
    let mut all = vec![
        ("score", scores(agents)),
        ("regret", regrets(agents)),
        ("success", successes(agents)),
        (
            "tiles",
            alike(
                "Games that reach a tile, with 95% Wilson intervals",
                agents,
                tiles.iter().map(reached),
            ),
        ),
        ("time", times(agents)),
        ("effort", alike("Search effort", agents, effort)),
        ("tests", contrasts(&tests, metric, agents)),
        ("by", by_values(by_means, comparison, |agent| mean(agent, metric))),
        ("by-tests", by_values(by_tests, comparison, |agent| starred(comparison, agent))),
    ];
    if comparison.is_study() {
        all.retain(|(name, _)| !["score", "regret", "tiles"].contains(name));
        all.insert(0, ("study", decisions(agents)));
        all.push(("differences", study::differences(comparison, agents)));
        for (heading, name, cell) in study::FIGURES {
            let title = format!("{} by {param}, with 95% intervals", human::capitalised(heading));
            all.push((name, by_values(title, comparison, cell).filter(|it| !it.rows.is_empty())));
        }
    }
    let mut tables = Vec::from_iter(all.into_iter().filter_map(|(name, it)| Some((name, it?))));
    tables.sort_by_key(|&(name, _)| name != metric.name());
    for name in tables.iter_mut().flat_map(|(_, table)| &mut table.rows).map(|row| &mut row[0].text)
    {
        *name = comparison.labels.of(name);
    }
    if comparison.is_partial() {
        tables[0].1.title += " (partial run)";
    }
    tables
}

/// Every agent's mean beside its test. Those that are tested against each other stand together.
pub(super) fn results(comparison: &Comparison) -> TextTable {
    let (metric, param) = (comparison.metric, comparison.param().unwrap_or_default());
    let mut agents = Vec::new();
    for contest in &comparison.contests {
        let members = contest.members.iter().map(|&index| &comparison.agents[index]);
        agents.extend(by_size(members.collect(), |each| each.agent.param(param).unwrap_or("0")));
    }
    if agents.len() > MANY_AGENTS {
        agents = comparison.ranked(metric);
    }
    let columns: [Column; _] = [
        (metric.phrase(), &|agent| mean(agent, metric)),
        (
            if metric == Metric::Success { "difference in % points" } else { "difference" },
            &|agent| difference(agent, metric),
        ),
        ("verdict", &verdict),
        ("agreement", &|agent| agent.agreement().map(Cell::rate)),
        ("error", &|agent| agent.error().map(Cell::estimate)),
    ];
    let mut title = format!("{}, with 95% intervals", human::capitalised(metric.name()));
    if agents.iter().any(|agent| agent.contrast.is_some()) {
        title += &format!(", against {}", comparison.baselines());
    }
    title += if comparison.is_partial() { " (partial run)" } else { "" };
    let setting: Column = (if is_budget(param) { "budget" } else { param }, &|it| {
        it.agent.param(param).map(Cell::words)
    });
    let mut table =
        counted(metric, &title, &agents, &[setting], &columns).expect("all have the metric");
    let names = row_names(comparison, param);
    for name in table.rows.iter_mut().map(|row| &mut row[0].text) {
        let row = names.get(name.as_str()).filter(|_| comparison.labels.own(name).is_none());
        *name = comparison.labels.of(row.unwrap_or(name));
    }
    table
}

/// A table of one metric, for the agents that have it. What their intervals count follows the `first` columns.
fn counted(
    metric: Metric,
    title: &str,
    agents: &[&Summary],
    first: &[Column],
    rest: &[Column],
) -> Option<TextTable> {
    let agents = Vec::from_iter(agents.iter().copied().filter(|agent| agent.has(metric)));
    let units = |unit| {
        move |agent: &Summary| (agent.unit == unit).then(|| Cell::count(agent.units(metric).count))
    };
    let counts: [Column; _] = [
        ("games", &|agent| Some(Cell::count(agent.games_with(metric)))),
        ("positions", &units(Unit::Position)),
        ("seeds", &units(Unit::Seed)),
    ];
    TextTable::new(title, &agents, &[first, &counts, rest].concat())
}

fn scores(agents: &[&Summary]) -> Option<TextTable> {
    let columns: [Column; _] = [
        ("mean", &|agent| Some(Cell::estimate(agent.mean(Metric::Score)))),
        ("median", &|agent| Some(Cell::number(agent.scores.quantile(0.5), human::number))),
        ("IQM", &|agent| Some(Cell::number(agent.scores.interquartile_mean(), human::number))),
    ];
    counted(Metric::Score, "Score, with the 95% interval of the mean", agents, &[], &columns)
}

fn regrets(agents: &[&Summary]) -> Option<TextTable> {
    let columns: [Column; _] = [
        ("regret", &|agent| Some(Cell::estimate(agent.mean(Metric::Regret)))),
        ("% optimal moves", &|agent| {
            agent.mean_of(Measure::OptimalShare).map(in_percent).map(Cell::estimate)
        }),
        ("score + regret", &|agent| agent.score_plus_regret().map(Cell::estimate)),
        ("optimal score", &|each| Some(Cell::number(each.agent.optimal_score?, tenths))),
    ];
    counted(
        Metric::Regret,
        "Regret against perfect play, with 95% intervals",
        agents,
        &[],
        &columns,
    )
}

fn decisions(agents: &[&Summary]) -> Option<TextTable> {
    let regret: Column = ("regret", &|agent| mean(agent, Metric::Regret));
    let figures = &study::FIGURES;
    let others = figures.iter().map(|(heading, _, cell)| -> Column { (heading, cell) });
    let columns = Vec::from_iter([regret].into_iter().chain(others));
    counted(
        Metric::Regret,
        "Decisions against the reference, with 95% intervals",
        agents,
        &[],
        &columns,
    )
}

fn successes(agents: &[&Summary]) -> Option<TextTable> {
    let columns: [Column; _] = [("success", &|agent| agent.successes().map(Cell::rate))];
    let title = "Games that reach the goal, with 95% Wilson intervals";
    counted(Metric::Success, title, agents, &[], &columns)
}

fn contrasts(title: &str, metric: Metric, agents: &[&Summary]) -> Option<TextTable> {
    let is_sequential = agents.iter().any(|it| it.contrast.is_some_and(|it| it.is_sequential));
    let to_settle = |unit| {
        move |agent: &Summary| {
            agent.contrast.filter(|it| it.unit == unit)?.units_to_settle.map(Cell::count)
        }
    };
    let columns: [Column; _] = [
        ("difference", &|agent| difference(agent, metric)),
        ("chance to beat", &|agent| {
            Some(Cell::number(agent.contrast?.chance_of_beating, human::percent))
        }),
        (if is_sequential { "p (corrected)" } else { "p (Holm)" }, &p_value),
        ("verdict", &verdict),
        ("games to settle", &to_settle(Unit::Game)),
        ("positions to settle", &to_settle(Unit::Position)),
        ("seeds to settle", &to_settle(Unit::Seed)),
    ];
    TextTable::new(title, agents, &columns)
}

/// A column for each value of the matched parameter, and a row for the variants that differ in
/// nothing else.
fn by_values(
    title: String,
    comparison: &Comparison,
    cell: impl Fn(&Summary) -> Option<Cell>,
) -> Option<TextTable> {
    let param = comparison.param()?;
    let swept = || comparison.agents.iter().filter_map(|it| Some((it.agent.param(param)?, it)));
    let values = by_size(grouped(swept(), |it| it.0), |it| it.0);
    let names = row_names(comparison, param);
    let rows = grouped(swept(), |it| names[it.1.name()].clone());
    let is_fit = rows.len() * values.len() <= MAX_MATCHED_CELLS;
    let row = |(name, variants): (String, Vec<(&str, &Summary)>)| {
        let variants = HashMap::<_, _>::from_iter(variants);
        let cells = values.iter().map(|value| variants.get(value.0).and_then(|it| cell(it)));
        let cells = Vec::from_iter(
            [Cell::words(&name)].into_iter().chain(cells.map(Option::unwrap_or_default)),
        );
        cells.iter().any(|cell| cell.value.is_some()).then_some(cells)
    };
    let header =
        ["agent"].into_iter().chain(values.iter().map(|it| it.0)).map(Into::into).collect();
    is_fit.then(|| TextTable { title, header, rows: rows.into_iter().filter_map(row).collect() })
}

/// The name of each agent that sweeps `param`, and that name without it.
fn row_names<'a>(comparison: &'a Comparison, param: &str) -> HashMap<&'a str, String> {
    let mut places = HashSet::new();
    let rename = |Summary { agent, .. }: &'a Summary| {
        let row = agent.entrant().row(param);
        // A file from elsewhere may hold two agents that no column tells apart.
        let is_free = places.insert((row.clone(), agent.param(param)?));
        Some((agent.name.as_str(), if is_free { row } else { agent.name.clone() }))
    };
    comparison.agents.iter().filter_map(rename).collect()
}

/// Values that are no numbers or times keep their order.
fn by_size<T>(mut items: Vec<T>, value: impl Fn(&T) -> &str) -> Vec<T> {
    let size = |item: &T| human::magnitude(value(item)).unwrap_or(f64::INFINITY);
    items.sort_by(|a, b| size(a).total_cmp(&size(b)));
    items
}

/// The title of a table of differences.
fn against(comparison: &Comparison) -> String {
    let unit = if comparison.metric == Metric::Success { ", in percentage points" } else { "" };
    format!(
        "{} against {}{unit}, with 95% intervals",
        comparison.metric.phrase(),
        comparison.baselines()
    )
}

/// The difference from an agent's match, marked if it is established.
fn starred(comparison: &Comparison, agent: &Summary) -> Option<Cell> {
    let (contrast, mut cell) = agent.contrast.zip(difference(agent, comparison.metric))?;
    comparison.agents[contrast.baseline].agent.param(comparison.param()?)?;
    cell.text += if contrast.verdict == Verdict::NotEstablished { "" } else { " *" };
    Some(cell)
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

fn times(agents: &[&Summary]) -> Option<TextTable> {
    let levels = LATENCY_LEVELS.into_iter().map(|(heading, level)| (heading, Some(level)));
    let columns = [("mean", None)].into_iter().chain(levels).map(|(heading, level)| {
        let time = move |it: &Summary| level.map_or(it.ns_per_move, |level| it.latency_ns(level));
        (heading.into(), move |it: &Summary| Some(Cell::number(time(it)?, human::nanoseconds)))
    });
    alike("Time per move", agents, columns)
}

/// A table whose columns are all made in one way.
fn alike(
    title: &str,
    agents: &[&Summary],
    columns: impl IntoIterator<Item = (String, impl Fn(&Summary) -> Option<Cell>)>,
) -> Option<TextTable> {
    let columns = Vec::from_iter(columns);
    TextTable::new(title, agents, &Vec::from_iter(columns.iter().map(|it| (&*it.0, &it.1 as _))))
}
