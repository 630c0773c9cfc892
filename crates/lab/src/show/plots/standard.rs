//! The standard plots, as descriptions of figures.

use super::draw::Scale;
use super::drawing::draw;
use super::figure::Figure;
use super::param::Param;
use super::quantity::{COSTS, Cost, Quantity};
use super::spec::{FigureSpec, X, Y};
use crate::analysis::comparison::{Comparison, Summary};
use crate::base::error::Error;
use crate::base::grouping::grouped;
use crate::base::matching::{GAME_KEYS, is_budget};
use crate::base::metric::Metric;
use crate::base::text::{FileNames, human};
use crate::base::watch::Watch;

/// How many are drawn unless they are asked for by name.
pub(crate) const USUAL_COUNT: usize = 8;
/// So many plots of swept parameters go before those that every comparison has.
const LEADING_SWEEPS: usize = 3;
/// The first so many parameters of a table get a plot each, and the first so many are paired.
const MAX_PARAMS: [usize; 2] = [16, 4];
/// With more values than this, a second parameter is averaged over instead of given lines.
const MAX_SHADES: usize = 7;
const MAX_TABLES: usize = 20;
/// Costs that span a smaller ratio than this are one budget, however exactly it was spent.
const ONE_BUDGET: f64 = 1.5;

/// The same as [`with_standard`], with the figures of a single run's own config.
pub(crate) fn of_comparison(comparison: &Comparison, most: usize, watch: &Watch) -> Vec<Figure> {
    let manifest = comparison.only_folder().and(comparison.inputs[0].manifest.as_ref());
    let specs = manifest.and_then(|run| FigureSpec::of_manifest(run).inspect_err(warn(watch)).ok());
    with_standard(comparison, &specs.unwrap_or_default(), most, watch)
}

/// The figures of `specs`, and then at `most` so many standard plots whose names they have not
/// taken. A figure that these games cannot give is left out with a warning.
pub(crate) fn with_standard(
    comparison: &Comparison,
    specs: &[FigureSpec],
    most: usize,
    watch: &Watch,
) -> Vec<Figure> {
    let own = specs.iter().filter_map(|spec| draw(comparison, spec).inspect_err(warn(watch)).ok());
    let mut names = FileNames::default();
    let named = |spec: FigureSpec| FigureSpec { name: names.claim(&spec.name), ..spec };
    let is_taken = |name: &str| specs.iter().any(|own| own.name.eq_ignore_ascii_case(name));
    let free = all(comparison).into_iter().map(named).filter(|spec| !is_taken(&spec.name));
    own.chain(free.filter_map(|spec| draw(comparison, &spec).ok()).take(most)).collect()
}

fn warn(watch: &Watch) -> impl Fn(&Error) {
    |error| watch.warn(format!("a figure is not drawn: {error}").replace("\n ", ";"))
}

