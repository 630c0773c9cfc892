//! One ply: the move whose reward plus afterstate value is highest.

use engine::Afterstate;

use crate::contract::agent::{Agent, Decision};
use crate::contract::error::AgentError;
use crate::contract::evaluator::Evaluator;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::turn::Turn;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let evaluator = params.evaluator("zero")?;
    Ok(AgentRecipe::new(move |setup| Ok(Greedy { evaluator: evaluator.build(setup)? })))
}

struct Greedy {
    evaluator: Box<dyn Evaluator>,
}

impl Agent for Greedy {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        choose(&mut *self.evaluator, turn)
    }
}

pub(super) fn choose(
    evaluator: &mut dyn Evaluator,
    turn: &mut Turn,
) -> Result<Decision, AgentError> {
    let slides = turn.slides();
    let (mut afters, mut values) = ([Afterstate::default(); 4], [0.0; 4]);
    for (after, slide) in afters.iter_mut().zip(slides) {
        *after = slide.after;
    }
    let count = slides.len();
    turn.evaluate(evaluator, &afters[..count], 1, &mut values[..count])?;
    turn.count(0, count as u64);
    Decision::best_of(slides.zip(values).map(|(slide, value)| {
        (slide.direction, f64::from(turn.reward(slide)) + f64::from(value), 1)
    }))
}
