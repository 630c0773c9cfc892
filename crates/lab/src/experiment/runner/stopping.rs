//! Ending each comparison once it is settled.
//!
//! The open comparisons play up to a look, are judged on exactly the games below it, and play on.
//! No game beyond a look is started, so neither threads nor kills change where a comparison ends.

use std::collections::{BTreeSet, HashMap};

use super::session::Session;
use crate::base::error::Result;
use crate::base::matching::{Entrant, Matching};
use crate::base::stats::{Keyed, sequential};
use crate::base::text::human;
use crate::experiment::config::Plan;
use crate::experiment::folder::{GameRecord, StopEntry};

/// The rule of `stop`. It is that of the whole plan, so that `--only` changes no agent's games.
pub(super) struct Rule<'a> {
    pub(super) entry: StopEntry,
    /// The names of each agent that is tested, and of the one that it is tested against.
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Rule<'a> {
    /// Agents are tested at equal budgets where they can be, and otherwise against the baseline.
    pub(super) fn of(plan: &'a Plan) -> Option<Self> {
        let (stop, all) = (plan.stop.as_ref()?, &plan.variants);
        let named = all.iter().position(|it| Some(&it.name) == stop.baseline.as_ref());
        let baseline = named.unwrap_or(0);
        let entrants =
            Vec::from_iter(all.iter().map(|it| Entrant { table: &it.table, swept: &it.swept }));
        let mut pairs = Matching::by_budget(&entrants, baseline).map_or(vec![], |it| it.pairs);
        let matched = BTreeSet::from_iter(pairs.iter().flat_map(|&(rival, base)| [rival, base]));
        let others = (0..all.len()).filter(|index| *index != baseline && !matched.contains(index));
        pairs.extend(others.map(|index| (index, baseline)));
        let (margin, comparisons) = (stop.margin, pairs.len());
        let name = |index: usize| all[index].name.as_str();
        Some(Self {
            entry: StopEntry { margin, baseline: name(baseline).into(), comparisons },
            pairs: pairs.iter().map(|&(rival, base)| (name(rival), name(base))).collect(),
        })
    }

    /// The agents that those of `asked` cannot be judged without.
    pub(super) fn bases_of(&self, asked: &Plan) -> Vec<String> {
        let asked = BTreeSet::from_iter(asked.variants.iter().map(|it| it.name.as_str()));
        self.pairs.iter().filter(|pair| asked.contains(pair.0)).map(|pair| pair.1.into()).collect()
    }
}

/// Plays until every comparison is settled or has had all of the plan's games. Returns each
/// variant's number of games.
pub(super) fn play(session: &mut Session, rule: &Rule, positions: Option<u64>) -> Result<Vec<u64>> {
    let (variants, most) = (session.variants(), session.pool.plan.games);
    let needed = sequential::units_for_margin(rule.entry.margin);
    if let Some(positions) = positions.filter(|&positions| positions < needed) {
        session.pool.watch.warn(format!(
            "it takes about {needed} positions to show that a difference is within the margin of \
             `stop`, and the book has {positions}; agents that are alike will play all their games"
        ));
    }
    let places = HashMap::<_, _>::from_iter(variants.iter().map(|it| it.name.as_str()).zip(0..));
    let playing = |(rival, base): &(&str, &str)| Some([*places.get(rival)?, *places.get(base)?]);
    let mut open: Vec<[usize; 2]> = rule.pairs.iter().filter_map(playing).collect();
    let (mut ends, mut values) = (vec![0; variants.len()], vec![Vec::new(); variants.len()]);
    // An agent whose rivals are all left out still plays up to the first look.
    let mut playing = Vec::from_iter(0..variants.len());
    for look in sequential::looks(most) {
        playing.iter().for_each(|&index| ends[index] = look);
        session.play_up_to(&ends)?;
        for index in playing {
            if (values[index].len() as u64) < look {
                values[index] = unbroken_values(session, &variants[index].name)?;
            }
        }
        let is_settled = |pair: &mut [usize; 2]| {
            let StopEntry { margin, comparisons, .. } = rule.entry;
            let [rival, base] = pair.map(|index| &values[index][..look as usize]);
            look < most && sequential::is_settled(base, rival, margin, comparisons)
        };
        for pair in open.extract_if(.., is_settled) {
            let [rival, base] = pair.map(|index| &variants[index].name);
            let games = human::counted(look, "game");
            session.pool.watch.note(format!("`{rival}` against `{base}` is settled after {games}"));
        }
        playing = open.concat();
        if playing.is_empty() {
            break;
        }
    }

    // Games that an earlier command played beyond that are kept, and their gaps are filled.
    for (end, variant) in ends.iter_mut().zip(variants) {
        *end = session.writer.games_of(&variant.name).end().max(*end);
    }
    session.play_up_to(&ends)?;
    Ok(ends)
}

/// What an agent is compared by, in each game up to the first that is missing.
fn unbroken_values(session: &Session, agent: &str) -> Result<Vec<Keyed>> {
    let mut values = Vec::new();
    for record in session.writer.records(agent) {
        let GameRecord { game, start, success, regret, score, .. } = record?;
        if game != values.len() as u64 {
            break;
        }
        let value = success.map(f64::from).or(regret.map(|it| it.total)).unwrap_or(score as f64);
        values.push((start.map(|start| start.number), value));
    }
    Ok(values)
}
