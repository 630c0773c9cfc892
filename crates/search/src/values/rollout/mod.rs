//! Values from playing the game on with a fast policy.

mod deadline;
mod discounted;
mod finish;
mod objective;
mod shared_lanes;

use std::num::NonZeroU32;
use std::time::Duration;

use engine::{Afterstate, Policy, Rollouts, Size};

use crate::contract::batching::Kinship;
use crate::contract::error::Stopped;
use crate::contract::evaluator::Order;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::meaning::{Meaning, Unit};
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::setup::Setup;
use crate::contract::turn::Turn;
use deadline::Deadline;
use discounted::Discounted;
use finish::Finish;
use objective::Objective;
use shared_lanes::SharedLanes;

/// A cut nearer than this hides most traps.
const LEAST_DEPTH: u128 = 32;

/// For a search that has read its budget, and is about to read its evaluator.
///
/// A guided game lasts hundreds of moves, one after another however many lanes there are. Under a
/// short time budget a search would see few of them end, so they are cut after 60 moves for each
/// 100 µs. A later cut scores no more there, and loses more games early.
pub(crate) fn cut_if_hurried(params: &mut Params) {
    let is_cut = ["evaluator.depth", "evaluator.finish.kind"].map(|name| params.given(name));
    if let Some(time) = params.demands.budget.time.filter(|&it| it < Duration::from_millis(1))
        && matches!(is_cut, [None, None])
        && params.size() == Size::STANDARD
    {
        // The lanes play four moves between refills.
        let depth = (time.as_micros() * 3 / 5).max(LEAST_DEPTH).next_multiple_of(4);
        params.defaults.add("evaluator.policy=guided", format!("evaluator.depth={depth}"));
        params.defaults.note("cut_for_time", true);
    }
}

pub(super) fn configure(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    let policies = [("uniform", Policy::Uniform), ("guided", Policy::Guided)];
    let policy =
        params.choice("policy", "uniform", &policies, "How a rollout chooses its moves")?;
    let depth =
        params.integer("depth", 0, 0..=100_000, "Moves until a rollout is cut; 0 is never")?;
    let help = "What rollouts are worth; `safety` is the default of `mcts` on 4x4, without `depth`";
    let objective = params.choice("objective", "score", Objective::NAMES, help)?;
    let finish = match (NonZeroU32::new(depth), params.given("finish.kind")) {
        (None, Some(_)) => return Err(params.refuse("finish.kind", "needs a `depth` to cut at")),
        _ => {
            params.evaluator_in("finish", "zero", "What values the place where a rollout is cut")?
        }
    };
    params.only_if(depth > 0, "finish.kind", "a `depth` to cut at")?;
    let is_finished = params.given("finish.kind").is_some();

    let rollouts =
        Rollouts::new(params.rules()).with_policy(policy).with_depth(NonZeroU32::new(depth));
    let of_meaning = finish.clone();
    let meaning = move |setup: &Setup| {
        let Meaning { unit, has_floor, .. } = of_meaning.meaning(setup)?;
        let unit = match (objective, unit) {
            (Objective::Score, Unit::Score) => Unit::Score,
            (Objective::Survival, _) if !is_finished => Unit::Lifetime,
            _ => Unit::Merit,
        };
        Ok(Meaning { has_floor, ..Meaning::of(unit) })
    };
    let discount = f64::from(params.demands.discount);
    if discount < 1.0 {
        let recipe = EvaluatorRecipe::new(move |setup| {
            let steps = rollouts.clone().with_backend(setup.backend).with_depth(NonZeroU32::new(1));
            let (depth, finish) = (NonZeroU32::new(depth), finish.build(setup)?);
            Ok(Discounted { steps, policy, objective, discount, depth, finish })
        });
        return Ok(recipe.random().with_meaning_from(meaning));
    }
    params.demands.has_lanes = true;
    let kinship = Kinship::default();
    let recipe = EvaluatorRecipe::new(move |setup| {
        let rollouts = rollouts.clone().with_backend(setup.backend);
        let shared = SharedLanes::new(&kinship, rollouts.clone());
        let finish = is_finished.then(|| finish.build(setup)).transpose()?.map(Finish::new);
        let (deadline, turned) = (Deadline::default(), Vec::new());
        Ok(RolloutEvaluator { rollouts, shared, policy, objective, finish, deadline, turned })
    });
    Ok(recipe.random().with_meaning_from(meaning))
}

struct RolloutEvaluator {
    rollouts: Rollouts,
    shared: SharedLanes,
    policy: Policy,
    objective: Objective,
    finish: Option<Finish>,
    deadline: Deadline,
    turned: Vec<Afterstate>,
}

impl Evaluator for RolloutEvaluator {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        let Batch { afterstates, values, samples, upcoming, is_announced, .. } = batch;
        let stands_alone = samples == 1 && !is_announced && upcoming.afterstates.is_empty();
        let is_shared = stands_alone && turn.company.has_others() && !turn.meter.is_timed();
        if is_shared {
            self.shared.play(afterstates, turn.orientation_for(self.policy), turn)?;
        } else if !is_announced {
            self.rollouts.clear();
            self.enqueue(Order { afterstates, samples }, turn);
        }
        self.enqueue(upcoming, turn);

        let turn_back = turn.orientation_for(self.policy).inverse();
        let mut count = 0;
        while count < values.len() && self.deadline.allows_another(turn.meter) {
            let games = match is_shared {
                true => self.shared.games.get(count..=count),
                false => self.rollouts.finish_next(&mut || turn.meter.must_stop()),
            };
            let Some(games) = games else {
                self.deadline.overran(turn.meter);
                break;
            };
            let score: u64 = games.iter().map(|game| u64::from(game.score)).sum();
            let moves = games.iter().map(|game| u64::from(game.moves)).sum();
            turn.count(0, moves);
            values[count] = self.objective.value(score as f64, moves as f64, samples);
            count += 1;
            if let Some(finish) = &mut self.finish {
                let cuts = games.iter().filter_map(|game| game.cut_at);
                finish.note(count - 1, cuts.map(|cut| turn_back.afterstate(cut, turn.size())));
                if finish.is_due(turn) {
                    finish.add_to(values, samples, turn)?;
                }
            }
        }
        if let Some(finish) = &mut self.finish {
            finish.add_to(values, samples, turn)?;
        }
        if count == values.len() { Ok(()) } else { Err(turn.stop_after(count)) }
    }
}

impl RolloutEvaluator {
    fn enqueue(&mut self, Order { afterstates, samples }: Order<'_>, turn: &mut Turn) {
        let orientation = turn.orientation_for(self.policy);
        self.turned.clear();
        self.turned
            .extend(afterstates.iter().map(|&after| orientation.afterstate(after, turn.size())));
        self.rollouts.enqueue(&self.turned, samples, turn.rng);
    }
}
