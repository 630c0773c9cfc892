//! The rule of `stop`: when to look at a comparison, and whether it needs more games.

use std::iter;

use super::confidence::{ALPHA, Confidence, FIRST_LOOK, GROWTH};
use super::observations::{Keyed, Observations};

/// The numbers of games at which to look. Only the last depends on `most_games`.
pub(crate) fn looks(most_games: u64) -> impl Iterator<Item = u64> {
    let next = |&games: &u64| games.checked_add(FIRST_LOOK.max(games.div_ceil(GROWTH)));
    let regular = iter::successors(Some(FIRST_LOOK), next);
    regular.take_while(move |&games| games < most_games).chain([most_games])
}

/// About the fewest games or positions that can show a difference to be within a `margin` above 0.
pub(crate) fn units_for_margin(margin: f64) -> u64 {
    if margin > 0.0 { (9.0 / margin).round() as u64 } else { 0 }
}

/// Whether one of `comparisons` is decided, or its difference is known to be less than `margin`
/// times the baseline's mean.
///
/// The `values` are those of the baseline and of its rival, which have played so many `games` with
/// each of their trainings. With `has_book`, their keys are start positions.
pub(crate) fn is_settled(
    values: [&[Keyed]; 2],
    games: u64,
    has_book: bool,
    margin: f64,
    comparisons: usize,
) -> bool {
    let [Some(base), Some(own)] = values.map(|it| Observations::of(it.iter().copied())) else {
        return false;
    };
    let confidence = Confidence::Repeated { games, has_book, comparisons };
    let difference = own.minus(&base).or_by_signs().with(confidence);
    difference.p_value.is_some_and(|p| p * (comparisons.max(1) as f64) < ALPHA)
        || difference.is_within(margin, base.moments.mean)
}
