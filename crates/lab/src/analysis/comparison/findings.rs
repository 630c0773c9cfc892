//! The comparison in plain sentences.

use super::contest::Contest;
use super::contrast::{Contrast, Verdict};
use super::summary::Summary;
use super::units::Unit;
use super::{Comparison, testing};
use crate::base::grouping::grouped;
use crate::base::matching::{Matching, without_game};
use crate::base::metric::Metric;
use crate::base::stats::Sample;
use crate::base::text::human;

/// More agents than this are counted rather than named.
const MAX_NAMED: usize = 4;

/// An agent and its test.
type Tested<'a> = (&'a Summary, Contrast);

impl Comparison {
    /// Who leads, and which differences are established. They hold users' text, unescaped.
    pub(crate) fn findings(&self) -> Vec<String> {
        self.contests.iter().flat_map(|contest| self.findings_of(contest)).collect()
    }

    /// The findings, and then the notes.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = String> {
        self.findings().into_iter().chain(self.notes.clone())
    }

    /// The range of the agents' mean times, as a sentence.
    pub(crate) fn time_taken(&self) -> Option<String> {
        let times = Sample::of(self.agents.iter().filter_map(|agent| agent.ns_per_move))?;
        let mut ends = Vec::from([0.0, 1.0].map(|level| human::nanoseconds(times.quantile(level))));
        ends.dedup();
        Some(format!("A move took {} on average.", ends.join(" to ")))
    }

    /// Whom the agents are tested against, as in `uct at the same budget.time`.
    pub(crate) fn baselines(&self) -> String {
        let label = |name: &str| match self.contests.len() {
            1 => self.labels.of(name),
            _ => self.labels.of(&without_game(name)),
        };
        let rival = |contest: &Contest, index: usize| {
            let agent = &self.agents[index];
            let is_matched = self.is_matched(contest, &(agent, agent.contrast?));
            Some(match contest.matching.as_ref().filter(|_| is_matched) {
                Some(Matching { param, baseline, .. }) => {
                    format!("{} at the same {param}", label(baseline))
                }
                None => label(self.agents[contest.baseline].name()),
            })
        };
        let rivals = self.contests.iter().flat_map(|contest| {
            contest.members.iter().filter_map(move |&index| rival(contest, index))
        });
        let rivals = grouped(rivals, String::clone).into_iter().map(|it| it.0);
        let game = if self.contests.len() > 1 { " in the same game" } else { "" };
        human::abridged(rivals, MAX_NAMED).join(" or ") + game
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

    fn findings_of(&self, contest: &Contest) -> Vec<String> {
        let mut ranked = contest.members.clone();
        let merit = |index: usize| self.agents[index].merit(self.metric);
        ranked.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        let ties = ranked[1..].iter().filter(|&&index| merit(index) == merit(ranked[0])).count();
        let mut findings = vec![self.headline(&self.agents[ranked[0]], ties, ranked.len())];
        if !contest.game.is_empty() {
            findings[0].insert_str(0, &format!("{}, ", human::capitalised(&contest.game)));
        }
        findings.extend(self.lead(&ranked, contest));

        let tested = |order: &[usize], is_matched: bool| {
            let agents = order.iter().map(|&index| &self.agents[index]);
            let tests = agents.filter_map(|agent| Some((agent, agent.contrast?)));
            Vec::from_iter(tests.filter(|it| self.is_matched(contest, it) == is_matched))
        };
        if let Some(matching) = &contest.matching {
            findings.extend(at_equal_values(&tested(&contest.members, true), matching));
        }
        let (others, baseline) = (tested(&ranked, false), self.agents[contest.baseline].name());
        findings.extend(Verdict::ALL.iter().flat_map(|&it| against(baseline, &others, it)));
        findings
    }

    /// Whether a test is at equal values of the contest's parameter.
    fn is_matched(&self, contest: &Contest, (own, contrast): &Tested) -> bool {
        let sides = [&own.agent, &self.agents[contrast.baseline].agent];
        contest.param().is_some_and(|param| sides.iter().all(|side| side.param(param).is_some()))
    }

    fn headline(&self, leader: &Summary, ties: usize, agents: usize) -> String {
        let (metric, phrase) = (self.metric, self.metric.phrase());
        let claim = match agents {
            1 => format!("a {phrase} of"),
            _ if metric.sign() < 0.0 => format!("the lowest {phrase}:"),
            _ => format!("the highest {phrase}:"),
        };
        let mean = match leader.successes().filter(|_| metric == Metric::Success) {
            Some(successes) => human::rate(successes),
            None => human::estimate(leader.mean(metric)),
        };
        let mut games = human::counted(leader.games_with(metric), "game");
        if leader.unit != Unit::Game {
            let units = human::counted(leader.units(metric).count, leader.unit.noun());
            games += &format!(" from {units}");
        }
        let tie = match ties as u64 {
            0 => String::new(),
            others => format!(" It is tied with {}.", human::counted(others, "other agent")),
        };
        format!("{} has {claim} {mean} over {games}.{tie}", leader.name())
    }

    /// The leader against its closest rival, unless another test speaks of those two already.
    fn lead(&self, ranked: &[usize], contest: &Contest) -> Option<String> {
        let (&leader, others) = ranked.split_first().filter(|_| ranked.len() > 2)?;
        let pairs = Vec::from_iter(others.iter().map(|&rival| (rival, leader)));
        let doubt = |test: &(usize, Contrast)| test.1.difference.p_value.unwrap_or(1.0);
        let (rival, contrast) = testing::family(&pairs, &self.agents, self.metric)
            .into_iter()
            .max_by(|a, b| doubt(a).total_cmp(&doubt(b)))?;
        let is_tested = |pair| contest.pairs.contains(&pair);
        match contrast.verdict {
            _ if leader == contest.baseline && contest.matching.is_none() => None,
            Verdict::Better | Verdict::Worse => {
                Some("Its lead over every other agent is established.".into())
            }
            _ if is_tested((leader, rival)) || is_tested((rival, leader)) => None,
            _ => {
                let (rival, remedy) = (self.agents[rival].name(), remedy(&contrast));
                Some(format!("Its lead over {rival} is not established: {remedy}."))
            }
        }
    }
}

