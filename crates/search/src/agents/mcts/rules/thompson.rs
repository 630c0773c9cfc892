//! Thompson sampling with normal beliefs: draw a reward for each action from its estimated
//! distribution, and take the largest, as TF-Agents' Thompson sampling policies describe it.

use engine::{Move, Rng};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::Selection;
use crate::agents::mcts::settings::exploration;
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};

/// A move's belief has its worth for a mean, and the variance `(σ² + exploration²) / n`. The second
/// term keeps a move in play whose few returns happen to agree.
#[derive(Clone)]
pub(super) struct Thompson {
    least_variance: f32,
}

pub(super) fn configure(params: &mut Params) -> Result<Thompson, ParamError> {
    Ok(Thompson { least_variance: exploration(params)?.powi(2) })
}

impl Selection for Thompson {
    fn select(&mut self, moves: &Moves<'_>, rng: &mut Rng) -> Result<Move, AgentError> {
        Ok(moves.untried().unwrap_or_else(|| {
            moves.best_by(|it| {
                let variance = (it.scaled_variance() + self.least_variance) / it.visits();
                it.scaled_worth() + variance.sqrt() * rng.sample::<f32, _>(StandardNormal)
            })
        }))
    }
}
