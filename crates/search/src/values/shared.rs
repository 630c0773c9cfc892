//! One slow evaluator that serves many games at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use engine::{Afterstate, Size};

use crate::contract::batching::{Batched, Kinship};
use crate::contract::error::{AgentError, Stopped};
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::params::{ParamError, Params};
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
pub struct Request<'a> {
    /// The size of their boards.
    pub size: Size,
    /// What to value. There is at least one.
    pub afterstates: &'a [Afterstate],
    /// One value for each afterstate.
    pub values: &'a mut [f32],
    /// One weight for each afterstate, as in [`Batch::priors`]. They may be left as they are.
    pub priors: &'a mut [f32],
    cancel: &'a AtomicBool,
}

impl Request<'_> {
    /// Whether the run is cancelled. An evaluator that waits should ask several times a second.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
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
        let (build, kinship, size) = (Arc::new(build), Kinship::default(), self.size());
        Ok(EvaluatorRecipe::new(move |setup| {
            let (build, setup, mut built) = (build.clone(), setup.clone(), None);
            let (mut values, mut priors) = (Vec::new(), Vec::new());
            let batched = Batched::new(&kinship, move |afterstates: &[Afterstate], answers| {
                // One that has failed is not put back, so the next call starts afresh.
                let mut evaluator = built.take().map_or_else(|| build(&setup), Ok)?;
                for numbers in [&mut values, &mut priors] {
                    numbers.clear();
                    numbers.resize(afterstates.len(), f32::NAN);
                }
                let (values, priors, cancel) = (&mut values[..], &mut priors[..], &*setup.cancel);
                evaluator.evaluate(Request { size, afterstates, values, priors, cancel })?;
                answers.extend(values.iter().copied().zip(priors.iter().copied()));
                built = Some(evaluator);
                Ok(())
            });
            Ok(Proxy { batched, answers: Vec::new() })
        }))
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
