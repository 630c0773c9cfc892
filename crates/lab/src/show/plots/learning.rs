//! Score against training episodes.

use super::draw::{Axis, LineChart, Link, Point, Scale, Series, Style, points};
use super::figure::Figure;
use super::quantity::Quantity;
use crate::analysis::reading::LearningCurve;
use crate::base::error::{Error, Result};
use crate::base::metric::Metric;
use crate::base::stats::Moments;
use crate::base::text::human;

/// A curve with more blocks than this has its neighbours pooled.
const MAX_POINTS: usize = 300;

/// A line for each training, or with `pool` one line for their mean.
pub(crate) fn learning_curve(curves: &[LearningCurve], pool: bool) -> Result<Figure> {
    let line = |(index, curve): (_, &LearningCurve)| Series {
        label: (curves.len() > 1).then(|| curve.name.clone()),
        style: Style::nth(index),
        link: Link::Band,
        points: thinned(curve).map(|(at, scores)| Point::new(at, scores.estimate())).collect(),
    };
    let mut series = Vec::from_iter(curves.iter().enumerate().map(line));
    let games = curves.iter().flat_map(thinned).map(|(_, scores)| scores.count);
    let mut count = human::span(games, "training game");
    if pool && curves.len() > 1 {
        series = vec![Series { label: None, points: mean(&series)?, ..series[0] }];
        count =
            format!("{}, and each counts once", human::counted(curves.len() as u64, "training"));
    }
    let chart = LineChart {
        x: Axis::new(
            "Training episodes",
            Scale::Linear,
            points(&series).map(|at| at.x).chain([0.0]),
        ),
        y: Quantity::mean(Metric::Score).axis(Scale::Linear, &Vec::from_iter(points(&series))),
        series,
    };
    let caption = format!("The band is the 95% interval. Each point is the mean of {count}.");
    let (name, title) = ("learning-curve".into(), "Learning curve".into());
    Ok(Figure { name, title, caption, paper: None, chart: Box::new(chart) })
}

fn thinned(LearningCurve { blocks, .. }: &LearningCurve) -> impl Iterator<Item = (f64, Moments)> {
    blocks.chunks(blocks.len().div_ceil(MAX_POINTS)).filter_map(|neighbours| {
        Some((neighbours.last()?.0, Moments::pooled(neighbours.iter().map(|block| block.1))?))
    })
}

/// Over the episodes that every training covers, at the points of the one that has most there.
fn mean(trainings: &[Series]) -> Result<Vec<Point>> {
    let score = |points: &[Point], x: f64| {
        let next = points.partition_point(|point| point.x < x);
        let after = points.get(next)?;
        let Some(before) = points[..next].last() else { return (after.x == x).then_some(after.y) };
        Some(before.y + (after.y - before.y) * (x - before.x) / (after.x - before.x))
    };
    let mean = |&Point { x, .. }: &Point| {
        let scores: Option<Vec<_>> = trainings.iter().map(|it| score(&it.points, x)).collect();
        Some(Point::new(x, Moments::of(scores?)?.estimate()))
    };
    let lines = trainings.iter().map(|it| Vec::from_iter(it.points.iter().filter_map(mean)));
    let problem = "--pool: the learning curves have no stretch of episodes in common";
    lines.max_by_key(Vec::len).filter(|line| !line.is_empty()).ok_or_else(|| Error::input(problem))
}
