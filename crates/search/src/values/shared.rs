//! Slow evaluators that serve many games at once, and what they say of their values.

use std::sync::Arc;

use engine::{Afterstate, Size};

use crate::contract::batching::{Batched, Kinship};
use crate::contract::error::{AgentError, Stopped};
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::meaning::{Meaning, Unit};
use crate::contract::params::{ParamError, Params, Value};
use crate::contract::policy_value::{BoardRequest, PolicyValue};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::setup::Setup;
use crate::contract::turn::Turn;

/// An evaluator whose every call is costly, such as a neural network or another process.
///
/// One call may hold the leaves of many games, so an afterstate's value must not depend on the
/// others in the call, or on earlier calls.
pub trait SharedEvaluator: Send {
    /// Fills `request.values`, and `request.priors` if it has a policy.
    ///
    /// # Errors
    /// An error ends every game that waits for this call.
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError>;
}

/// The leaves that are waiting for a [`SharedEvaluator`].
#[non_exhaustive]
pub struct Request<'a> {
    /// The size of their boards.
    pub size: Size,
    /// What to value. There is at least one.
    pub afterstates: &'a [Afterstate],
    /// One value for each afterstate.
    pub values: &'a mut [f32],
    /// One weight for each afterstate, as in [`Batch::priors`]. They may be left as they are.
    pub priors: &'a mut [f32],
}

impl Params<'_> {
    /// Makes the recipe of a [`SharedEvaluator`], and declares its `games` parameter.
    ///
    /// `build` runs when the first values are wanted, once for all the games that play together.
    pub fn shared_evaluator<E: SharedEvaluator + 'static>(
        &mut self,
        build: impl Fn(&Setup) -> Result<E, AgentError> + Send + Sync + 'static,
    ) -> Result<EvaluatorRecipe, ParamError> {
        self.games()?;
        let size = self.size();
        let batched = on_first_use(build, move |evaluator, afterstates, answers| {
            let [mut values, mut priors] = [(); 2].map(|()| vec![f32::NAN; afterstates.len()]);
            let request = Request { size, afterstates, values: &mut values, priors: &mut priors };
            evaluator.evaluate(request).map(|()| answers.extend(values.into_iter().zip(priors)))
        });
        Ok(EvaluatorRecipe::new(move |setup| {
            Ok(Proxy { batched: batched(setup), answers: vec![] })
        }))
    }

    /// The same for a [`PolicyValue`].
    pub fn policy_value<E: PolicyValue + 'static>(
        &mut self,
        build: impl Fn(&Setup) -> Result<E, AgentError> + Send + Sync + 'static,
    ) -> Result<EvaluatorRecipe, ParamError> {
        self.games()?;
        let size = self.size();
        Ok(EvaluatorRecipe::of_boards(on_first_use(build, move |evaluator, boards, answers| {
            let (mut values, mut policies) =
                (vec![f32::NAN; boards.len()], vec![[1.0; 4]; boards.len()]);
            let request =
                BoardRequest { size, boards, values: &mut values, policies: &mut policies };
            evaluator.evaluate(request).map(|()| answers.extend(values.into_iter().zip(policies)))
        })))
    }

    /// Lets a config say what an evaluator's values mean, where that differs from `stated`.
    pub fn meaning(&mut self, stated: Meaning) -> Result<Meaning, ParamError> {
        let number = |params: &mut Self, name, usual: f32, least: f64, help| {
            let read =
                |it: &mut Self, name: &str| it.number(name, decimal(usual), least..=1e6, help);
            params.unless_passed_on(name, read).map(|number| number.map(|it| it as f32))
        };
        let help = "What a lost game is worth. No value may be less";
        let lost = number(self, "lost", stated.lost, -1e6, help)?.unwrap_or(stated.lost);
        let help = "The reward for every move. If given, it takes the place of the move's points";
        let move_reward = number(self, "move_reward", stated.move_reward, 0.0, help)?;
        let is_given = move_reward.is_some() && self.given("move_reward").is_some();
        let move_reward = move_reward.unwrap_or(stated.move_reward);
        let usual = if is_given { 0.0 } else { stated.point_reward };
        let help = "The reward for each point that a move scores";
        let point_reward = number(self, "point_reward", usual, 0.0, help)?.unwrap_or(usual);
        let tile = self.unless_passed_on("downgrade", |params, name| {
            let help = "From this tile up, it sees large tiles halved; 0 is never";
            match params.integer(name, stated.downgrade.unwrap_or(0), 0..=32768, help)? {
                tile if tile == 0 || tile.is_power_of_two() && tile >= 256 => Ok(tile),
                tile => Err(params.refuse(name, format!("must be a tile from 256 up, not {tile}"))),
            }
        })?;
        let unit = match (lost, point_reward, move_reward) {
            _ if stated.unit == Unit::Merit => Unit::Merit,
            (0.0, 1.0, 0.0) => Unit::Score,
            (0.0, 0.0, reward) if reward > 0.0 => Unit::Lifetime,
            _ => Unit::Merit,
        };
        let units = Unit::ALL.map(|unit| (unit.name(), unit));
        let read = |it: &mut Self, name: &str| {
            it.choice(name, unit.name(), &units, "What its values measure")
        };
        let unit = self.unless_passed_on("unit", read)?.unwrap_or(unit);
        for (name, before) in
            [("lost", 0), ("move_reward", 0), ("point_reward", 1), ("downgrade", 0)]
        {
            self.when_absent(name, Value::Integer(before));
        }
        self.when_absent("unit", Value::Text(unit.name().into()));
        let downgrade = tile.or(stated.downgrade).filter(|&tile| tile != 0);
        Ok(Meaning { unit, lost, point_reward, move_reward, downgrade, ..stated })
    }
}

/// The number as it was typed, so that 0.1 is not recorded as 0.10000000149.
fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Makes each player's copy of a function that builds its evaluator when it is first called.
fn on_first_use<E: Send + 'static, Q: Clone + 'static, A: Clone + 'static>(
    build: impl Fn(&Setup) -> Result<E, AgentError> + Send + Sync + 'static,
    answer: impl Fn(&mut E, &[Q], &mut Vec<A>) -> Result<(), AgentError> + Copy + Send + Sync + 'static,
) -> impl Fn(&Setup) -> Batched<Q, A> + Send + Sync + 'static {
    let (build, kinship) = (Arc::new(build), Kinship::default());
    move |setup| {
        let (build, setup, mut built) = (build.clone(), setup.clone(), None);
        Batched::new(&kinship, move |questions, answers| {
            // One that has failed is not put back, so the next call starts afresh.
            let mut evaluator = built.take().map_or_else(|| build(&setup), Ok)?;
            answer(&mut evaluator, questions, answers)?;
            built = Some(evaluator);
            Ok(())
        })
    }
}

/// Stands in for a shared evaluator within one agent.
struct Proxy {
    batched: Batched<Afterstate, (f32, f32)>,
    answers: Vec<(f32, f32)>,
}

impl Evaluator for Proxy {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        turn.ask(&self.batched, batch.afterstates, &mut self.answers)?;
        batch.values.iter_mut().zip(&self.answers).for_each(|(place, it)| *place = it.0);
        batch.priors.iter_mut().zip(&self.answers).for_each(|(place, it)| *place = it.1);
        Ok(())
    }
}
