//! Ending each comparison once it is settled.
//!
//! The open comparisons play up to a look, are judged on exactly the games below it, and play on.
//! No game beyond a look is started, so neither threads nor kills change where a comparison ends.

use std::collections::{BTreeSet, HashMap};

use search::Setup;
use search::learning::Network;
use xxhash_rust::xxh3::xxh3_64;

use super::session::Session;
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::matching::{Entrant, Matching};
use crate::base::metric::Metric;
use crate::base::stats::{Keyed, sequential};
use crate::base::text::human;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::StopEntry;

/// The rule of `stop`. It is that of the whole plan, so that `--only` changes no agent's games.
pub(super) struct Rule<'a> {
    pub(super) entry: StopEntry,
    /// The one that the comparison after the run tests.
    metric: Metric,
    /// Each agent that is tested, and the one that it is tested against. An agent is its variant,
    /// or one for each of its trainings.
    pairs: Vec<[Vec<&'a Variant>; 2]>,
}

impl<'a> Rule<'a> {
    /// Agents are tested at equal budgets where they can be, and otherwise against the baseline.
    pub(super) fn of(plan: &'a Plan) -> Option<Self> {
        let (stop, agents) = (plan.stop.as_ref()?, grouped(&plan.variants, |it| it.agent()));
        let all = Vec::from_iter(agents.into_iter().map(|(_, trainings)| trainings));
        let named = plan.variants.iter().find(|it| Some(&it.name) == stop.baseline.as_ref());
        let wanted = named.map(Variant::agent_in_any_game);
        let is_named = |it: &&Variant| Some(it.agent_in_any_game()) == wanted;
        let (mut pairs, mut baselines) = (Vec::new(), Vec::new());
        for agents in all.chunk_by(|a, b| a[0].arena == b[0].arena) {
            let baseline = agents.iter().position(|it| it.iter().any(is_named)).unwrap_or(0);
            let pair = |(rival, base): (usize, usize)| [rival, base].map(|at| agents[at].clone());
            pairs.extend(pairs_in_arena(agents, baseline).into_iter().map(pair));
            baselines.push(&agents[baseline][0].name);
        }
        let (margin, comparisons) = (stop.margin, pairs.len());
        let entry = StopEntry { margin, baseline: baselines[0].clone(), comparisons };
        let metric = match plan.goal {
            Some(_) => Metric::Success,
            None if plan.has_regret() => Metric::Regret,
            None => Metric::Score,
        };
        Some(Self { entry, metric, pairs })
    }

    /// The variants that those of `asked` cannot be judged without.
    pub(super) fn bases_of(&self, asked: &Plan) -> Vec<String> {
        let asked = BTreeSet::from_iter(asked.variants.iter().map(|it| it.name.as_str()));
        let is_asked = |it: &&Variant| asked.contains(it.name.as_str());
        let pairs = self.pairs.iter().filter(|[rival, _]| rival.iter().any(is_asked));
        pairs.flatten().flatten().map(|variant| variant.name.clone()).collect()
    }
}

/// Who meets whom among the `agents` of one game, by their positions.
fn pairs_in_arena(agents: &[Vec<&Variant>], baseline: usize) -> Vec<(usize, usize)> {
    let entrants = Vec::from_iter(
        agents
            .iter()
            .map(|agent| Entrant { table: &agent[0].table, swept: agent[0].swept_by_agent() }),
    );
    let mut pairs = Matching::by_budget(&entrants, baseline).map_or(vec![], |it| it.pairs);
    let matched = BTreeSet::from_iter(pairs.iter().flat_map(|&(rival, base)| [rival, base]));
    let others = (0..agents.len()).filter(|index| *index != baseline && !matched.contains(index));
    pairs.extend(others.map(|index| (index, baseline)));
    pairs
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
    let find = |agent: &[&Variant]| -> Option<Vec<usize>> {
        agent.iter().map(|it| places.get(it.name.as_str()).copied()).collect()
    };
    let playing = rule.pairs.iter().filter_map(|[rival, base]| Some([find(rival)?, find(base)?]));
    let mut open = Vec::from_iter(playing);
    let trainings = Vec::from_iter(
        variants.iter().map(|it| training_of(it, session.pool.conditions_of(it).setup)),
    );
    let (mut ends, mut values) = (vec![0; variants.len()], vec![Vec::new(); variants.len()]);
    // An agent whose rivals are all left out still plays up to the first look.
    let mut playing = Vec::from_iter(0..variants.len());
    for look in sequential::looks(most) {
        playing.iter().for_each(|&index| ends[index] = look);
        session.play_up_to(&ends)?;
        for index in playing {
            if (values[index].len() as u64) < look {
                values[index] = unbroken_values(session, &variants[index].name, rule.metric)?;
            }
        }
        let is_settled = |pair: &mut [Vec<usize>; 2]| {
            let StopEntry { margin, comparisons, .. } = rule.entry;
            let is_swept = pair.iter().any(|agent| agent.len() > 1);
            let played = |&index: &usize| {
                let training = trainings[index].filter(|_| is_swept);
                let games = values[index][..look as usize].iter();
                games.map(move |&(start, value)| (training.or(start), value))
            };
            let [rival, base] =
                pair.each_ref().map(|agent| Vec::from_iter(agent.iter().flat_map(played)));
            let has_book = positions.is_some() && !is_swept;
            sequential::is_settled([&base, &rival], look, has_book, margin, comparisons)
        };
        for pair in open.extract_if(.., |pair| look < most && is_settled(pair)) {
            let [rival, base] = pair.map(|agent| variants[agent[0]].agent());
            let games = human::counted(look, "game");
            session.pool.watch.note(format!("`{rival}` against `{base}` is settled after {games}"));
        }
        playing = open.concat().concat();
        if playing.is_empty() {
            break;
        }
    }

    // Games that an earlier command played beyond that are kept, and their gaps are filled.
    for (end, variant) in ends.iter_mut().zip(variants) {
        *end = (session.writer.games_of(&variant.name).len() as u64).max(*end);
    }
    session.play_up_to(&ends)?;
    Ok(ends)
}

/// A key that variants share if they play with the same weights. `None` if it has no network.
fn training_of(variant: &Variant, setup: &Setup) -> Option<u64> {
    let networks = variant.blueprint.needs().iter().flat_map(|need| setup.get::<Network>(need));
    let hashes = String::from_iter(networks.map(|network| network.hash().to_owned()));
    (!hashes.is_empty()).then(|| xxh3_64(hashes.as_bytes()))
}

/// What an agent is compared by, in each game up to the first that is missing.
fn unbroken_values(session: &Session, agent: &str, metric: Metric) -> Result<Vec<Keyed>> {
    let mut values = Vec::new();
    for record in session.writer.records(agent) {
        let record = record?;
        if record.game != values.len() as u64 {
            break;
        }
        values.push((record.start.map(|start| start.number), record.value(metric)));
    }
    Ok(values)
}
