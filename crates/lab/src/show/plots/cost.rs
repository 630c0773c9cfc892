//! What thinking buys: strength against time or simulations, a line for each family.

use std::collections::HashMap;

use super::cast::{Cast, Family, games_each, points};
use super::draw::{Axis, LineChart, Link, Point, Scale, Series};
use super::quantity::{Quantity, WIDE_RANGE};
use super::{Figure, references};
use crate::analysis::comparison::Summary;
use crate::base::matching::is_budget;
use crate::base::metric::Metric;
use crate::base::text::human;

const MAX_FAMILIES: usize = 20;
/// Beyond this many in a family, the variants off its line would only make the file large.
const MAX_FAINT_POINTS: usize = 200;

/// What was spent on a move, not what was allowed: budgets of different kinds then share an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cost {
    Time,
    Simulations,
    Steps,
}

impl Cost {
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Time => "time per move",
            Self::Simulations => "simulations per move",
            Self::Steps => "steps per move",
        }
    }

    /// `None` if it is zero, or not recorded.
    pub(super) fn of(self, summary: &Summary) -> Option<f64> {
        let allowed = |path| summary.agent.param(path)?.parse().ok();
        let spent = match self {
            Self::Time => summary.ns_per_move,
            Self::Simulations => {
                summary.simulations_per_move.or_else(|| allowed("budget.simulations"))
            }
            Self::Steps => summary.steps_per_move.or_else(|| allowed("budget.steps")),
        };
        spent.filter(|spent| (f64::MIN_POSITIVE..1e100).contains(spent))
    }

    pub(super) fn axis(self, scale: Scale, series: &[Series]) -> Axis {
        let costs = points(series).map(|point| point.x).filter(|cost| !cost.is_nan());
        match self {
            Self::Time => Axis::new("Mean time per move", scale, costs).in_time(),
            Self::Simulations => Axis::new("Simulations per move", scale, costs),
            Self::Steps => Axis::new("Steps per move", scale, costs),
        }
    }
}

pub(super) fn against(cast: &Cast, metric: Metric, cost: Cost) -> Option<Figure> {
    let quantity = Quantity::Mean(metric);
    // Regret has a log axis, which cannot show none.
    let is_regret = metric == Metric::Regret;
    let place = |agent: &Summary| {
        quantity.point(cost.of(agent)?, agent).filter(|point| !is_regret || point.y > 0.0)
    };
    let mut families: Vec<_> = cast.families.iter().map(|each| Placed::new(each, place)).collect();
    families.retain(|family| !family.variants.is_empty());
    families.sort_by(|a, b| b.best_merit(metric).total_cmp(&a.best_merit(metric)));
    families.truncate(MAX_FAMILIES);
    let shown: Vec<_> = families.iter().flat_map(|each| &each.variants).map(|at| at.0).collect();
    // What is spent under one budget differs a little, which is nothing to draw.
    if Scale::log_from(1.5, shown.iter().filter_map(|agent| cost.of(agent))) != Scale::Log {
        return None;
    }

    let mut caption = format!("Bars are 95% intervals. {}", games_each(shown.iter().copied()));
    let (mut series, lines): (Vec<_>, Vec<_>) =
        families.iter().map(|family| family.series(metric)).unzip();
    if points(&series).next().is_some() {
        caption += " Lines join the best variants, and faint points are the others.";
    }
    if let left_out @ 1.. = (cast.comparison.agents.len() - shown.len()) as u64 {
        let why = match families.len() {
            MAX_FAMILIES => format!("outside the best {MAX_FAMILIES} tables"),
            _ => "at zero, or not recorded".into(),
        };
        caption += &format!(" Not shown: {} {why}.", human::counted(left_out, "agent"));
    }
    series.extend(lines);
    if (metric, cost) == (Metric::Score, Cost::Time) {
        series.extend(references::series(&cast.comparison.references));
    }

    let scale = quantity.scale(if is_regret { 1.0 } else { WIDE_RANGE }, points(&series));
    let (x, y) = (cost.axis(Scale::Log, &series), quantity.axis(scale, points(&series)));
    let name =
        format!("{}-vs-{}", metric.name(), if cost == Cost::Time { "time" } else { "budget" });
    let title = format!("{} against {}", quantity.heading(), cost.phrase());
    Some(Figure::new(&name, &title, LineChart { x, y, series, staggered: false }, &[&caption]))
}

/// The variants of a family that have a place on the plot, cheapest first.
struct Placed<'a> {
    family: &'a Family<'a>,
    variants: Vec<(&'a Summary, Point)>,
}

impl<'a> Placed<'a> {
    fn new(family: &'a Family, place: impl Fn(&Summary) -> Option<Point>) -> Self {
        let placed = family.variants.iter().filter_map(|&agent| Some((agent, place(agent)?)));
        let mut variants: Vec<_> = placed.collect();
        variants.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        Self { family, variants }
    }

    fn best_merit(&self, metric: Metric) -> f64 {
        self.variants.iter().map(|variant| variant.0.merit(metric)).fold(f64::MIN, f64::max)
    }

    /// The faint points, and the line. The best variant at each budget is on the line. Where no
    /// budget is swept, each that beats all cheaper ones is. Joining them all would zigzag.
    fn series(&self, metric: Metric) -> (Series, Series) {
        let mut best = HashMap::new();
        let mut leads = |agent: &'a Summary| {
            let budget = Vec::from_iter(agent.agent.params.iter().filter(|at| is_budget(&at.0)));
            let best = best.entry(budget).or_insert(f64::MIN);
            *best = agent.merit(metric).max(*best);
            *best == agent.merit(metric)
        };
        for (agent, _) in &self.variants {
            if agent.agent.params.iter().any(|(path, _)| is_budget(path)) {
                leads(agent);
            }
        }
        let (joined, others): (Vec<&(_, Point)>, Vec<_>) =
            self.variants.iter().partition(|at| leads(at.0));
        let stride = others.len().div_ceil(MAX_FAINT_POINTS).max(1);
        let others = others.iter().step_by(stride).map(|at| Point { interval: None, ..at.1 });
        let Family { name, style, .. } = *self.family;
        let link = if joined.len() > 1 { Link::Line } else { Link::None };
        let joined = joined.iter().map(|at| at.1).collect();
        (
            Series {
                label: None,
                style: style.faint(),
                link: Link::None,
                points: others.collect(),
            },
            Series { label: Some(name.into()), style, link, points: joined },
        )
    }
}
