//! The built-in rules. They see only what anyone's rule sees.

mod backups;
mod boltzmann;
mod chances;
mod gumbel;
mod halving;
mod thompson;
mod upper_bounds;

use super::rule::Prototype as Rule;
use crate::contract::params::Kinds;

#[rustfmt::skip]
pub(crate) fn register(kinds: &mut Kinds) {
    kinds.add("ucb1", "Adds the bonus √(ln N / n)", |p| upper_bounds::ucb1(p).map(Rule::selection));
    kinds.add("ucb1_tuned", "Narrows that bonus by the variance", |p| upper_bounds::ucb1_tuned(p).map(Rule::selection));
    kinds.add("polynomial", "Adds the bonus N^a / n^b", |p| upper_bounds::polynomial(p).map(Rule::selection));
    kinds.add("puct", "Adds a bonus in proportion to the prior", |p| upper_bounds::puct(p).map(Rule::selection));
    kinds.add("gumbel", "Keeps the visits in step with an improved policy", |p| gumbel::selection(p).map(Rule::selection));
    kinds.add("thompson", "Draws a worth for each move, and takes the best", |p| thompson::configure(p).map(Rule::selection));
    kinds.add("boltzmann", "Draws a move by a softmax of the worths", |p| boltzmann::selection(p).map(Rule::selection));

    kinds.add("selection", "Selects as at every other board", |_| Ok(Rule::root(halving::AsElsewhere)));
    kinds.add("halving", "Drops the worse half of the moves at half time", |p| halving::configure(p).map(Rule::root));
    kinds.add("gumbel", "Halves by noisy priors and completed values", |p| gumbel::root(p).map(Rule::root));

    kinds.add("mean", "The mean worth, weighted by visits", |_| Ok(Rule::backup(backups::Mean)));
    kinds.add("max", "The highest worth", |_| Ok(Rule::backup(backups::Max)));
    kinds.add("power_mean", "Between the mean and the highest worth", |p| backups::power_mean(p).map(Rule::backup));
    kinds.add("softmax", "A soft maximum of the worths", |p| boltzmann::backup(p).map(Rule::backup));

    kinds.add("sampled", "Draws a spawn as the game does", |_| Ok(Rule::chance(chances::Sampled)));
    kinds.add("running", "Draws likewise, and keeps a running mean of the values that it met", |_| Ok(Rule::chance(chances::Running)));
    kinds.add("stratified", "Visits spawns in proportion to their chances", |_| Ok(Rule::chance(chances::Stratified)));
    kinds.add("widening", "Lets new spawns in slowly", |p| chances::widening(p).map(Rule::chance));
}
