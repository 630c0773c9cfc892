//! Testing pairs of agents, as one family of tests.

use super::contrast::{Contrast, Verdict};
use super::summary::Summary;
use super::units::Unit;
use crate::analysis::reading::Measure;
use crate::base::metric::Metric;
use crate::base::stats::{ALPHA, Confidence, Keyed, Observations, Sample, holm};

/// For each pair of an agent's position and its baseline's: the first, and the contrast.
pub(super) fn family(
    pairs: &[(usize, usize)],
    agents: &[Summary],
    metric: Metric,
) -> Vec<(usize, Contrast)> {
    let tested = |&(index, baseline): &(usize, usize)| {
        Some((index, test(&agents[index], baseline, agents, metric, pairs.len())?))
    };
    let mut tests = Vec::from_iter(pairs.iter().filter_map(tested));
    let p_value = |(_, test): &(usize, Contrast)| test.difference.p_value.unwrap_or(1.0);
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
) -> Option<Contrast> {
    let base = &all[baseline];
    let (a, b) = (&own.agent, &base.agent);
    let stop = a.stop.as_ref().or(b.stop.as_ref());
    let common_games = own.games_each().min(base.games_each());
    // A run judged the two on the games that both had, although one may have played on.
    let is_one_run = a.origin.input == b.origin.input && !a.is_pooled && !b.is_pooled;
    let games = if stop.is_some() && is_one_run { common_games as f64 } else { f64::MAX };
    let unit = own.unit.max(base.unit);
    let values = [own, base].map(|side| {
        // Against several trainings, a single one is a single observation.
        let is_trained = unit == Unit::Seed && side.rows.has(Measure::Training);
        let unit = if is_trained { unit } else { side.unit };
        let number = |game| side.rows.get(game, Measure::Number).unwrap_or(game as f64);
        let played = side.values(metric).filter(|&(game, _)| number(game) < games);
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
        !difference.is_paired || key.is_some_and(|key| own_units.has(key) && base_units.has(key))
    };
    let used = |values: &[Keyed]| Sample::of(values.iter().filter(is_used).map(|it| it.1));
    let chance_above = used(&values[0])?.chance_above(&used(&values[1])?);
    Some(Contrast {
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
