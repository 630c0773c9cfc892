//! Every default of MCTS, in one table.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use engine::Size;

use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;

pub(super) const BUDGET: Budget = Budget::simulations(1600);

/// Conditions, and the defaults that they bring. The last row that applies wins, and what the user
/// gives wins over all. Besides settings, a condition may name one of these facts:
///
/// - `4x4`: the board is the standard one.
/// - `hurried`: the budget is less than a millisecond.
/// - `cut_for_time`: guided rollouts have been given a `depth` for that reason.
/// - `random`: the evaluator is, as rollouts are.
/// - `priors`: a rule reads priors.
/// - `unseen_spawns`: the chance rule leaves some spawns unseen on purpose.
#[rustfmt::skip]
const TABLE: &[(&str, &str)] = &[
    ("", "evaluator.kind=rollout"),
    ("", "selection=ucb1 root=selection backup=max chance=stratified scaling=root final=value"),
    ("", "expand=spawns reuse=true sharing=true siblings=false leaves=1 rollouts=1 overlap=false"),
    ("", "root_noise=0 noise_alpha=0.25 final_temperature=0"),
    ("", "power=8 epsilon=1 widening=0.5 widening_constant=1"),
    ("", "value_scale=0.1 visit_offset=50 gumbel_noise=1"),
    ("scaling=none",    "exploration=10000 tau=500   temperature=2500"),
    ("scaling=root",    "exploration=0.2   tau=0.01  temperature=0.05"),
    ("scaling=min_max", "exploration=0.3   tau=0.015 temperature=0.075"),
    ("unseen_spawns",   "expand=board"),

    // The maximum of noisy means is biased upward, so samples are averaged.
    ("random",              "backup=mean expand=move leaves=24 rollouts=24"),
    ("random",              "exploration=1.5  tau=0.075 temperature=0.375"),
    ("random scaling=none", "exploration=1000 tau=50    temperature=250"),
    ("random priors",       "expand=board"),

    // Safety is scaled for whole rollouts on the standard board. Safe leaves are worth nearly the
    // same, so the maximum has little noise to feed on. It still rises with the visits, which
    // halving keeps equal among the moves that it compares.
    ("4x4 evaluator.depth=0",                      "evaluator.objective=safety"),
    ("4x4 evaluator.policy=guided cut_for_time",   "evaluator.objective=safety"),
    ("evaluator.objective=safety",                 "root=halving backup=max expand=board leaves=12 rollouts=12"),
    ("evaluator.objective=safety scaling=none",    "exploration=5000 tau=250   temperature=1250"),
    ("evaluator.objective=safety scaling=root",    "exploration=0.3  tau=0.015 temperature=0.075"),
    ("evaluator.objective=safety scaling=min_max", "exploration=0.5  tau=0.025 temperature=0.125"),
    // Two batches of 12 leaves would be most of such a search, chosen with no results.
    ("evaluator.objective=safety hurried",         "leaves=4"),
    ("4x4 evaluator.kind=rollout",                 "overlap=true"),
    // Whoever asks for one descent at a time wants each to know the result of the last.
    ("leaves=1",                                   "overlap=false"),

    // A network's values fall as the game goes on, but the gaps between moves do not.
    ("evaluator.kind=ntuple",                 "scaling=none root=halving"),
    ("evaluator.kind=ntuple scaling=none",    "exploration=3000 tau=150    temperature=750"),
    ("evaluator.kind=ntuple scaling=root",    "exploration=0.05 tau=0.0025 temperature=0.0125"),
    ("evaluator.kind=ntuple scaling=min_max", "exploration=0.5  tau=0.025  temperature=0.125"),

    ("final=visits", "root=selection"),
];

/// Puts the table in force, for an agent that has read its budget.
pub(super) fn apply(params: &mut Params) {
    TABLE.iter().for_each(|&(conditions, defaults)| params.defaults.add(conditions, defaults));
    let is_hurried = params.demands.budget.time.is_some_and(|it| it < Duration::from_millis(1));
    params.defaults.note("hurried", is_hurried);
    params.defaults.note("4x4", params.size() == Size::STANDARD);
}

/// A tree has up to a million nodes, but those of games that play together stay within a gigabyte.
pub(super) fn share_nodes(params: &mut Params) {
    let share = (1 << 23) / params.demands.games_in_flight.max(8);
    params.defaults.add("", format!("max_nodes={share}"));
}

/// Reads settings whose defaults are in the table.
pub(super) struct Tabled<'p, 'a>(pub(super) &'p mut Params<'a>);

type Help = &'static str;
type Read<T> = Result<T, ParamError>;

impl Tabled<'_, '_> {
    pub(super) fn number(
        &mut self,
        name: &str,
        range: RangeInclusive<f64>,
        help: Help,
    ) -> Read<f32> {
        Ok(self.0.number(name, self.default(name), range, help)? as f32)
    }

    pub(super) fn integer(
        &mut self,
        name: &str,
        range: RangeInclusive<u32>,
        help: Help,
    ) -> Read<u32> {
        self.0.integer(name, self.default(name), range, help)
    }

    pub(super) fn flag(&mut self, name: &str, help: Help) -> Read<bool> {
        self.0.flag(name, self.default(name), help)
    }

    pub(super) fn choice<T: Copy>(
        &mut self,
        name: &str,
        options: &[(&str, T)],
        help: Help,
    ) -> Read<T> {
        self.0.choice(name, &self.default::<String>(name), options, help)
    }

    /// One of the registered rules of a kind. Its parameters lie beside the agent's own.
    pub(super) fn rule<R: 'static>(&mut self, name: &str, help: Help) -> Read<R> {
        (self.0.kind(name, &self.default::<String>(name), help)?.configure)(self.0)
    }

    pub(super) fn evaluator(&mut self) -> Read<EvaluatorRecipe> {
        self.0.evaluator(&self.default::<String>("evaluator.kind"))
    }

    fn default<T: FromStr>(&self, name: &str) -> T {
        let default = self.0.tabled(name).and_then(|value| value.to_string().parse().ok());
        default.unwrap_or_else(|| panic!("the table of defaults lacks `{name}`"))
    }
}
