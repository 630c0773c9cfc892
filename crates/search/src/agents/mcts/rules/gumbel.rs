//! The root and interior rules of Gumbel MuZero (Danihelka and others, 2022), as DeepMind's mctx
//! states them. The tests hold them to trees that mctx built.

use engine::{Move, Rng};
use rand::RngExt;
use rand::distr::Open01;

use crate::agents::four_moves::{each, larger, largest, ln, softmax, sum};
use crate::agents::mcts::defaults::Tabled;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::{Root, Selection};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};

/// `σ(Q) = value_scale · (visit_offset + max n) · Q`, with the completed `Q` scaled from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Transform {
    value_scale: f32,
    visit_offset: f32,
}

pub(super) fn selection(params: &mut Params) -> Result<Transform, ParamError> {
    let help = "How much Gumbel search weighs values against priors, for each visit";
    let value_scale = Tabled(params).number("value_scale", 0.0..=1e6, help)?;
    let help = "The visits that Gumbel search adds to the most visited move's for that weight";
    let visit_offset = Tabled(params).number("visit_offset", 0.0..=1e9, help)?;
    Ok(Transform { value_scale, visit_offset })
}

impl Transform {
    /// `logit + σ` for each legal move, and NaN for the others.
    fn improved_logits(self, moves: &Moves<'_>) -> [f32; 4] {
        let priors = moves.priors().map(|prior| prior.max(f32::MIN_POSITIVE));
        let worths = completed_worths(moves, priors);
        let lowest = -largest(worths.map(|worth| -worth));
        let range = larger(1e-8, largest(worths) - lowest);
        let weight = self.value_scale * (self.visit_offset + largest(moves.visits())) / range;
        moves
            .if_legal(each(|index| ln(priors[index]) + weight * (worths[index] - lowest)), f32::NAN)
    }
}

/// A move that has no worth gets `(v + N · Σ π Q / Σ π) / (1 + N)`, with the sums over those that
/// have. So does an illegal one, which in mctx then counts toward the range. With an evaluator of
/// afterstates, the board's own value `v` is what that gave its best move.
fn completed_worths(moves: &Moves<'_>, priors: [f32; 4]) -> [f32; 4] {
    let worths = moves.worths();
    let of_known = |terms: [f32; 4]| {
        sum(each(|index| if worths[index].is_nan() { 0.0 } else { terms[index] }))
    };
    let of_best_move = || moves.iter().filter_map(|it| it.own_worth()).reduce(larger);
    let own_value = moves.own_value().or_else(of_best_move).unwrap_or(0.0);
    let visits = of_known(moves.visits());
    let mean = of_known(each(|index| priors[index] / of_known(priors) * worths[index]));
    let mixed = (own_value + visits * mean) / (1.0 + visits);
    worths.map(|worth| if worth.is_nan() { mixed } else { worth })
}

/// Takes the largest `softmax(logit + σ) − n / (1 + N)`.
impl Selection for Transform {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        let (policy, total) = (softmax(self.improved_logits(moves)), moves.total_visits());
        Ok(moves.best_by(|it| policy[it.direction() as usize] - it.visits() / (1.0 + total)))
    }

    fn uses_priors(&self) -> bool {
        true
    }
}

/// Sweeps over the moves, best first by `g + logit + σ`, with Gumbel noise `g` drawn once for each
/// search. Once another sweep would pass half of the budget, only the best two go on.
#[derive(Clone, Default)]
pub(super) struct GumbelRoot {
    transform: Transform,
    noise_scale: f32,
    noise: [f32; 4],
    /// How often each move has been taken in this search.
    picks: [u32; 4],
    /// The finished sweeps, the moves in each, and how many of them this one has still to take.
    sweeps: u32,
    width: usize,
    left: usize,
}

pub(super) fn root(params: &mut Params) -> Result<GumbelRoot, ParamError> {
    params.only_if(false, "final", "a root other than `gumbel`, which plays its own winner")?;
    let transform = selection(params)?;
    let help = "The scale of the Gumbel noise at the root; 1 suits self-play";
    let noise_scale = Tabled(params).number("gumbel_noise", 0.0..=1e3, help)?;
    Ok(GumbelRoot { transform, noise_scale, ..GumbelRoot::default() })
}

impl GumbelRoot {
    /// The best of the moves that have been taken so many times.
    fn best_with(&self, picks: u32, moves: &Moves<'_>) -> Move {
        let logits = self.transform.improved_logits(moves);
        let score = |it: usize| self.noise[it] + logits[it];
        moves.best_of(each(|it| if self.picks[it] == picks { score(it) } else { f32::NAN }))
    }

    fn must_halve(&self, progress: f32) -> bool {
        /// A sweep that ends at exactly half of the budget still fits, whatever the rounding.
        const HALF: f32 = 0.500_000_3;
        let after_another = progress * (self.sweeps + 2) as f32 / (self.sweeps + 1) as f32;
        self.left == 0 && self.width > 2 && after_another > HALF
    }
}

impl Root for GumbelRoot {
    fn start(&mut self, moves: &Moves<'_>, rng: &mut Rng) {
        self.noise = each(|_| -self.noise_scale * ln(-ln(rng.sample(Open01))));
        (self.picks, self.sweeps, self.width) = ([0; 4], 0, moves.iter().len());
        self.left = self.width;
    }

    fn select(&mut self, moves: &Moves<'_>, progress: f32, _: &mut Rng) -> Option<Move> {
        if self.must_halve(progress) {
            self.width = 2;
        }
        if self.left == 0 {
            (self.sweeps, self.left) = (self.sweeps + 1, self.width);
        }
        let direction = self.best_with(self.sweeps, moves);
        self.picks[direction as usize] += 1;
        self.left -= 1;
        Some(direction)
    }

    fn needs_results(&self, progress: f32) -> bool {
        self.must_halve(progress)
    }

    fn is_finalist(&self, moves: &Moves<'_>, direction: Move) -> bool {
        direction == self.best_with(self.picks.into_iter().fold(0, u32::max), moves)
    }

    fn policy(&self, moves: &Moves<'_>) -> [f32; 4] {
        softmax(self.transform.improved_logits(moves))
    }

    fn uses_priors(&self) -> bool {
        true
    }
}
