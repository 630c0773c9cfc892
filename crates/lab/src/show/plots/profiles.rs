//! Charts that bring their own x axis, with a row or a line for each agent.

use super::draw::{Axis, Glyph, LineChart, Link, Point, Row, RowChart, Scale, Series, points};
use super::picks::Line;
use super::quantity::{WIDE_RANGE, rate};
use crate::analysis::comparison::Summary;
use crate::base::text::human;

/// Each has one agent, whose games give what the chart shows.
type Lines<'a> = [Line<&'a Summary>];

pub(super) const KEY: &str = "Each histogram is scaled to its own peak. Below it are the median, \
    the quartiles, and the 5th and 95th percentiles.";
/// Survival is counted at up to 240 tile sums, and at fewer where that would visit more games.
const SURVIVAL_VISITS: u64 = 20_000_000;

/// Each one step further into the tail than the last.
const PERCENTILES: [(&str, f64); 8] = [
    ("min", 0.0),
    ("10%", 0.1),
    ("50%", 0.5),
    ("90%", 0.9),
    ("99%", 0.99),
    ("99.9%", 0.999),
    ("99.99%", 0.9999),
    ("max", 1.0),
];

pub(super) fn distributions(lines: &Lines) -> RowChart {
    let at = |level| lines.iter().map(move |line| line.agents[0].scores.quantile(level));
    let is_positive = at(0.0).all(|lowest| lowest > 0.0);
    let scale =
        if is_positive { Scale::log_from(WIDE_RANGE / 3.0, at(0.5)) } else { Scale::Linear };
    let axis = Axis::new("Score in points", scale, at(0.0).chain(at(1.0)));
    let row = |Line { label, style, agents }: &Line<&Summary>| Row {
        label: label.clone(),
        style: *style,
        glyph: Glyph::distribution(&agents[0].scores, &axis),
        remark: human::counted(agents[0].games(), "game"),
    };
    RowChart { rows: lines.iter().map(row).collect(), axis, rule: None }
}

/// The share of games that reach each of `tiles`, which rise.
pub(super) fn tiles(mut tiles: Vec<u64>, lines: &Lines) -> LineChart {
    let rates =
        |tile| lines.iter().filter_map(move |line| Some(line.agents[0].reached(tile)?.rate()));
    tiles.truncate(tiles.partition_point(|&tile| rates(tile).any(|rate| rate > 0.0)));
    // Tiles that nearly every game reaches tell no agents apart.
    tiles.drain(..tiles.iter().rposition(|&tile| rates(tile).all(|rate| rate > 0.99)).unwrap_or(0));
    let series = series(lines, Link::Line, |agent| {
        let point = |(x, &tile): (u8, _)| Some(rate(x.into(), agent.reached(tile)?));
        let mut points = Vec::from_iter((0..).zip(&tiles).filter_map(point));
        // A line runs from the last tile always reached to the first never reached.
        points.truncate(points.partition_point(|point| point.y > 0.0) + 1);
        points.drain(..points.partition_point(|point| point.y >= 1.0).saturating_sub(1));
        points
    });
    let x = Axis::categories("Tile", tiles.iter().map(u64::to_string));
    LineChart { x, y: all_shares("Games that reach the tile"), series }
}

/// The share of games that are not yet lost when the tiles add up to each sum.
pub(super) fn survival(lines: &Lines, scale: Option<Scale>) -> LineChart {
    const LABEL: &str = "Sum of the tiles";
    let samples = || lines.iter().filter_map(|line| line.agents[0].final_tile_sums.as_ref());
    let lowest = samples().map(|sums| sums.quantile(0.0)).fold(f64::MAX, f64::min).max(2.0);
    let highest = samples().map(|sums| sums.quantile(1.0)).fold(lowest, f64::max);
    let x = match scale.unwrap_or(Scale::log_from(4.0, [lowest, highest])) {
        // Games are lost just before a large tile, so its sum is the place to mark.
        Scale::Log => {
            let powers = (lowest as u64).ilog2()..=(highest as u64).ilog2() + 1;
            let ticks = powers.map(|power| 2_f64.powi(power as i32)).map(|at| (at, at.to_string()));
            Axis::with_ticks(LABEL, Scale::Log, ticks.collect())
        }
        Scale::Linear => Axis::new(LABEL, Scale::Linear, [lowest, highest]),
    };
    let games: u64 = lines.iter().map(|line| line.agents[0].games()).sum();
    let steps = (SURVIVAL_VISITS / games).clamp(30, 240);
    let sums = Vec::from_iter((0..=steps).map(|step| x.value_at(step as f64 / steps as f64)));
    let series = series(lines, Link::Band, |agent| {
        let Some(ends) = &agent.final_tile_sums else { return Vec::new() };
        // A line ends just after its agent's longest game.
        let count = sums.partition_point(|&sum| sum <= ends.quantile(1.0)) + 1;
        let point = |&sum: &f64| Some(rate(sum, agent.survived(sum.ceil() as u64)?));
        let mut points = Vec::from_iter(sums.iter().take(count).filter_map(point));
        // Before any game is lost, the agents' bands would only cover each other.
        let unbroken = points.partition_point(|point| point.y >= 1.0).saturating_sub(1);
        points[..unbroken].iter_mut().for_each(|point| point.interval = None);
        points
    });
    LineChart { x, y: all_shares("Games not yet lost"), series }
}

pub(super) fn latency(lines: &Lines) -> LineChart {
    let series = series(lines, Link::Line, |agent| {
        // A clock too coarse for a move reads 0, which a log axis cannot show.
        let point = |(x, (_, level)): (u8, _)| {
            Some(Point { x: x.into(), y: agent.latency_ns(level)?.max(1.0), interval: None })
        };
        (0..).zip(PERCENTILES).filter_map(point).collect()
    });
    LineChart {
        x: Axis::categories("Percentile of moves", PERCENTILES.map(|(name, _)| name.into())),
        y: Axis::new("Time per move", Scale::Log, points(&series).map(|at| at.y)).in_time(),
        series,
    }
}

fn series(lines: &Lines, link: Link, points: impl Fn(&Summary) -> Vec<Point>) -> Vec<Series> {
    let series = |Line { label, style, agents }: &Line<&Summary>| Series {
        label: Some(label.clone()),
        style: *style,
        link,
        points: points(agents[0]),
    };
    lines.iter().map(series).collect()
}

fn all_shares(label: &str) -> Axis {
    Axis::new(label, Scale::Linear, [0.0, 1.0]).in_percent()
}
