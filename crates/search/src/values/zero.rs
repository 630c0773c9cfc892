//! No foresight: every afterstate is worth nothing, so only the rewards count.

use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::turn::Turn;

pub(super) fn configure(_: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    Ok(EvaluatorRecipe::new(|_| Ok(Zero)))
}

struct Zero;

impl Evaluator for Zero {
    fn evaluate(&mut self, batch: Batch<'_>, _: &mut Turn) -> Result<(), Stopped> {
        batch.values.fill(0.0);
        Ok(())
    }
}
