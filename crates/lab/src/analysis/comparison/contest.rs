//! Which agent is tested against which: like against like, wherever a parameter is swept.

use std::collections::HashMap;

use super::summary::Summary;
use crate::analysis::Options;
use crate::analysis::reading::Agent;
use crate::base::matching::{Matching, without_game};

/// The agents that played one game, each known by its position in the comparison. No test reaches
/// from one contest into another.
pub(crate) struct Contest {
    /// What sets its game apart, as in `on 4x3`. Empty if it is the only contest.
    pub(crate) game: String,
    pub(crate) members: Vec<usize>,
    pub(crate) baseline: usize,
    /// The parameter at whose equal values agents are tested, and the table that they meet there.
    pub(crate) matching: Option<Matching>,
    /// Each agent that is tested, and the one that it is tested against.
    pub(super) pairs: Vec<(usize, usize)>,
}

impl Contest {
    pub(super) fn new(game: &str, members: Vec<usize>, all: &[Summary], options: &Options) -> Self {
        let agents = Vec::from_iter(members.iter().map(|&index| &all[index].agent));
        let entrants = Vec::from_iter(agents.iter().map(|agent| agent.entrant()));
        let baseline = baseline(&agents, options);
        let base = agents[baseline];
        let matching = match options.swept() {
            Some(param) => Matching::new(&entrants, baseline, param),
            None if is_named_in_any_game(base, options) => None,
            None => Matching::by_budget(&entrants, baseline),
        };

        // Without a match, an agent meets the baseline, at its own budget if both sweep one.
        let param = matching.as_ref().map_or("", |matching| matching.param.as_str());
        let row = base.entrant().row(param);
        let in_row = (0..agents.len()).filter(|&at| entrants[at].row(param) == row);
        let in_row =
            HashMap::<_, _>::from_iter(in_row.rev().map(|at| (agents[at].param(param), at)));
        let unmatched = |at: usize| match base.param(param).and(agents[at].param(param)) {
            _ if options.by.is_some() => None,
            None => Some(baseline),
            value => in_row.get(&value).copied(),
        };
        let matches = HashMap::<_, _>::from_iter(matching.iter().flat_map(|it| it.pairs.clone()));
        let pair = |at: usize| {
            let rival = matches.get(&at).copied().or_else(|| unmatched(at))?;
            (rival != at).then(|| (members[at], members[rival]))
        };
        let pairs = (0..members.len()).filter_map(pair).collect();
        Self { game: game.into(), baseline: members[baseline], members, matching, pairs }
    }

    /// The parameter at whose equal values its agents are tested.
    pub(crate) fn param(&self) -> Option<&str> {
        self.matching.as_ref().map(|matching| matching.param.as_str())
    }
}

/// The position of the agent that is named, or of the first variant of a table that is. Failing
/// that, of the agent that a run stopped against, or of the first.
fn baseline(agents: &[&Agent], options: &Options) -> usize {
    let is_named = |name: &String| options.baseline.as_ref() == Some(name);
    let preference = |&at: &usize| {
        let Agent { name, table, origin, stop, .. } = agents[at];
        let is_fit = options.swept().is_none_or(|param| agents[at].param(param).is_some());
        let stop = stop.as_ref().filter(|_| origin.input == agents[0].origin.input);
        let is_that_of_stop = stop
            .map(|it| {
                (
                    it.baseline == origin.name,
                    without_game(&it.baseline) == without_game(&origin.name),
                )
            })
            .unwrap_or_default();
        let is_twin = is_named_in_any_game(agents[at], options);
        (is_named(name), is_named(table), is_named(&origin.name), is_twin, is_fit, is_that_of_stop)
    };
    (0..agents.len()).rev().max_by_key(preference).unwrap_or(0)
}

/// An agent that is named as the baseline of one game is that of the others too.
fn is_named_in_any_game(agent: &Agent, options: &Options) -> bool {
    options.baseline.as_deref().map(without_game) == Some(without_game(&agent.name))
}