/// The most telling first. The games need not give them all.
fn all(comparison: &Comparison) -> Vec<FigureSpec> {
    let (mut first, mut last, main) = (Vec::new(), Vec::new(), comparison.metric);
    let is_study = comparison.is_study();
    let is_measured = |&metric: &Metric| {
        comparison.agents.iter().all(|agent| agent.has(metric)) && (metric == main || !is_study)
    };
    let [time, simulations, descents, _] = &COSTS;
    let budget =
        if comparison.agents.iter().any(|it| descents.limits(it)) { descents } else { simulations };
    for metric in [Metric::Success, Metric::Regret, Metric::Score].into_iter().filter(is_measured) {
        let (name, y) = (metric.name(), Y::Quantity(Quantity::mean(metric)));
        first.push(leaders(comparison, &format!("mean-{name}"), y, metric, [40, 40]));
        let costs = [(time, "time"), (budget, "budget")].into_iter();
        let costs = costs.filter_map(|(cost, name)| against(comparison, metric, cost, name));
        let tables = grouped(&comparison.agents, |each| each.agent.table.as_str());
        let mut sweeps = Vec::from_iter(tables.iter().flat_map(|it| sweeps(it.0, &it.1, metric)));
        if metric == main {
            first.extend(across_games(comparison, metric));
            first.extend(is_study.then(|| of_study(comparison, budget)).into_iter().flatten());
            // The plots against costs show a swept budget already.
            let is_new = |it: &mut FigureSpec| !matches!(&it.x, X::Param(path) if is_budget(path));
            first.extend(costs.chain(sweeps.extract_if(.., is_new).take(LEADING_SWEEPS)));
        } else {
            last.extend(costs);
        }
        last.extend(sweeps);
    }
    if is_study {
        first.push(leaders(comparison, "latency", Y::Latency, main, [12, 5]));
        return [first, last].concat();
    }
    let mut tiles = leaders(comparison, "tile-rates", Y::Tiles, Metric::Score, [12, 5]);
    tiles.remarks.extend(largest_tile(comparison));
    first.extend([
        tiles,
        leaders(comparison, "latency", Y::Latency, main, [12, 5]),
        leaders(comparison, "score-distribution", Y::Distribution, Metric::Score, [20, 20]),
        leaders(comparison, "survival", Y::Survival, main, [12, 5]),
    ]);
    [first, last].concat()
}

/// The rules that are swept.
fn swept_rules(comparison: &Comparison) -> impl Iterator<Item = &'static str> {
    let is_swept = |key: &&str| comparison.agents.iter().all(|it| it.agent.param(key).is_some());
    GAME_KEYS.into_iter().filter(is_swept).filter(|_| comparison.contests.len() > 1)
}

/// Every agent against each of those.
fn across_games(comparison: &Comparison, metric: Metric) -> impl Iterator<Item = FigureSpec> {
    swept_rules(comparison).map(move |key| FigureSpec {
        name: format!("{}-vs-{key}", metric.name()),
        x: X::Param(key.into()),
        y: Y::Quantity(Quantity::mean(metric)),
        ..FigureSpec::default()
    })
}

/// What a study gives beside the regret: against the budget, or in rows if there is only one.
fn of_study(comparison: &Comparison, budget: &'static Cost) -> Vec<FigureSpec> {
    let spent = comparison.agents.iter().filter_map(|agent| budget.of(agent));
    let (x, suffix) = match Scale::log_from(ONE_BUDGET, spent) {
        Scale::Log => (X::Cost(budget), "-vs-budget"),
        _ => (X::None, ""),
    };
    let spec = |name| {
        let y = Y::Quantity(Quantity::named(name)?);
        Some(FigureSpec {
            name: format!("{name}{suffix}"),
            x: x.clone(),
            y,
            ..FigureSpec::default()
        })
    };
    ["error", "bias", "agreement", "depth"].into_iter().filter_map(spec).collect()
}

/// A row or a line for so many agents, and so many of one table, as stay readable. The baseline is
/// chosen first, then each table's best, then each table's second best, and so on.
fn leaders(
    comparison: &Comparison,
    name: &str,
    y: Y,
    metric: Metric,
    [most, most_alike]: [usize; 2],
) -> FigureSpec {
    let ranked = comparison.ranked(metric);
    let tables = grouped(0..ranked.len(), |&rank| &ranked[rank].agent.table);
    let is_rival = |rank: usize| ranked[rank].name() != comparison.baseline().name();
    let places = tables.iter().flat_map(|(_, ranks)| ranks.iter().enumerate());
    let mut claims = Vec::from_iter(places.map(|(place, &rank)| (is_rival(rank), place, rank)));
    claims.retain(|&(is_rival, place, _)| !is_rival || place < most_alike);
    claims.sort();
    claims.truncate(most);
    claims.sort_by_key(|claim| claim.2);
    let (shown, total) = (claims.len(), human::count(ranked.len() as u64));
    let choice = format!("Shows {shown} of {total} agents: the baseline, and each table's best.");
    let agents = unlabelled(claims.iter().map(|claim| ranked[claim.2].name()));
    let remarks = Vec::from_iter((shown < ranked.len()).then_some(choice));
    FigureSpec { name: name.into(), y, agents, remarks, ..FigureSpec::default() }
}

