//! The floor of every comparison.

use rand::seq::IteratorRandom;

use crate::contract::agent::{Agent, Decision};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::turn::Turn;

pub(super) fn configure(_: &mut Params) -> Result<AgentRecipe, ParamError> {
    Ok(AgentRecipe::new(|_| Ok(Random)))
}

struct Random;

impl Agent for Random {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let slide = turn.slides().choose(turn.rng()).ok_or("no move is legal")?;
        Ok(Decision::new(slide.direction))
    }
}
