//! The built-in agents.

mod best;
mod expectimax;
mod fan_values;
mod flat;
mod four_moves;
mod greedy;
mod halving;
pub mod mcts;
mod optimal;
mod random;
mod slots;

use crate::contract::params::Kinds;

pub(crate) fn register(kinds: &mut Kinds) {
    kinds.add("random", "Plays a uniformly random legal move", random::configure);
    kinds.add("greedy", "Plays the move of highest reward plus value", greedy::configure);
    kinds.add("flat", "Rollouts from each move; the best mean wins", flat::configure);
    kinds.add("mcts", "Monte Carlo tree search with chance nodes", mcts::configure);
    kinds.add("expectimax", "Searches every move and spawn to a depth", expectimax::configure);
    kinds.add("best", "The strongest play that needs no long preparation", best::configure);
    kinds.add("optimal", "Plays perfectly on a solved small board", optimal::configure);
    mcts::register_rules(kinds);
}
