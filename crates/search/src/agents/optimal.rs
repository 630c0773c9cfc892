//! Perfect play, read from the exact solution.

use std::sync::Arc;

use crate::contract::agent::{Agent, Decision};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::turn::Turn;
use crate::values::exact::need_solution;
use crate::values::solver::Solution;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let solution = need_solution(params, "optimal")?;
    Ok(AgentRecipe::new(move |setup| Ok(Optimal { solution: solution(setup)? })))
}

struct Optimal {
    solution: Arc<Solution>,
}

impl Agent for Optimal {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let values = self.solution.move_values(turn.board()).ok_or("no game reaches this board")?;
        turn.count(turn.slides().len() as u64, turn.slides().len() as u64);
        let moves = engine::Move::ALL.into_iter().zip(values);
        Decision::best_of(moves.filter_map(|(direction, value)| Some((direction, value?, 1))))
    }
}
