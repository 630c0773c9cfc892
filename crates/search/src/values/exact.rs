//! An evaluator of known quality: the solved value, with an error of a chosen size.

use std::sync::Arc;

use engine::{Afterstate, agent_rng};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::solver::{Solution, check_solvable};
use crate::contract::error::{AgentError, Stopped};
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::meaning::Meaning;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::setup::{Need, Setup};
use crate::contract::turn::Turn;

/// Asks for the solution of the game that the agent believes in, and returns the way to get it.
pub(crate) fn need_solution(
    params: &mut Params,
    kind: &str,
) -> Result<impl Fn(&Setup) -> Result<Arc<Solution>, AgentError> + use<>, ParamError> {
    let rules = params.rules();
    check_solvable(rules.size)
        .map_err(|cause| params.refuse("kind", format!("is `{kind}`, but {cause}")))?;
    let is_true = rules == params.game;
    let need = if is_true { Need::Solution } else { Need::ModelSolution(rules.four_chance) };
    params.need(need.clone());
    Ok(move |setup: &Setup| {
        let solution = Some(setup.get::<Solution>(&need)?).filter(|it| it.solves(rules));
        Ok(solution.ok_or(format!("the setup holds no solution of {rules}"))?)
    })
}

pub(super) fn configure(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    let noise =
        params.number("noise", 0.0, 0.0..=1e6, "The deviation of a normal error, in points")?;
    let bias = params.number("bias", 0.0, -1e6..=1e6, "What is added to every value, in points")?;
    let help =
        "Draw the error anew at each call, as a rollout does, and not once for an afterstate";
    let redraws = params.flag("redraw", false, help)?;
    let seed = params.integer("seed", 1, 0..=u32::MAX, "Decides the errors that are fixed")?;
    params.only_if(!redraws, "seed", "`redraw = false`")?;
    let solution = need_solution(params, "exact")?;
    let seed = Some(u64::from(seed)).filter(|_| !redraws);
    let recipe = EvaluatorRecipe::new(move |setup| {
        Ok(Exact { solution: solution(setup)?, noise, bias, seed })
    });
    // Cutting the error off at a lost game's worth would give it a bias that nobody asked for.
    let recipe = recipe.with_meaning(Meaning { has_floor: false, ..Meaning::default() });
    Ok(if redraws { recipe.random() } else { recipe })
}

struct Exact {
    solution: Arc<Solution>,
    noise: f64,
    bias: f64,
    /// Of the errors, if they are fixed.
    seed: Option<u64>,
}

impl Evaluator for Exact {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        for (place, &after) in batch.values.iter_mut().zip(batch.afterstates) {
            let Some(value) = self.solution.value(after) else {
                return Err(
                    turn.fail(format!("no game reaches the afterstate {}", after.as_board()))
                );
            };
            *place =
                (value + self.bias + self.noise * self.error(after, batch.samples, turn)) as f32;
        }
        Ok(())
    }
}

impl Exact {
    /// A fixed error is the same for all reflections of an afterstate, as a network's is.
    fn error(&self, after: Afterstate, samples: u32, turn: &mut Turn) -> f64 {
        match self.seed {
            Some(seed) => {
                let afterstate = after.as_board().canonical(turn.size()).bits();
                agent_rng(seed, afterstate).sample(StandardNormal)
            }
            None => turn.rng().sample::<f64, _>(StandardNormal) / f64::from(samples).sqrt(),
        }
    }
}
