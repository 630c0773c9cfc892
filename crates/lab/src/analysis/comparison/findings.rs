//! The comparison in plain sentences.

use super::matched::Row;
use super::{Comparison, Contrast, Matched, Summary, Unit, Verdict};
use crate::base::metric::Metric;
use crate::base::text::human;

/// More agents than this are counted rather than named.
const MAX_NAMED: usize = 4;

impl Comparison {
    /// Who leads, and which differences are established. They hold users' text, unescaped.
    pub(crate) fn findings(&self) -> Vec<String> {
        let leader = self.ranked(self.metric)[0];
        let mut findings = vec![self.headline(leader)];
        findings.extend(self.lead(leader));
        findings.extend(self.matched.iter().flat_map(|matched| self.at_matched_values(matched)));
        if self.by().is_none() {
            for verdict in [Verdict::Better, Verdict::Worse, Verdict::NotEstablished] {
                findings.extend(self.against_baseline(verdict));
            }
        }
        findings
    }

    /// The test behind the verdicts, as a sentence.
    pub(crate) fn method(&self) -> String {
        let any =
            |is: fn(Contrast) -> bool| self.agents.iter().filter_map(|it| it.contrast).any(is);
        let test = match (any(|it| it.unit == Unit::Seed), any(|it| it.difference.is_paired)) {
            (true, true) => "the t-test on the means of trainings, paired by network",
            (true, _) => "Welch's test on the means of seeds",
            (_, true) => "the t-test paired by start position",
            _ => "Welch's test",
        };
        let correction = match any(|it| it.is_sequential) {
            true => "for repeated looks, and by Bonferroni's method",
            false => "by Holm's method",
        };
        format!("Verdicts come from {test} at 5%, corrected {correction} for the number of agents.")
    }

    fn headline(&self, leader: &Summary) -> String {
        let (metric, phrase) = (self.metric, self.metric.phrase());
        let claim = match metric {
            _ if self.agents.len() == 1 => format!("a {phrase} of"),
            Metric::Regret => format!("the lowest {phrase}:"),
            Metric::Score | Metric::Success => format!("the highest {phrase}:"),
        };
        let mean = match leader.successes().filter(|_| metric == Metric::Success) {
            Some(successes) => human::rate(successes),
            None => human::estimate(leader.mean(metric)),
        };
        let mut games = human::counted(leader.sample(metric).moments.count, "game");
        if leader.unit != Unit::Game {
            games += &format!(
                " from {}",
                human::counted(leader.units(metric).count, leader.unit.noun())
            );
        }
        let equals = self.agents.iter().filter(|it| it.merit(metric) == leader.merit(metric));
        let tie = match equals.count() as u64 - 1 {
            0 => String::new(),
            others => format!(" It is tied with {}.", human::counted(others, "other agent")),
        };
        format!("{} has {claim} {mean} over {games}.{tie}", leader.name())
    }

    /// The leader against its closest rival, unless another test speaks of those two already.
    fn lead(&self, leader: &Summary) -> Option<String> {
        let position = self.agents.iter().position(|agent| agent.name() == leader.name())?;
        let doubt = |contrast: &Contrast| contrast.difference.p_value.unwrap_or(1.0);
        let (rival, contrast) = Contrast::against(position, &self.agents, self.metric)
            .into_iter()
            .max_by(|a, b| doubt(&a.1).total_cmp(&doubt(&b.1)))?;
        let is_matched = (self.matched.iter().flat_map(Matched::contrasts)).any(|(agent, test)| {
            [(position, rival), (rival, position)].contains(&(agent, test.baseline))
        });
        match contrast.verdict {
            _ if self.by().is_some() || self.agents.len() == 2 || position == self.baseline => None,
            Verdict::NotEstablished if rival == self.baseline || is_matched => None,
            Verdict::NotEstablished => Some(format!(
                "Its lead over {} is not established: {}.",
                self.agents[rival].name(),
                remedy(&contrast)
            )),
            _ => Some("Its lead over every other agent is established.".into()),
        }
    }