/// What thinking buys, with a line for each table.
fn against(
    comparison: &Comparison,
    metric: Metric,
    cost: &'static Cost,
    name: &str,
) -> Option<FigureSpec> {
    let tables = grouped(comparison.ranked(metric), |each| each.agent.table.as_str());
    let choice = format!("Shows the best {MAX_TABLES} of {} tables.", tables.len());
    let takes_references = metric == Metric::Score && cost.name == "time";
    let mut references = comparison.references.iter().filter(|_| takes_references);
    let spent = comparison.agents.iter().filter_map(|agent| cost.of(agent));
    let spent = spent.chain(references.clone().map(|row| row.time_ns));
    (Scale::log_from(ONE_BUDGET, spent) == Scale::Log).then(|| FigureSpec {
        name: format!("{}-vs-{name}", metric.name()),
        x: X::Cost(cost),
        y: Y::Quantity(Quantity::mean(metric)),
        y_scale: (metric == Metric::Regret).then_some(Scale::Log),
        agents: unlabelled(tables.iter().take(MAX_TABLES).map(|table| table.0)),
        // The best variant at a budget would be the one in the easiest game.
        joins_variants: swept_rules(comparison).next().is_none(),
        references: references.next().map(|_| Vec::new()),
        remarks: Vec::from_iter((tables.len() > MAX_TABLES).then_some(choice)),
        ..FigureSpec::default()
    })
}

/// A plot for each parameter that varies in a table, and a heat map for each pair.
fn sweeps(table: &str, variants: &[&Summary], metric: Metric) -> Vec<FigureSpec> {
    let mut params = Param::all(variants);
    params.retain(|param| param.values.len() > 1);
    let prefix =
        if metric == Metric::Score { String::new() } else { format!("{}-", metric.name()) };
    let spec = |kind: &str, paths: &[&str], x, joins_variants: bool| {
        let hidden = params.iter().map(|param| param.path).filter(|path| !paths.contains(path));
        let hidden = human::abridged(hidden.map(String::from), 6).join(", ");
        let is_average = joins_variants && !hidden.is_empty();
        FigureSpec {
            name: format!("{prefix}{kind}-{table}-{}", paths.join("-")),
            title: Some(format!("{table}: {} by {}", metric.phrase(), paths.join(" and "))),
            x,
            y: Y::Quantity(Quantity::mean(metric)),
            agents: unlabelled([table]),
            joins_variants,
            remarks: Vec::from_iter(is_average.then(|| format!("Averaged over {hidden}."))),
            ..FigureSpec::default()
        }
    };
    let [plotted, paired] = MAX_PARAMS.map(|most| &params[..params.len().min(most)]);
    let curves = plotted.iter().map(|param| {
        let fits = |it: &Param| it.path == param.path || it.values.len() <= MAX_SHADES;
        let has_lines = params.len() == 2 && params.iter().all(fits);
        spec("sweep", &[param.path], X::Param(param.path.into()), !has_lines)
    });
    let pairs = (0..paired.len())
        .flat_map(|at| paired[at + 1..].iter().map(move |y| [paired[at].path, y.path]));
    curves
        .chain(pairs.map(|it| spec("heatmap", &it, X::Grid(it.map(String::from)), true)))
        .collect()
}

/// In words, since a rare tile's rate looks like 0, and its agent may have no room in the plot.
fn largest_tile(comparison: &Comparison) -> Option<String> {
    let tile = *comparison.tiles().last()?;
    let rates = comparison.agents.iter().filter_map(|agent| Some((agent.reached(tile)?, agent)));
    let (games, agent) = rates.max_by(|a, b| a.0.rate().total_cmp(&b.0.rate()))?;
    let (share, name) = (human::percent(games.rate()), agent.name());
    Some(format!("The largest tile is {tile}, in {share} of the games of {name}."))
}

fn unlabelled<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name.into(), name.into())).collect()
}
