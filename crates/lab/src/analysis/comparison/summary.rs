//! One agent's figures.

use super::contrast::Contrast;
use super::units::{Unit, Values, measure, values};
use crate::analysis::reading::{Agent, Games, Measure};
use crate::base::metric::Metric;
use crate::base::stats::{Confidence, LONGEST_TIME_SHARE, Moments, PlusMinus, Proportion, Sample};

/// A figure is `None` where the files lack its columns, or where it does not apply to the agent.
pub(crate) struct Summary {
    pub(crate) agent: Agent,
    /// What its means weigh equally, and its intervals count.
    pub(crate) unit: Unit,
    pub(crate) scores: Sample,
    pub(crate) final_tile_sums: Option<Sample>,
    pub(crate) ns_per_move: Option<f64>,
    /// Against its baseline. A baseline may have none itself.
    pub(crate) contrast: Option<Contrast>,
    pub(crate) rows: Games,
    /// The moments of the units, by metric.
    means: [Option<Moments>; Metric::ALL.len()],
    confidence: Confidence,
}

impl Summary {
    pub(super) fn new(agent: Agent, games: Games) -> Option<Self> {
        let (unit, has_book) = (Unit::of(&agent, &games), games.has(Measure::Start));
        let games_each = games.count() as u64 / agent.swept_trainings.unwrap_or(1);
        let repeated = Confidence::Repeated { games: games_each, has_book, comparisons: 1 };
        let timed_mean = agent.latency.as_ref().map(|latency| latency.mean);
        Some(Self {
            unit,
            scores: Sample::of(games.values(Measure::Score))?,
            final_tile_sums: Sample::of(games.values(Measure::TileSum)),
            ns_per_move: games.ratio(Measure::ThinkNs, Measure::Moves).or(timed_mean),
            contrast: None,
            means: Metric::ALL.map(|metric| unit.moments(&games, values(&games, measure(metric)))),
            confidence: if agent.stop.is_some() { repeated } else { Confidence::OneLook },
            rows: games,
            agent,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.agent.name
    }

    pub(crate) fn games(&self) -> u64 {
        self.scores.moments.count
    }

    /// Those of one training, where its recipe sweeps the seed.
    pub(super) fn games_each(&self) -> u64 {
        self.games() / self.agent.swept_trainings.unwrap_or(1)
    }

    /// Every agent has the score, and its comparison's metric. What follows panics for a metric
    /// that the agent lacks.
    pub(crate) fn has(&self, metric: Metric) -> bool {
        self.means[metric as usize].is_some()
    }

    pub(crate) fn games_with(&self, metric: Metric) -> u64 {
        self.values(metric).count() as u64
    }

    /// The moments of the means of its games, positions or seeds.
    pub(crate) fn units(&self, metric: Metric) -> Moments {
        self.means[metric as usize].expect("the agent has the metric")
    }

    pub(crate) fn mean(&self, metric: Metric) -> PlusMinus {
        self.units(metric).estimate_with(self.confidence)
    }

    /// That of the mean. For success it is Wilson's, which is not symmetric.
    pub(crate) fn interval(&self, metric: Metric) -> Option<(f64, f64)> {
        match metric {
            Metric::Success => self.successes().map(Proportion::interval),
            _ => self.mean(metric).interval(),
        }
    }

    /// The mean, signed so that higher is better.
    pub(crate) fn merit(&self, metric: Metric) -> f64 {
        self.units(metric).mean * metric.sign()
    }

    /// The mean of a column, with its interval.
    pub(crate) fn mean_of(&self, measure: Measure) -> Option<PlusMinus> {
        self.estimate(values(&self.rows, measure))
    }

    /// Estimates the optimal score, whichever agent played.
    pub(crate) fn score_plus_regret(&self) -> Option<PlusMinus> {
        let total = |(game, lost)| Some((game, self.rows.get(game, Measure::Score)? + lost));
        self.estimate(self.values(Metric::Regret).filter_map(total)).filter(|_| !self.is_study())
    }

    pub(crate) fn per_move(&self, measure: Measure) -> Option<f64> {
        let is_time = measure == Measure::ThinkNs;
        if is_time { self.ns_per_move } else { self.rows.ratio(measure, Measure::Moves) }
    }

    pub(crate) fn per_second(&self, measure: Measure) -> Option<f64> {
        self.rows.ratio(measure, Measure::ThinkNs).map(|rate| rate * 1e9)
    }

    /// The games that reached their goal.
    pub(crate) fn successes(&self) -> Option<Proportion> {
        self.share(self.values(Metric::Success))
    }

    /// The games that reached `tile` or a larger one.
    pub(crate) fn reached(&self, tile: u64) -> Option<Proportion> {
        let tiles = values(&self.rows, Measure::MaxTile);
        self.share(tiles.map(|(game, largest)| (game, f64::from(largest >= tile as f64))))
    }

    /// The games that were not lost below this sum of tiles. A success is never lost.
    pub(crate) fn survived(&self, tile_sum: u64) -> Option<Proportion> {
        self.share(values(&self.rows, Measure::TileSum).map(|(game, last)| {
            let is_success = self.rows.get(game, Measure::Success) == Some(1.0);
            (game, f64::from(is_success || last >= tile_sum as f64))
        }))
    }

    /// The time that `level`, from 0 to 1, of the moves did not exceed.
    pub(crate) fn latency_ns(&self, level: f64) -> Option<f64> {
        self.agent.latency.as_ref().map(|latency| latency.quantile(level))
    }

    /// The time that a move was allowed, in nanoseconds.
    pub(super) fn time_budget(&self) -> Option<f64> {
        let Agent { conditions, .. } = &self.agent;
        let recorded =
            conditions.as_ref().and_then(|it| it.parameters.get("budget.time")?.as_str());
        Some(search::parse_duration(recorded.or(self.agent.param("budget.time"))?)?.as_nanos()
            as f64)
    }

    /// Its mean time a move and its budget, if it took over a tenth more than that.
    pub(super) fn overrun(&self) -> Option<(f64, f64)> {
        self.ns_per_move
            .zip(self.time_budget())
            .filter(|&(taken, budget)| taken > LONGEST_TIME_SHARE * budget)
    }

    pub(super) fn values(&self, metric: Metric) -> impl Values {
        values(&self.rows, measure(metric))
    }

    pub(super) fn estimate(&self, values: impl Values) -> Option<PlusMinus> {
        Some(self.unit.moments(&self.rows, values)?.estimate_with(self.confidence))
    }

    pub(super) fn share(&self, values: impl Values) -> Option<Proportion> {
        Some(self.unit.share(&self.rows, values)?.with(self.confidence))
    }
}
