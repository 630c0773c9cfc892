//! Selection by worth plus a bonus, for a move with `n` of a board's `N` visits.

use std::sync::Arc;

use engine::{Move, Rng};
use wide::f32x4;

use crate::agents::four_moves::{exp2, exp2_each, ln, log2, log2_each};
use crate::agents::mcts::defaults::Tabled;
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
    weights: Arc<[f32; 4096]>,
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

/// `Nᵃ / nᵇ`.
#[derive(Clone)]
pub(super) struct Polynomial {
    exploration: f32,
    total_power: f32,
    visits_power: f32,
}

pub(super) fn polynomial(params: &mut Params) -> Result<Polynomial, ParamError> {
    Ok(Polynomial {
        exploration: exploration(params)?,
        total_power: Tabled(params).number(
            "total_power",
            0.0..=2.0,
            "a, in the bonus N^a / n^b",
        )?,
        visits_power: Tabled(params).number("visits_power", 0.0..=2.0, "b, in that bonus")?,
    })
}

impl Selection for Polynomial {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        Ok(moves.untried().unwrap_or_else(|| {
            let weight = self.exploration * exp2(self.total_power * log2(moves.total_visits()));
            let logs = log2_each(f32x4::from(moves.visits()).max(f32x4::ONE));
            let bonus = weight * exp2_each(-self.visits_power * logs);
            moves.best_of((f32x4::from(moves.scaled_worths()) + bonus).to_array())
        }))
    }
}

/// `P √N / (1 + n)`, with `P` the prior. An untried move waits until its prior calls for it.
#[derive(Clone)]
pub(super) struct Puct {
    exploration: f32,
    base: f32,
}

pub(super) fn puct(params: &mut Params) -> Result<Puct, ParamError> {
    let help = "Above 0, PUCT adds ln((N + this + 1) / this) to its exploration";
    let exploration = exploration(params)?;
    Ok(Puct { exploration, base: Tabled(params).number("puct_base", 0.0..=1e9, help)? })
}

impl Selection for Puct {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        let total = moves.total_visits() + f32::from(moves.own_value().is_some());
        let growth = if self.base > 0.0 { ln((total + self.base + 1.0) / self.base) } else { 0.0 };
        let weight = (self.exploration + growth) * total.sqrt();
        let bonus = weight * f32x4::from(moves.priors()) / (1.0 + f32x4::from(moves.visits()));
        Ok(moves.best_of((f32x4::from(moves.scaled_worths()) + bonus).to_array()))
    }

    fn uses_priors(&self) -> bool {
        true
    }
}
