//! What a figure can measure of each agent: a cost along `x`, and a quantity along `y`.

use std::sync::Arc;

use super::draw::{Axis, Point, Scale};
use crate::analysis::comparison::{Summary, Unit};
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::{PlusMinus, Proportion};
use crate::base::text::human;

/// The ratio of the largest score to the smallest from which a log axis reads better.
pub(super) const WIDE_RANGE: f64 = 15.0;
const POINTS: &str = "points";

/// What was spent on a move, not what was allowed: budgets of different kinds then share an axis.
pub(super) struct Cost {
    /// As a figure's `x`, and as a key of a budget.
    pub(super) name: &'static str,
    pub(super) phrase: &'static str,
    measure: Measure,
}

pub(super) static COSTS: [Cost; 4] = [
    Cost { name: "time", phrase: "mean time per move", measure: Measure::ThinkNs },
    Cost { name: "simulations", phrase: "simulations per move", measure: Measure::Simulations },
    Cost { name: "descents", phrase: "descents per move", measure: Measure::Descents },
    Cost { name: "steps", phrase: "steps per move", measure: Measure::Steps },
];

impl Cost {
    /// `None` if it is zero, or not recorded.
    pub(super) fn of(&self, summary: &Summary) -> Option<f64> {
        let allowed = || summary.agent.param(&format!("budget.{}", self.name))?.parse().ok();
        summary
            .per_move(self.measure)
            .or_else(allowed)
            .filter(|it| (f64::MIN_POSITIVE..1e100).contains(it))
    }

    /// Whether an agent was given a budget of it.
    pub(super) fn limits(&self, summary: &Summary) -> bool {
        let (agent, path) = (&summary.agent, format!("budget.{}", self.name));
        let is_recorded = agent.conditions.iter().any(|it| it.parameters.contains_key(&path));
        is_recorded || agent.param(&path).is_some()
    }

    /// With some room, so that costs which are nearly equal do not fill it.
    pub(super) fn axis(&self, scale: Option<Scale>, costs: Vec<f64>) -> Axis {
        let costs = costs.into_iter().flat_map(|cost| [cost / 1.1, cost * 1.1]);
        let axis = Axis::new(&human::capitalised(self.phrase), scale.unwrap_or(Scale::Log), costs);
        if self.name == "time" { axis.in_time() } else { axis }
    }
}

/// An estimate for each agent.
#[derive(Clone)]
pub(super) struct Quantity {
    /// The column of `games.csv` that it comes from.
    pub(super) column: &'static str,
    /// As within a sentence: `mean score`.
    phrase: String,
    /// `None` for a share.
    unit: Option<&'static str>,
    /// 1 if higher is better, and -1 if lower is.
    pub(super) sign: f64,
    estimate: Arc<Estimator>,
}

type Estimator = dyn Fn(&Summary) -> Option<Point> + Send + Sync;

