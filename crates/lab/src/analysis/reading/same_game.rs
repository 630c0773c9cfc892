//! What makes two agents' games the same game. Only then are they tested against each other, or
//! pooled.

use super::agent::Agent;
use super::measures::{Games, Measure};
use crate::base::grouping::grouped;

/// The places among the [`rules`] of those that are told by a hash.
const HASHES: [usize; 2] = [4, 5];

/// Games that made no 32768 are the same under either rule for the largest tile. So that rule
/// counts only once agents that did make one differ in it.
fn does_largest_tile_count<'a>(agents: impl IntoIterator<Item = &'a (Agent, Games)>) -> bool {
    let made_it = |games: &Games| games.values(Measure::MaxTile).any(|tile| tile >= 32768.0);
    let strong = agents.into_iter().filter(|(_, games)| made_it(games));
    let known = strong.filter_map(|(agent, _)| agent.conditions.as_ref());
    grouped(known, |it| it.largest_tile).len() > 1
}

/// Each rule by its name, with its setting in words if the files tell it.
fn rules(
    (agent, games): &(Agent, Games),
    with_largest: bool,
) -> [(&'static str, Option<String>); 7] {
    let known = agent.conditions.as_ref();
    let size = agent.size.as_deref().map(str::to_lowercase);
    let largest = known.filter(|_| with_largest).map(|it| it.largest_tile);
    let start = if games.has(Measure::Start) { "from a book" } else { "from the opening" };
    let goal = known.map(|it| match (&it.study, it.goal) {
        (Some(_), _) => "in a study".into(),
        (_, Some(goal)) => format!("to {goal}"),
        _ => "to the end".into(),
    });
    let chance = known.map(|it| it.four_chance.to_string());
    let chance = chance.or(agent.param("four_chance").map(String::from));
    let study = known.and_then(|it| it.study.as_ref());
    [
        ("size", size.map(|size| format!("on {size}"))),
        ("four_chance", chance.map(|chance| format!("at four_chance {chance}"))),
        ("largest tile", largest.map(|tile| format!("with tiles up to {tile}"))),
        ("book", Some(start.into())),
        ("book", known.and_then(|it| Some(format!("with the book {:.8}", it.book.as_ref()?)))),
        ("reference", study.map(|it| format!("judged by the answers {:.8}", it.hash))),
        ("goal", goal),
    ]
}

/// The first rule that is known to differ between the two.
pub(super) fn differing_rule(a: &(Agent, Games), b: &(Agent, Games)) -> Option<&'static str> {
    let with_largest = does_largest_tile_count([a, b]);
    let mut both = rules(a, with_largest).into_iter().zip(rules(b, with_largest));
    both.find_map(|((name, a), (_, b))| (a? != b?).then_some(name))
}

/// Each agent's game, told by the rules in which any two differ, as in `on 4x3`. Equal words mean
/// the same game, and they are empty if there is only one.
pub(crate) fn games_played(agents: &[(Agent, Games)]) -> Vec<String> {
    let with_largest = does_largest_tile_count(agents);
    let all = Vec::from_iter(agents.iter().map(|agent| rules(agent, with_largest)));
    let varies = |&rule: &usize| {
        // Each size and chance has a book and a reference of its own, which then go without saying.
        let implied_by = if HASHES.contains(&rule) { 0..2 } else { 0..0 };
        grouped(&all, |rules| rules[implied_by.clone()].to_vec()).iter().any(|(_, alike)| {
            let mut settings = alike.iter().filter_map(|rules| rules[rule].1.as_ref());
            settings.next().is_some_and(|first| settings.any(|other| other != first))
        })
    };
    let varying = Vec::from_iter((0..all[0].len()).filter(varies));
    let words = all.iter().map(|rules| {
        let settings = Vec::from_iter(varying.iter().filter_map(|&rule| rules[rule].1.as_deref()));
        let is_untold = settings.is_empty() && !varying.is_empty();
        if is_untold { "under unknown rules".into() } else { settings.join(" ") }
    });
    words.collect()
}
