//! What a reader must know before trusting a comparison.

use super::contest::Contest;
use super::summary::Summary;
use super::units::Unit;
use crate::base::grouping::grouped;
use crate::base::matching::Matching;
use crate::base::metric::Metric;
use crate::base::text::human;

/// With fewer games than this, skewed scores make the intervals too narrow.
const FEW_GAMES: u64 = 30;

pub(super) fn of(agents: &[Summary], contests: &[Contest], metric: Metric) -> Vec<String> {
    let mut notes = Vec::from_iter(contests.iter().filter_map(|contest| untested(contest, agents)));
    if contests.len() > 1 {
        notes.push("Only agents that played the same game are tested against each other.".into());
    }
    let mut overruns = agents.iter().filter_map(|agent| Some((agent.name(), agent.overrun()?)));
    if let Some((name, (taken, budget))) = overruns.next() {
        let [taken, budget] = [taken, budget].map(human::nanoseconds);
        let others = match overruns.count() as u64 {
            0 => String::new(),
            count => format!(", and {} overran too", human::counted(count, "other agent")),
        };
        notes.push(format!(
            "{name} took {taken} of a {budget} budget{others}. An agent that overruns by more than \
             a tenth gets no verdict at equal time. Use an idle machine, or a longer budget."
        ));
    }
    if agents.iter().any(|each| each.agent.stop.is_some()) {
        notes.push(
            "A difference uses only the games that both agents have, and one that ended its games \
             early tends to be overstated."
                .into(),
        );
    }
    let unvalued = agents.iter().filter(|agent| agent.is_study() && agent.bias().is_none());
    let unvalued = grouped(unvalued, |each| each.agent.table.clone()).into_iter().map(|it| it.0);
    let unvalued = human::abridged(unvalued, 3).join(", ");
    if !unvalued.is_empty() {
        notes.push(format!(
            "No bias or error is given without values in the reference's unit: {unvalued}."
        ));
    }
    if let Some(unit) = agents.iter().find_map(Summary::unusual_unit) {
        notes.push(format!("Regret and values are in the reference's {unit}, not in points."));
    }
    let is_few = |agent: &&Summary| match agent.unit {
        Unit::Position => agent.units(metric).count < FEW_GAMES,
        _ => agent.games() < FEW_GAMES,
    };
    if let Some(agent) = agents.iter().find(is_few) {
        let unit = if agent.unit == Unit::Position { agent.unit } else { Unit::Game }.noun();
        notes.push(format!("With fewer than {FEW_GAMES} {unit}s, an interval is only a guide."));
    }
    notes
}

/// A note on the agents that found no match.
fn untested(contest: &Contest, all: &[Summary]) -> Option<String> {
    let Matching { param, baseline, .. } = contest.matching.as_ref()?;
    let is_left = |each: &&Summary| {
        let is_base = each.agent.table == *baseline || each.agent.entrant().row(param) == *baseline;
        each.contrast.is_none() && !is_base && each.name() != all[contest.baseline].name()
    };
    let mut left = contest.members.iter().map(|&index| &all[index]).filter(is_left);
    let agents = match (left.next()?.name(), left.count() as u64) {
        (first, 0) => format!("{first} is"),
        (first, more) => format!("{first} and {} are", human::counted(more, "other agent")),
    };
    Some(format!("{agents} not tested, since no variant of {baseline} has the same {param}."))
}
