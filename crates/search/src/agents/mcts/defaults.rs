//! Every default of MCTS, and its presets.
//!
//! A row has conditions, and the defaults that they bring. The last row that applies wins, and what
//! the user gives wins over all. Besides settings, a condition may name one of these facts:
//!
//! - `4x4`: the board is the standard one.
//! - `hurried`: the budget is less than a millisecond.
//! - `cut_for_time`: guided rollouts have been given a `depth` for that reason.
//! - `random`: the evaluator is, as rollouts are.
//! - `boards`: the evaluator values boards, and has a policy.
//! - `ntuple`: the evaluator is an n-tuple network, or wraps one.
//! - `priors`: a rule reads priors.
//! - `unseen_spawns`: the chance rule leaves some spawns unseen on purpose.
//! - `horizon`: the tree has one.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use engine::Size;

use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params, Value};
use crate::contract::recipe::EvaluatorRecipe;
use crate::values::rollout::cut_if_hurried;

pub(super) const BUDGET: Budget = Budget::simulations(1600);

/// A descent opens at most the spawns of one move, and the moves of one board.
pub(super) const NODES_A_DESCENT: u64 = 36;

type Rows = &'static [(&'static str, &'static str)];

/// The plain loop: one evaluation a descent, and no shortcut. The rows below all start from it.
#[rustfmt::skip]
const PLAIN: Rows = &[
    ("", "preset=none evaluator.kind=rollout discount=1 horizon=0 trees=1"),
    ("", "selection=ucb1 root=selection backup=mean chance=sampled scaling=none final=visits"),
    ("", "expand=move untried=worst root_first=false reuse=false sharing=false siblings=false"),
    ("", "leaves=1 rollouts=1 overlap=false root_noise=0 noise_alpha=0.25 final_temperature=0"),
    ("", "power=8 epsilon=1 entropy_bonus=false widening=0.5 widening_constant=1"),
    ("", "total_power=0.25 visits_power=0.5 puct_base=0 value_scale=1 visit_offset=50 gumbel_noise=0"),
    ("scaling=none",     "exploration=10000 tau=500   temperature=2500"),
    ("scaling=root",     "exploration=0.2   tau=0.01  temperature=0.05"),
    ("scaling=min_max",  "exploration=0.3   tau=0.015 temperature=0.075"),
    ("scaling=siblings", "exploration=1.25  tau=0.1   temperature=0.3"),
    ("root=halving",     "final=value"),
];

/// The published algorithms. `docs/agents.md` has their sources. No paper gives a constant for
/// values in points, so those are tuned for uniform rollouts on 4x4.
#[rustfmt::skip]
const PRESETS: Rows = &[
    ("preset=uct scaling=none",       "exploration=300"),
    ("preset=power_uct",              "selection=polynomial backup=power_mean power=2 chance=running final=value"),
    ("preset=power_uct scaling=none", "exploration=200"),
    ("preset=ments",                  "selection=boltzmann backup=softmax entropy_bonus=true final=value"),
    ("preset=ments scaling=none",     "tau=30"),
    ("preset=alphazero",              "selection=puct puct_base=19652 scaling=siblings noise_alpha=0.3"),
    ("preset=gumbel",                 "selection=gumbel root=gumbel value_scale=0.1 final=value"),

    // Averaged by probability, a board counts in full, so all of its moves need values.
    ("chance=stratified",        "expand=board"),
    ("chance=stratified boards", "expand=move"),
];