    fn against_baseline(&self, verdict: Verdict) -> Vec<String> {
        // Where there is a test at the same budget, one against another budget would only mislead.
        let is_matched = |agent: &Summary| {
            self.matched.as_ref().is_some_and(|it| agent.agent.param(&it.param).is_some())
                && self.matched.iter().any(|it| it.is_base(&self.baseline().agent))
        };
        let agents: Vec<_> = (self.ranked(self.metric).into_iter())
            .filter(|agent| !is_matched(agent))
            .filter_map(|agent| Some((agent.name(), agent.contrast?)))
            .filter(|(_, contrast)| contrast.verdict == verdict)
            .collect();
        let (baseline, count) = (self.baseline().name(), human::count(agents.len() as u64));
        let word = verdict.name();
        match (verdict, agents.as_slice()) {
            (_, []) => vec![],
            (Verdict::NotEstablished, many) if many.len() > MAX_NAMED => {
                vec![format!("For {count} agents, a difference from {baseline} is {word}.")]
            }
            (Verdict::NotEstablished, few) => {
                let sentence = |(name, contrast): &(&str, Contrast)| {
                    let remedy = remedy(contrast);
                    format!("A difference between {name} and {baseline} is {word}: {remedy}.")
                };
                few.iter().map(sentence).collect()
            }
            (_, [(name, _)]) => vec![format!("{name} is {word} than {baseline}.")],
            (_, few) if few.len() <= MAX_NAMED => {
                let names = listed(Vec::from_iter(few.iter().map(|(name, _)| *name)));
                vec![format!("{names} are {word} than {baseline}.")]
            }
            _ => vec![format!("{count} agents are {word} than {baseline}.")],
        }
    }

    fn at_matched_values(&self, matched: &Matched) -> Vec<String> {
        let Matched { param, baseline, .. } = matched;
        let tested = Vec::from_iter(matched.rows.iter().filter(|row| row.contrasts().count() > 0));
        if tested.len() > MAX_NAMED {
            let tests = || tested.iter().flat_map(|row| row.contrasts());
            let count = |verdict| tests().filter(|(_, it)| it.verdict == verdict).count() as u64;
            let [better, worse] = [Verdict::Better, Verdict::Worse].map(count).map(human::count);
            let agents = human::counted(tests().count() as u64, "agent");
            return vec![format!(
                "Of {agents} tested against {baseline} at the same {param}, {better} did better \
                 and {worse} did worse."
            )];
        }
        let sentence = |row: &&Row| {
            let clause = |verdict: Verdict| {
                let found = row.contrasts().filter(|(_, contrast)| contrast.verdict == verdict);
                let values =
                    Vec::from_iter(found.map(|(column, _)| matched.values[column].as_str()));
                let claim = match verdict {
                    Verdict::NotEstablished => "no difference is established".into(),
                    _ => format!("it is {}", verdict.name()),
                };
                (!values.is_empty()).then(|| format!("{claim} at {}", listed(values)))
            };
            let clauses = [Verdict::Better, Verdict::Worse, Verdict::NotEstablished].map(clause);
            let clauses = Vec::from_iter(clauses.into_iter().flatten()).join("; ");
            format!("{} against {baseline} at the same {param}: {clauses}.", row.name)
        };
        tested.iter().map(sentence).collect()
    }
}

/// `a, b and c`.
fn listed(words: Vec<&str>) -> String {
    match words.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}

fn remedy(contrast: &Contrast) -> String {
    let unit = contrast.unit.noun();
    if contrast.is_overrun {
        return "they did not take equal times".into();
    }
    if let Some(margin) = contrast.within_margin {
        return format!("it is known to be less than {}%", human::number(margin * 100.0));
    }
    match (contrast.units_to_settle, contrast.difference.estimate.margin) {
        (Some(units), _) => {
            format!("about {} each would settle a gap of this size", human::counted(units, unit))
        }
        (None, None) => format!("a test needs at least two {unit}s each"),
        _ if contrast.is_sequential => format!("that would take more {unit}s"),
        _ if contrast.difference.estimate.value == 0.0 => "their means are equal".into(),
        _ if contrast.difference.p_value.is_some() => format!("that would take more {unit}s"),
        _ => "neither agent's games vary, so there is nothing to test".into(),
    }
}
