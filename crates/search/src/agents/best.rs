//! The strongest play for a budget that needs no long preparation. What that is may change between
//! releases, so it has no parameter but the budget.

use engine::Size;

use super::mcts;
use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params, Spec};
use crate::contract::recipe::AgentRecipe;

const SEARCH: &str = "mcts:evaluator.kind=heuristic,siblings=true";
/// Boards of up to so many cells are solved in a moment.
const MOST_SOLVED_CELLS: usize = 6;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let size = params.size();
    params.budget(Budget::simulations(30_000))?;
    if size.width() * size.height() <= MOST_SOLVED_CELLS {
        return super::optimal::configure(params);
    }
    if size == Size::STANDARD {
        params.defaults.add("", "downgrade=8192");
    }
    let mut spec: Spec = SEARCH.parse()?;
    for limit in ["budget.descents", "budget.simulations", "budget.steps", "budget.time"] {
        params.value(limit).into_iter().for_each(|value| spec.set(limit, value.clone()));
    }
    let mut inner = Params::new(params.kinds, &spec, params.rules());
    let recipe = mcts::configure_with(&mut inner, true)?;
    params.demands = inner.demands;
    Ok(recipe)
}