/// The lab's own search, which follows its evaluator.
#[rustfmt::skip]
const OWN: Rows = &[
    ("", "backup=max chance=stratified scaling=root final=value expand=spawns"),
    ("", "untried=best root_first=true reuse=true sharing=true"),
    ("unseen_spawns", "expand=board"),
    ("horizon",       "sharing=false"),

    // A policy can leave poor moves untried, and the values are on a scale of their own.
    ("boards", "selection=puct backup=mean chance=sampled scaling=siblings untried=worst expand=move"),

    // The maximum of noisy means is biased upward, so samples are averaged.
    ("random",                 "backup=mean expand=move leaves=24 rollouts=24"),
    ("random scaling=none",    "exploration=1000 tau=50    temperature=250"),
    ("random scaling=root",    "exploration=1.5  tau=0.075 temperature=0.375"),
    ("random scaling=min_max", "exploration=1.5  tau=0.075 temperature=0.375"),
    ("random priors",          "expand=board"),

    // Safety is scaled for whole rollouts on the standard board. Safe leaves are worth nearly the
    // same, so the maximum has little noise to feed on. It still rises with the visits, which
    // halving keeps equal among the moves that it compares.
    ("4x4 evaluator.depth=0 discount=1",           "evaluator.objective=safety"),
    ("4x4 evaluator.policy=guided cut_for_time",   "evaluator.objective=safety"),
    ("evaluator.objective=safety",                 "root=halving backup=max expand=board leaves=12 rollouts=12"),
    ("evaluator.objective=safety scaling=none",    "exploration=5000 tau=250   temperature=1250"),
    ("evaluator.objective=safety scaling=root",    "exploration=0.3  tau=0.015 temperature=0.075"),
    ("evaluator.objective=safety scaling=min_max", "exploration=0.5  tau=0.025 temperature=0.125"),
    // Two batches of 12 leaves would be most of such a search, chosen with no results.
    ("evaluator.objective=safety hurried",         "leaves=4"),
    ("4x4 evaluator.kind=rollout discount=1",      "overlap=true"),
    // Whoever asks for one descent at a time wants each to know the result of the last.
    ("leaves=1",                                   "overlap=false"),

    // A network's values fall as the game goes on, but the gaps between moves do not.
    ("ntuple",                 "scaling=none root=halving"),
    ("ntuple scaling=none",    "exploration=3000 tau=150    temperature=750"),
    ("ntuple scaling=root",    "exploration=0.05 tau=0.0025 temperature=0.0125"),
    ("ntuple scaling=min_max", "exploration=0.5  tau=0.025  temperature=0.125"),

    ("final=visits", "root=selection"),
];

/// What the settings that were added later stood at, in effect, in older result folders.
const EARLIER: &str = "games=1 trees=1 preset=none discount=1 horizon=0 untried=best root_first=true overlap=false \
    siblings=false root_noise=0 final_temperature=0 widening_constant=1 entropy_bonus=true puct_base=0";

/// Puts the rows in force, for an agent that has read its budget. True if it names a preset.
pub(super) fn apply(params: &mut Params) -> Result<bool, ParamError> {
    let add = |params: &mut Params, rows: Rows| {
        rows.iter().for_each(|&(conditions, defaults)| params.defaults.add(conditions, defaults));
    };
    add(params, PLAIN);
    let names = ["none", "uct", "power_uct", "ments", "alphazero", "gumbel"];
    let help = "A published algorithm. Any other setting overrides its part";
    let is_preset = Tabled(params).choice("preset", &names.map(|it| (it, it != "none")), help)?;
    add(params, if is_preset { PRESETS } else { OWN });
    let is_hurried = params.demands.budget.time.is_some_and(|it| it < Duration::from_millis(1));
    params.defaults.note("hurried", is_hurried);
    params.defaults.note("4x4", params.size() == Size::STANDARD);
    if !is_preset {
        cut_if_hurried(params);
    }
    Ok(is_preset)
}

/// A tree has up to a million nodes. Those of games that play together stay within a gigabyte, but
/// a preset's has room for all that a counted budget can add.
pub(super) fn size_tree(params: &mut Params, is_preset: bool) {
    let nodes = match most_descents(params.demands.budget).filter(|_| is_preset) {
        Some(descents) => ((descents + 1) * NODES_A_DESCENT).clamp(1 << 20, 1 << 30),
        None if is_preset => 1 << 20,
        None => (1 << 23) / params.demands.games_in_flight.max(8) as u64,
    };
    params.defaults.add("", format!("max_nodes={nodes}"));
}

/// Games that make one rollout at a time fill the lanes together, as far as their trees stay small.
pub(super) fn share_lanes(params: &mut Params, bytes_a_tree: u64) {
    params.defaults.add("", format!("games={}", ((1 << 28) / bytes_a_tree).clamp(1, 64)));
}

/// No descent costs less than a simulation, nor a simulation less than a step.
pub(super) fn most_descents(budget: Budget) -> Option<u64> {
    [budget.descents, budget.simulations, budget.steps].into_iter().flatten().min()
}

pub(super) fn recall_earlier(params: &mut Params) {
    for (name, value) in EARLIER.split_whitespace().filter_map(|it| it.split_once('=')) {
        params.when_absent(name, Value::guess(value));
    }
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