impl Quantity {
    /// Examples of what [`Self::named`] takes.
    pub(super) const NAMES: [&str; 8] =
        ["score", "regret", "success", "reach_2048", "agreement", "bias", "error", "depth"];

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "score" => Self::mean(Metric::Score),
            "regret" => Self::mean(Metric::Regret),
            "success" => Self::mean(Metric::Success),
            "agreement" => Self {
                column: "agrees",
                phrase: "agreement with the reference".into(),
                unit: None,
                sign: 1.0,
                estimate: Arc::new(|it: &Summary| Some(rate(0.0, it.agreement()?))),
            },
            "bias" => Self::measured("value", "bias of the value", POINTS, Summary::bias),
            "error" => Self::measured("value", "RMS error of the value", POINTS, Summary::error),
            "depth" => {
                let depth = |it: &Summary| it.mean_of(Measure::TreeDepth);
                Self {
                    sign: 1.0,
                    ..Self::measured("tree_depth", "depth of the tree", "moves", depth)
                }
            }
            _ => {
                let tile = name.strip_prefix("reach_")?.parse::<u64>().ok();
                let tile = tile.filter(|&tile| tile > 1 && tile.is_power_of_two())?;
                let estimate = Arc::new(move |it: &Summary| Some(rate(0.0, it.reached(tile)?)));
                let phrase = format!("games that reach {tile}");
                Self { column: "max_tile", phrase, unit: None, sign: 1.0, estimate }
            }
        })
    }

    pub(super) fn mean(metric: Metric) -> Self {
        let point = move |it: &Summary| Point {
            interval: it.interval(metric),
            ..Point::new(0.0, it.mean(metric))
        };
        Self {
            column: metric.name(),
            phrase: metric.phrase().into(),
            unit: (metric != Metric::Success).then_some(POINTS),
            sign: metric.sign(),
            estimate: Arc::new(move |agent| agent.has(metric).then(|| point(agent))),
        }
    }

    /// One of which less is better.
    fn measured(
        column: &'static str,
        phrase: &str,
        unit: &'static str,
        of: fn(&Summary) -> Option<PlusMinus>,
    ) -> Self {
        let estimate = Arc::new(move |it: &Summary| Some(Point::new(0.0, of(it)?)));
        Self { column, phrase: phrase.into(), unit: Some(unit), sign: -1.0, estimate }
    }

    /// The text along its axis, if the agent's study does not count in points.
    pub(super) fn label_in_unit_of(&self, agent: &Summary) -> Option<String> {
        let unit = agent.unusual_unit().filter(|_| self.unit == Some(POINTS))?;
        Some(format!("{} in {unit}", self.heading()))
    }

    /// As at the start of a title: `Mean score`.
    pub(super) fn heading(&self) -> String {
        human::capitalised(&self.phrase)
    }

    /// `None` if the agent's games do not say.
    pub(super) fn of(&self, agent: &Summary) -> Option<Point> {
        (self.estimate)(agent)
    }

    /// Over agents that all have it. The errors of those that share positions or trainings, or that
    /// were stopped together, may all point one way, so they add up. Other errors partly cancel.
    pub(super) fn average(&self, agents: &[&Summary]) -> Point {
        let (points, count) =
            (Vec::from_iter(agents.iter().filter_map(|it| self.of(it))), agents.len() as f64);
        let are_apart = agents.iter().all(|it| it.unit == Unit::Game && it.agent.stop.is_none());
        let add = |sum: f64, error: f64| if are_apart { sum.hypot(error) } else { sum + error };
        let errors = points.iter().try_fold((0.0, 0.0), |sum, at| {
            at.interval.map(|(low, high)| (add(sum.0, at.y - low), add(sum.1, high - at.y)))
        });
        let y = points.iter().map(|at| at.y).sum::<f64>() / count;
        Point { x: 0.0, y, interval: errors.map(|sum| (y - sum.0 / count, y + sum.1 / count)) }
    }

    /// `41,250 ± 1,830`, or `71.5% (68-75)`.
    pub(super) fn spell(&self, Point { y, interval, .. }: Point) -> String {
        match interval {
            Some(ends) if self.unit.is_none() => human::percent_within(y, ends),
            None if self.unit.is_none() => human::percent(y),
            _ => human::estimate(PlusMinus { value: y, margin: interval.map(|ends| ends.1 - y) }),
        }
    }

    /// Logarithmic for scores and regrets that span at least `ratio`.
    pub(super) fn scale(&self, ratio: f64, points: &[Point]) -> Scale {
        self.unit.map_or(Scale::Linear, |_| Scale::log_from(ratio, points.iter().map(|at| at.y)))
    }

    /// An axis that holds `points` and their intervals.
    pub(super) fn axis(&self, scale: Scale, points: &[Point]) -> Axis {
        let extent = |point: &Point| {
            let (low, high) = point.interval.unwrap_or((point.y, point.y));
            // On a log axis, an interval that reaches toward 0 would squeeze everything else.
            [if scale == Scale::Log { low.max(point.y / 4.0) } else { low }, high]
        };
        let values = points.iter().flat_map(extent);
        match self.unit {
            None => {
                Axis::new(&self.heading(), scale, values.map(|it| it.clamp(0.0, 1.0))).in_percent()
            }
            Some(unit) => Axis::new(&format!("{} in {unit}", self.heading()), scale, values),
        }
    }
}

pub(super) fn rate(x: f64, games: Proportion) -> Point {
    Point { x, y: games.rate(), interval: Some(games.interval()) }
}
