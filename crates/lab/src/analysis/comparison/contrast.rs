//! Testing agents against their baselines, as one family of tests.

use super::{Summary, Unit};
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::{ALPHA, Confidence, Difference, Keyed, Observations, Sample, holm};

/// How an agent stands against another, as one of a family of tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contrast {
    /// The other's position among the agents.
    pub(crate) baseline: usize,
    /// The agent's mean minus the other's.
    pub(crate) difference: Difference,
    /// What the test counts.
    pub(crate) unit: Unit,
    /// Whether the two were to take equal times, and one took over a tenth more. There is then no
    /// p-value and no verdict.
    pub(crate) is_overrun: bool,
    /// Whether it allows for a run that could stop early.
    pub(crate) is_sequential: bool,
    /// That one game of the agent's is better than one of the other's. A tie counts half.
    pub(crate) chance_of_beating: f64,
    pub(crate) corrected_p_value: Option<f64>,
    pub(crate) verdict: Verdict,
    /// The margin of `stop`, if the difference is known to be less than that share of the other's.
    pub(crate) within_margin: Option<f64>,
    /// For each of the two, in all, where the difference is not established.
    pub(crate) units_to_settle: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Better,
    Worse,
    NotEstablished,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NotEstablished => "not established",
        }
    }
}

impl Contrast {
    /// The position and the contrast of each agent but the one at `baseline`.
    pub(super) fn against(
        baseline: usize,
        agents: &[Summary],
        metric: Metric,
    ) -> Vec<(usize, Self)> {
        let others = (0..agents.len()).filter(|&index| index != baseline);
        Self::family(&Vec::from_iter(others.map(|index| (index, baseline))), agents, metric)
    }

    /// The same for each pair of an agent's position and its baseline's.
    pub(super) fn family(
        pairs: &[(usize, usize)],
        agents: &[Summary],
        metric: Metric,
    ) -> Vec<(usize, Self)> {
        let test = |&(index, baseline): &(usize, usize)| {
            Some((index, Self::test(&agents[index], baseline, agents, metric, pairs.len())?))
        };
        let mut tests = Vec::from_iter(pairs.iter().filter_map(test));
        let p_value = |(_, test): &(usize, Self)| test.difference.p_value.unwrap_or(1.0);
        let by_holm = holm(&Vec::from_iter(tests.iter().map(p_value)));
        // Holm's method charges nothing for the tests that are already settled.
        let open_tests = by_holm.iter().filter(|&&p| p >= ALPHA).count().max(1);
        for ((_, test), by_holm) in tests.iter_mut().zip(by_holm) {
            let difference = test.difference;
            test.corrected_p_value = test.corrected_p_value.or(difference.p_value.map(|_| by_holm));
            if test.corrected_p_value.is_some_and(|p| p < ALPHA) {
                let is_better = difference.estimate.value * metric.sign() > 0.0;
                test.verdict = if is_better { Verdict::Better } else { Verdict::Worse };
            } else if !test.is_sequential && !test.is_overrun {
                test.units_to_settle = difference.size_to_settle(open_tests);
            }
        }
        tests
    }

    /// One of `tests`, with no verdict yet.
    fn test(
        own: &Summary,
        baseline: usize,
        all: &[Summary],
        metric: Metric,
        tests: usize,
    ) -> Option<Self> {
        let base = &all[baseline];
        let (a, b) = (&own.agent, &base.agent);
        let stop = a.stop.as_ref().or(b.stop.as_ref());
        let common_games = own.games().min(base.games());
        // A run judged the two on the games that both had, although one may have played on.
        let is_one_run = a.origin.input == b.origin.input && !a.is_pooled && !b.is_pooled;
        let games = if stop.is_some() && is_one_run { common_games as usize } else { usize::MAX };
        let unit = own.unit.max(base.unit);
        let values = [own, base].map(|side| {
            // Against several trainings, a single one is a single observation.
            let is_trained = unit == Unit::Seed && side.rows.has(Measure::Training);
            let unit = if is_trained { unit } else { side.unit };
            let played = side.values(metric).take_while(|&(game, _)| game < games);
            Vec::from_iter(played.map(|(game, value)| (unit.key(&side.rows, game), value)))
        });
        let observe = |values: &[Keyed]| Observations::of(values.iter().copied());
        let (own_units, base_units) = (observe(&values[0])?, observe(&values[1])?);

        let mut difference = own_units.minus(&base_units);
        if metric == Metric::Success || stop.is_some() {
            difference = difference.or_by_signs();
        }
        let comparisons = stop.map(|stop| stop.comparisons.max(tests));
        if let Some(comparisons) = comparisons {
            let (games, has_book) = (common_games, unit == Unit::Position);
            difference = difference.with(Confidence::Repeated { games, has_book, comparisons });
        }
        let is_overrun =
            own.time_budget() == base.time_budget() && own.overrun().or(base.overrun()).is_some();
        difference.p_value = difference.p_value.filter(|_| !is_overrun);

        let is_used = |(key, _): &&Keyed| {
            !difference.is_paired
                || key.is_some_and(|key| own_units.has(key) && base_units.has(key))
        };
        let used = |values: &[Keyed]| Sample::of(values.iter().filter(is_used).map(|it| it.1));
        let chance_above = used(&values[0])?.chance_above(&used(&values[1])?);
        Some(Self {
            baseline,
            difference,
            unit,
            is_overrun,
            is_sequential: stop.is_some(),
            chance_of_beating: if metric.sign() > 0.0 { chance_above } else { 1.0 - chance_above },
            // Bonferroni's correction, which the run made too.
            corrected_p_value: (difference.p_value.zip(comparisons))
                .map(|(p, comparisons)| (p * comparisons as f64).min(1.0)),
            verdict: Verdict::NotEstablished,
            within_margin: (stop.map(|stop| stop.margin).filter(|_| !is_overrun))
                .filter(|&margin| difference.is_within(margin, base_units.moments.mean)),
            units_to_settle: None,
        })
    }
}
