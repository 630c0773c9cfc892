//! Selection by worth plus a bonus, for a move with `n` of a board's `N` visits.

use std::sync::Arc;

use engine::{Move, Rng};
use wide::f32x4;

use crate::agents::four_moves::ln;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::Selection;
use crate::agents::mcts::settings::exploration;
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};

/// `√(ln N / n)`. The bonus as published, `√(2 ln N / n)`, is an exploration of 1.414.
#[derive(Clone)]
pub(super) struct Ucb1 {
    exploration: f32,
    /// The exploration times `√(ln N)`, for the `N` that most boards have. A descent waits for
    /// every step of this sum, so a lookup saves much.
    weights: Arc<[f32; 512]>,
}

pub(super) fn ucb1(params: &mut Params) -> Result<Ucb1, ParamError> {
    let exploration = exploration(params)?;
    let weights = std::array::from_fn(|total| weight(exploration, total as f32));
    Ok(Ucb1 { exploration, weights: Arc::new(weights) })
}

fn weight(exploration: f32, total_visits: f32) -> f32 {
    exploration * ln(total_visits).sqrt()
}

impl Selection for Ucb1 {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        Ok(moves.untried().unwrap_or_else(|| {
            let known = self.weights.get(moves.total_count() as usize).copied();
            let weight = known.unwrap_or_else(|| weight(self.exploration, moves.total_visits()));
            let bonus = weight / f32x4::from(moves.visits()).sqrt();
            moves.best_of((f32x4::from(moves.scaled_worths()) + bonus).to_array())
        }))
    }
}

/// `√(ln N / n · min(¼, σ² + √(2 ln N / n)))`. Until `n` passes `32 ln N`, the cap of ¼ always
/// applies, and this is UCB1 at half the exploration.
#[derive(Clone)]
pub(super) struct Ucb1Tuned(f32);

pub(super) fn ucb1_tuned(params: &mut Params) -> Result<Ucb1Tuned, ParamError> {
    exploration(params).map(Ucb1Tuned)
}

impl Selection for Ucb1Tuned {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        let log_total = ln(moves.total_visits());
        Ok(moves.untried().unwrap_or_else(|| {
            moves.best_by(|it| {
                let doubt = log_total / it.visits();
                let variance = (it.scaled_variance() + (2.0 * doubt).sqrt()).min(0.25);
                it.scaled_worth() + self.0 * (doubt * variance).sqrt()
            })
        }))
    }
}

/// `P √N / (1 + n)`, with `P` the prior. An untried move waits until its prior calls for it.
#[derive(Clone)]
pub(super) struct Puct(f32);

pub(super) fn puct(params: &mut Params) -> Result<Puct, ParamError> {
    exploration(params).map(Puct)
}

impl Selection for Puct {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        let weight = self.0 * moves.total_visits().sqrt();
        let bonus = weight * f32x4::from(moves.priors()) / (1.0 + f32x4::from(moves.visits()));
        Ok(moves.best_of((f32x4::from(moves.scaled_worths()) + bonus).to_array()))
    }

    fn uses_priors(&self) -> bool {
        true
    }
}
