//! Like against like: which variant an agent is tested against, when both sweep a parameter.
//! A run that stops early and the comparison after it must agree on that.

use std::collections::HashMap;

/// The swept path by which the trainings of one agent differ. It comes last in their names.
pub(crate) const TRAINING: &str = "network.seed";

/// The rules that a config may sweep. They come first in its variants' names, in this order.
pub(crate) const GAME_KEYS: [&str; 2] = ["size", "four_chance"];

/// The name that a variant would have if the game were not swept.
pub(crate) fn without_game(name: &str) -> String {
    let Some((table, mut rest)) = name.split_once('[') else { return name.into() };
    for key in GAME_KEYS {
        let value = rest.strip_prefix(key).and_then(|rest| rest.strip_prefix('='));
        rest = value.and_then(|it| it.split_once([',', ']'])).map_or(rest, |parts| parts.1);
    }
    if rest.is_empty() { table.into() } else { format!("{table}[{rest}") }
}

/// The agent that a variant with these `swept` values is a training of, or else the variant's name.
pub(crate) fn without_training(name: &str, swept: &[(String, String)]) -> String {
    let seed = swept.iter().find(|(path, _)| path == TRAINING).map(|(_, seed)| seed);
    match seed.and_then(|seed| name.strip_suffix(&format!("{TRAINING}={seed}]"))) {
        Some(rest) if rest.ends_with(',') => format!("{}]", &rest[..rest.len() - 1]),
        Some(rest) => rest.strip_suffix('[').unwrap_or(name).into(),
        None => name.into(),
    }
}

/// An agent, as far as matching goes.
#[derive(Clone, Copy)]
pub(crate) struct Entrant<'a> {
    pub(crate) table: &'a str,
    /// The path and the value of each swept parameter.
    pub(crate) swept: &'a [(String, String)],
}

impl<'a> Entrant<'a> {
    fn value(self, param: &str) -> Option<&'a str> {
        self.swept.iter().find(|(path, _)| path == param).map(|(_, value)| value.as_str())
    }

    /// The name of its row in a table by `param`: its table, with its other settings.
    pub(crate) fn row(self, param: &str) -> String {
        let others = self.swept.iter().filter(|(path, _)| path != param);
        match Vec::from_iter(others.map(|(path, value)| format!("{path}={value}"))).join(",") {
            none if none.is_empty() => self.table.into(),
            settings => format!("{}[{settings}]", self.table),
        }
    }
}

/// Agents that are paired at equal values of a parameter.
pub(crate) struct Matching {
    pub(crate) param: String,
    /// The table, or the row of a table, whose variants the others are tested against.
    pub(crate) baseline: String,
    /// The positions of an agent and of its match. There is at least one pair.
    pub(crate) pairs: Vec<(usize, usize)>,
}

/// Whether a parameter sets how much an agent may spend.
pub(crate) fn is_budget(path: &str) -> bool {
    path.split('.').next() == Some("budget")
}

impl Matching {
    /// By the first budget that the agent at `baseline` sweeps, or else the first agent with one.
    pub(crate) fn by_budget(all: &[Entrant], baseline: usize) -> Option<Self> {
        let budgets = |index: usize| all[index].swept.iter().filter(|(path, _)| is_budget(path));
        let baseline =
            [baseline].into_iter().chain(0..all.len()).find(|&at| budgets(at).count() > 0)?;
        budgets(baseline).find_map(|(path, _)| Self::new(all, baseline, path))
    }

    /// Matches the other tables with that of `baseline`. If none of them sweeps `param` alike,
    /// matches that table's other rows with the row of `baseline`.
    pub(crate) fn new(all: &[Entrant], baseline: usize, param: &str) -> Option<Self> {
        let (table, row) = (all[baseline].table, all[baseline].row(param));
        let against = |name: &str, is_base: &dyn Fn(Entrant) -> bool| {
            let pairs = pairs(all, all[baseline], param, is_base);
            (!pairs.is_empty()).then(|| Self { param: param.into(), baseline: name.into(), pairs })
        };
        against(table, &|it| it.table == table)
            .or_else(|| against(&row, &|it| it.row(param) == row))
    }
}

fn pairs(
    all: &[Entrant],
    baseline: Entrant,
    param: &str,
    is_base: &dyn Fn(Entrant) -> bool,
) -> Vec<(usize, usize)> {
    let swept = (0..all.len()).filter_map(|index| Some((index, all[index].value(param)?)));
    let (bases, others): (Vec<_>, Vec<_>) = swept.partition(|&(index, _)| is_base(all[index]));
    let mut candidates = HashMap::<&str, Vec<usize>>::new();
    bases.iter().for_each(|&(index, value)| candidates.entry(value).or_default().push(index));
    let pair = |&(index, value): &(usize, &str)| {
        // If the baseline's table sweeps more, the agent's own settings choose, then the baseline's.
        let agreement = |&&candidate: &&usize| {
            let settings = all[candidate].swept;
            let shared =
                |with: Entrant| settings.iter().filter(|it| with.swept.contains(it)).count();
            (shared(all[index]), shared(baseline))
        };
        Some((index, *candidates.get(value)?.iter().rev().max_by_key(agreement)?))
    };
    others.iter().filter_map(pair).collect()
}
