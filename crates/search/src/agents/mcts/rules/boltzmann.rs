//! Boltzmann selection and the softmax backup, as in `ments_decision_node.cpp` of THTS++. Together
//! they are MENTS. With the `max` backup, the selection is BTS.

use engine::{Move, Rng};

use crate::agents::four_moves::{draw, exponentials, largest, ln, softmax, sum};
use crate::agents::mcts::defaults::Tabled;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::{Backup, Selection};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};

fn tau(params: &mut Params) -> Result<f32, ParamError> {
    let help = "The temperature of Boltzmann selection and the softmax backup, in scaled values";
    Tabled(params).number("tau", 1e-9..=1e9, help)
}

/// Draws from `(1 − λ) · softmax(Q / τ) + λ · uniform`, with `λ = min(1, ε / ln(N + 1))`.
#[derive(Clone)]
pub(super) struct Boltzmann {
    tau: f32,
    epsilon: f32,
}

pub(super) fn selection(params: &mut Params) -> Result<Boltzmann, ParamError> {
    let help = "How much of Boltzmann selection is uniform: this over ln(N + 1)";
    Ok(Boltzmann { tau: tau(params)?, epsilon: Tabled(params).number("epsilon", 0.0..=1e3, help)? })
}

impl Selection for Boltzmann {
    fn select(&mut self, moves: &Moves<'_>, rng: &mut Rng) -> Result<Move, AgentError> {
        let mut logits = [f32::NAN; 4];
        moves.iter().for_each(|it| logits[it.direction() as usize] = it.scaled_worth() / self.tau);
        let lambda = (self.epsilon / ln(moves.total_visits() + 1.0)).min(1.0);
        let (shares, uniform) = (softmax(logits), lambda / moves.iter().len() as f32);
        let chance = |index: usize| match logits[index].is_nan() {
            true => 0.0,
            false => (1.0 - lambda) * shares[index] + uniform,
        };
        Ok(Move::ALL[draw((0..4).map(chance), rng)])
    }
}

/// `τ ln mean exp(Q / τ)`, which lies between the mean worth and the highest at any `τ`.
///
/// With the entropy bonus of MENTS it is the sum in place of the mean. Every level of the tree then
/// adds up to `τ ln 4`, so `τ` must be small beside the gaps between moves.
#[derive(Clone)]
pub(super) struct Softmax {
    tau: f32,
    has_bonus: bool,
}

pub(super) fn backup(params: &mut Params) -> Result<Softmax, ParamError> {
    let (tau, help) = (tau(params)?, "Sum over the moves as MENTS does, in place of their mean");
    Ok(Softmax { tau, has_bonus: Tabled(params).flag("entropy_bonus", help)? })
}

impl Backup for Softmax {
    #[inline]
    fn value(&self, moves: &Moves<'_>) -> f32 {
        let scale = if self.has_bonus { moves.steady_scale() } else { moves.scale() };
        let (tau, mut worths) = (self.tau * scale, moves.worths());
        if self.has_bonus && !moves.is_hopeful() {
            worths = moves.if_legal(worths.map(|it| if it.is_nan() { 0.0 } else { it }), f32::NAN);
        }
        let count =
            if self.has_bonus { 1.0 } else { sum(worths.map(|it| f32::from(!it.is_nan()))) };
        let best = largest(worths);
        let total = sum(exponentials(worths.map(|worth| (worth - best) / tau)));
        if tau.is_finite() { best + tau * ln(total / count) } else { best }
    }
}
