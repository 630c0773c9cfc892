//! Checked parameters, from which each worker builds its own agent or evaluator.

use std::sync::Arc;

use engine::Board;

use super::agent::Agent;
use super::batching::Batched;
use super::error::{AgentError, Stopped};
use super::evaluator::{Batch, Evaluator};
use super::meaning::Meaning;
use super::policy_value::{Appraisal, BoardValuer};
use super::setup::Setup;
use super::turn::Turn;

type Build<T> = Arc<dyn Fn(&Setup) -> Result<T, AgentError> + Send + Sync>;

/// Builds an agent, once for each worker thread.
pub struct AgentRecipe(pub(crate) Build<Box<dyn Agent>>);

impl AgentRecipe {
    /// Costly work, such as allocating or starting a process, belongs inside `build`.
    pub fn new<A: Agent + 'static>(
        build: impl Fn(&Setup) -> Result<A, AgentError> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |setup| Ok(Box::new(build(setup)?))))
    }
}

/// Builds an evaluator, once for each agent that uses it.
#[derive(Clone)]
pub struct EvaluatorRecipe {
    source: Source,
    meaning: Build<Meaning>,
    is_random: bool,
    pub(crate) is_like_ntuple: bool,
}

/// What an evaluator values.
#[derive(Clone)]
enum Source {
    Afterstates(Build<Box<dyn Evaluator>>),
    Boards(Build<Batched<Board, Appraisal>>),
}

/// A built evaluator, for a search that can take either sort as it is.
pub(crate) enum Valuer {
    Afterstates(Box<dyn Evaluator>),
    Boards(BoardValuer),
}

impl EvaluatorRecipe {
    /// An evaluator that gives the same value each time it is asked.
    pub fn new<E: Evaluator + 'static>(
        build: impl Fn(&Setup) -> Result<E, AgentError> + Send + Sync + 'static,
    ) -> Self {
        Self::of(Source::Afterstates(Arc::new(move |setup| Ok(Box::new(build(setup)?)))))
    }

    pub(crate) fn of_boards(
        build: impl Fn(&Setup) -> Batched<Board, Appraisal> + Send + Sync + 'static,
    ) -> Self {
        Self::of(Source::Boards(Arc::new(move |setup| Ok(build(setup)))))
    }

    fn of(source: Source) -> Self {
        let meaning = Arc::new(|_: &Setup| Ok(Meaning::default()));
        Self { source, meaning, is_random: false, is_like_ntuple: false }
    }

    /// Stands in for one that was refused, while parameters are only being listed.
    pub(crate) fn unbuildable() -> Self {
        Self::new(|_| Err::<FromLost, _>("this evaluator was refused".into()))
    }

    /// Marks the evaluator as random, so that agents sample it as they do rollouts.
    #[must_use]
    pub fn random(self) -> Self {
        Self { is_random: true, ..self }
    }

    /// Marks its values as an n-tuple network's, so that MCTS takes the defaults that suit those.
    #[must_use]
    pub fn like_ntuple(self) -> Self {
        Self { is_like_ntuple: true, ..self }
    }

    /// Says how its values are to be read. Any agent that takes the evaluator then reads them so.
    #[must_use]
    pub fn with_meaning(self, meaning: Meaning) -> Self {
        self.with_meaning_from(move |_| Ok(meaning))
    }

    /// The same, where that depends on something that is loaded.
    pub(crate) fn with_meaning_from(
        self,
        meaning: impl Fn(&Setup) -> Result<Meaning, AgentError> + Send + Sync + 'static,
    ) -> Self {
        Self { meaning: Arc::new(meaning), ..self }
    }

    /// Builds the evaluator. Its values then count from a lost game, which is 0 to every search.
    pub fn build(&self, setup: &Setup) -> Result<Box<dyn Evaluator>, AgentError> {
        Ok(match self.valuer(setup)? {
            Valuer::Afterstates(evaluator) => evaluator,
            Valuer::Boards(valuer) => Box::new(valuer),
        })
    }

    pub(crate) fn valuer(&self, setup: &Setup) -> Result<Valuer, AgentError> {
        let lost = self.meaning(setup)?.lost;
        if let Some(wrap) = setup.lens.as_ref().filter(|_| !self.values_boards()) {
            // An evaluator within this one is left as it is.
            let plain = self.build(&Setup { lens: None, ..setup.clone() })?;
            return Ok(Valuer::Afterstates(wrap(plain)));
        }
        Ok(match &self.source {
            Source::Afterstates(build) if lost == 0.0 => Valuer::Afterstates(build(setup)?),
            Source::Afterstates(build) => {
                Valuer::Afterstates(Box::new(FromLost { evaluator: build(setup)?, lost }))
            }
            Source::Boards(build) => Valuer::Boards(BoardValuer::new(build(setup)?, lost)),
        })
    }

    pub(crate) fn values_boards(&self) -> bool {
        matches!(self.source, Source::Boards(_))
    }

    pub(crate) fn meaning(&self, setup: &Setup) -> Result<Meaning, AgentError> {
        (self.meaning)(setup)
    }

    pub(crate) fn is_random(&self) -> bool {
        self.is_random
    }
}

struct FromLost {
    evaluator: Box<dyn Evaluator>,
    lost: f32,
}

impl Evaluator for FromLost {
    fn evaluate(&mut self, mut batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        let outcome = self.evaluator.evaluate(batch.reborrow(), turn);
        batch.values.iter_mut().for_each(|value| *value -= self.lost);
        outcome
    }
}
