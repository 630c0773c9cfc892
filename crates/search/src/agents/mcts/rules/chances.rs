//! Which spawn a simulation follows. Chance nodes always average, whatever the boards do.

use engine::Rng;

use crate::agents::four_moves::{draw, exp2, log2};
use crate::agents::mcts::defaults::Tabled;
use crate::agents::mcts::rule::Chance;
use crate::agents::mcts::spawns::Spawns;
use crate::contract::params::{ParamError, Params};

/// Draws a spawn as the game does, and averages by visits.
#[derive(Clone)]
pub(super) struct Sampled;

impl Chance for Sampled {
    fn pick(&mut self, spawns: &Spawns<'_>, rng: &mut Rng) -> usize {
        spawns.drawn(rng)
    }
}

/// Draws as the game does. Each spawn counts with the value that it had when it was followed.
#[derive(Clone)]
pub(super) struct Running;

impl Chance for Running {
    fn pick(&mut self, spawns: &Spawns<'_>, rng: &mut Rng) -> usize {
        spawns.drawn(rng)
    }

    fn value(&self, spawns: &Spawns<'_>) -> Option<f32> {
        spawns.running_mean()
    }
}

/// Takes the spawn of highest `p / (n + 1)`, as the chance nodes of mctx do. They then average by
/// visits, and this averages by probability.
#[derive(Clone)]
pub(super) struct Stratified;

impl Chance for Stratified {
    fn pick(&mut self, spawns: &Spawns<'_>, _: &mut Rng) -> usize {
        spawns.most_overdue()
    }

    fn value(&self, spawns: &Spawns<'_>) -> Option<f32> {
        spawns.mean_by_probability()
    }
}

/// Progressive widening, as in MCTS.jl: draws as the game does while at most `k · Nᵅ` spawns have
/// been seen in `N` visits, and otherwise repeats an earlier draw.
#[derive(Clone)]
pub(super) struct Widening {
    exponent: f32,
    constant: f32,
}

pub(super) fn widening(params: &mut Params) -> Result<Widening, ParamError> {
    let help = "α: a new spawn may be drawn while at most k · N^α have been seen in N visits";
    let exponent = Tabled(params).number("widening", 0.0..=1.0, help)?;
    let constant = Tabled(params).number("widening_constant", 0.0..=1e3, "k in that limit")?;
    Ok(Widening { exponent, constant })
}

impl Chance for Widening {
    fn pick(&mut self, spawns: &Spawns<'_>, rng: &mut Rng) -> usize {
        let visits = spawns.iter().map(|spawn| spawn.visits);
        let seen = visits.clone().filter(|&visits| visits > 0.0).count() as f32;
        let descents = visits.clone().sum::<f32>() / spawns.step();
        match seen <= self.constant * exp2(self.exponent * log2(descents)) {
            true => spawns.drawn(rng),
            false => draw(visits, rng),
        }
    }

    fn sees_every_spawn(&self) -> bool {
        false
    }
}