fn against(baseline: &str, tested: &[Tested], verdict: Verdict) -> Vec<String> {
    let agents = Vec::from_iter(tested.iter().filter(|it| it.1.verdict == verdict));
    let (word, count) = (verdict.name(), human::count(agents.len() as u64));
    let names = listed(agents.iter().map(|it| it.0.name()).collect());
    let open = |(agent, contrast): &&Tested| {
        let (name, remedy) = (agent.name(), remedy(contrast));
        format!("A difference between {name} and {baseline} is {word}: {remedy}.")
    };
    vec![match (verdict, agents.len()) {
        (_, 0) => return vec![],
        (Verdict::NotEstablished, ..=MAX_NAMED) => return agents.iter().map(open).collect(),
        (Verdict::NotEstablished, _) => {
            format!("For {count} agents, a difference from {baseline} is {word}.")
        }
        (_, 1) => format!("{names} is {word} than {baseline}."),
        (_, ..=MAX_NAMED) => format!("{names} are {word} than {baseline}."),
        _ => format!("{count} agents are {word} than {baseline}."),
    }]
}

fn at_equal_values(tested: &[Tested], Matching { param, baseline, .. }: &Matching) -> Vec<String> {
    let rows = grouped(tested, |it| it.0.agent.entrant().row(param));
    if rows.len() > MAX_NAMED {
        let count = |verdict| tested.iter().filter(|it| it.1.verdict == verdict).count() as u64;
        let [better, worse, _] = Verdict::ALL.map(count).map(human::count);
        let agents = human::counted(tested.len() as u64, "agent");
        return vec![format!(
            "Of {agents} tested against {baseline} at the same {param}, {better} did better and \
             {worse} did worse."
        )];
    }
    let sentence = |(name, row): (String, Vec<&Tested>)| {
        let clause = |verdict: Verdict| {
            let found = row.iter().filter(|it| it.1.verdict == verdict);
            let values = Vec::from_iter(found.filter_map(|it| it.0.agent.param(param)));
            let claim = match verdict {
                Verdict::NotEstablished => "no difference is established".into(),
                _ => format!("it is {}", verdict.name()),
            };
            (!values.is_empty()).then(|| format!("{claim} at {}", listed(values)))
        };
        let clauses = Vec::from_iter(Verdict::ALL.into_iter().filter_map(clause)).join("; ");
        format!("{name} against {baseline} at the same {param}: {clauses}.")
    };
    rows.into_iter().map(sentence).collect()
}

/// `a, b and c`.
fn listed(words: Vec<&str>) -> String {
    match words.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}

fn remedy(contrast: &Contrast) -> String {
    let (unit, difference) = (contrast.unit.noun(), contrast.difference);
    match (contrast.within_margin, contrast.units_to_settle) {
        _ if contrast.is_overrun => "they did not take equal times".into(),
        (Some(margin), _) => {
            format!("it is known to be less than {}%", human::number(margin * 100.0))
        }
        (_, Some(units)) => {
            format!("about {} each would settle a gap of this size", human::counted(units, unit))
        }
        _ if difference.estimate.margin.is_none() => {
            format!("a test needs at least two {unit}s each")
        }
        _ if difference.estimate.value == 0.0 => "their means are equal".into(),
        _ if difference.p_value.is_some() => format!("that would take more {unit}s"),
        _ => "neither agent's games vary, so there is nothing to test".into(),
    }
}
