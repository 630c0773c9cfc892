//! Ways to value a position: the built-in evaluators, and what is learned or solved for them.

pub mod endgame;
pub(crate) mod exact;
mod heuristic;
pub mod learning;
mod memory;
mod ntuple;
mod provided;
pub(crate) mod rollout;
pub(crate) mod shared;
pub mod solver;
mod zero;

use crate::contract::params::Kinds;

pub(crate) fn register(kinds: &mut Kinds) {
    kinds.add("rollout", "Plays the game on with a fast policy", rollout::configure);
    kinds.add("heuristic", "Scores rows and columns for order", heuristic::configure);
    kinds.add("ntuple", "A trained n-tuple network", |it| Ok(ntuple::configure(it)?.like_ntuple()));
    kinds.add("exact", "The solved value of a small board, with a chosen error", exact::configure);
    kinds.add("zero", "Nothing, which leaves only the rewards", zero::configure);
}
