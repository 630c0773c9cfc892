//! Successive halving: all variants play a few games, the better half plays twice as many, and so
//! on until one is left (Karnin, Koren and Somekh, 2013).

use super::trials::Trials;
use crate::base::error::Result;
use crate::base::text::human;
use crate::experiment::config::Variant;

/// Fewer new games than this would rank variants by luck alone.
pub(super) const FEWEST_GAMES: u64 = 8;
/// How many of a round's best variants are reported.
const MOST_SHOWN: usize = 8;

/// The best of one or more variants. The finalists play the first `games` games.
pub(super) fn winner(trials: &mut Trials, mut field: Vec<Variant>, games: u64) -> Result<Variant> {
    for (round, games) in (1..).zip(schedule(field.len(), games)) {
        let mut standings = trials.play(&field, 0..games)?;
        standings.sort_by(|a, b| trials.merit(b).total_cmp(&trials.merit(a)));

        let (metric, count, games) =
            (trials.metric.name(), field.len(), human::counted(games, "game"));
        trials.watch.note(format!("Round {round}: mean {metric} of {count} variants over {games}"));
        for standing in standings.iter().take(MOST_SHOWN) {
            let mean = human::estimate(standing.observations.moments.estimate());
            trials.watch.note(format!("{mean:>20}  {}", standing.variant.name));
        }
        field = standings.into_iter().take(count.div_ceil(2)).map(|it| it.variant).collect();
    }
    Ok(field.swap_remove(0))
}

/// How many games each variant that is still in the race has played after each round.
fn schedule(variants: usize, games: u64) -> impl Iterator<Item = u64> {
    let rounds = variants.next_power_of_two().ilog2();
    (1..=rounds).map(move |round| {
        let doubling = games >> (rounds - round);
        doubling.max(FEWEST_GAMES * u64::from(round)).min(games)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_double_as_the_field_halves() {
        let rounds = |variants, games| Vec::from_iter(schedule(variants, games));
        assert_eq!(rounds(2, 100), [100]);
        assert_eq!(rounds(5, 100), [25, 50, 100]);
        assert_eq!(rounds(32, 64), [8, 16, 24, 32, 64]);
        assert_eq!(rounds(4, 3), [3, 3]);
    }
}
