//! The three passes over the layers. Each is parallel within a layer, and sums in a fixed order,
//! so the solution does not depend on the number of threads.

use std::hint::select_unpredictable;

use engine::{Afterstate, Board, Outcome, Rules};
use rayon::prelude::*;

use super::batch::{BATCH, Moves, Spawns};
use super::layer::{self, Layer};
use super::table::{KeySet, Table};
use super::{Progress, Report, Solution, SolveError, check_solvable, step};

/// Solves a game on the current rayon pool. `report` returns whether to go on.
pub fn solve(
    rules: impl Into<Rules>,
    report: &dyn Fn(Progress) -> bool,
) -> Result<Solution, SolveError> {
    let Rules { size, four_chance, .. } = rules.into();
    check_solvable(size)?;
    let rules = Rules::from(size).with_four_chance(four_chance);
    let mut solution =
        Solution { rules, layers: Vec::new(), states: 0, optimal_score: 0.0, endings: [0.0; 16] };
    list_afterstates(&mut solution, report)?;
    value_afterstates(&mut solution, report)?;
    follow_optimal_play(&mut solution, report)?;
    Ok(solution)
}

/// Lists what any mix of 2s and 4s can reach, so that a search may plan with other chances.
fn list_afterstates(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let size = solution.rules.size;
    // The fullest board holds 4, 8, … up to 2 to the power of its cells plus one.
    let total = 2 << (size.width() * size.height());
    // The boards that spawns have led to, in batches, for this layer and the next two.
    let mut arrivals: [Vec<Vec<Board>>; 3] = Default::default();
    let (mut seen_boards, mut seen_keys) = (KeySet::default(), KeySet::default());
    for number in 0..total {
        step(report, "listing positions", number, total)?;
        let mut boards = std::mem::take(&mut arrivals[0]);
        let openings = openings(size.into()).map(|(board, _)| board);
        boards.push(openings.filter(|&board| layer::number_of(board) == number).collect());

        let count = |boards: &[Vec<Board>]| boards.iter().map(Vec::len).sum::<usize>();
        seen_boards.reset(count(&boards));
        boards
            .par_iter_mut()
            .for_each(|batch| seen_boards.keep_new(layer::keys(size, batch), batch));
        solution.states += count(&boards) as u64;

        seen_keys.reset(4 * count(&boards));
        let new_keys = boards.par_iter().map(|batch| {
            let mut keys = Moves::of(size, batch).keys;
            seen_keys.keep_new(keys.clone(), &mut keys);
            keys
        });
        let mut keys = new_keys.collect::<Vec<_>>().concat();
        keys.par_sort_unstable();

        let spawns =
            keys.par_chunks(BATCH).map(|keys| Spawns::of(size, number, keys).boards.into());
        let [_, mut next, _] = arrivals;
        let (twos, fours): (Vec<_>, _) = spawns.unzip();
        next.extend(twos);
        arrivals = [next, fours, Vec::new()];
        solution.layers.push(Layer { keys, values: Vec::new() });
    }
    Ok(())
}

fn value_afterstates(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let (rules, total) = (solution.rules, solution.layers.len());
    // The values of the two layers above.
    let mut above = <[Table<f64>; 2]>::default();
    above.iter_mut().for_each(|table| table.reset(&[], []));
    for (number, Layer { keys, values }) in solution.layers.iter_mut().enumerate().rev() {
        step(report, "valuing positions", total - number, total)?;
        *values = vec![0.0; keys.len()];
        values.par_chunks_mut(BATCH).zip(keys.par_chunks(BATCH)).for_each(|(values, keys)| {
            let Spawns { boards, cells } = Spawns::of(rules.size, number, keys);
            let [twos, fours] = [0, 1].map(|tile| {
                let moves = Moves::of(rules.size, &boards[tile]).with(&above[tile], 0.0);
                moves.map(|(rewards, values)| best_of(rewards, values).1)
            });
            let mut spawns = twos.zip(fours);
            for (value, cells) in values.iter_mut().zip(cells) {
                let chances =
                    rules.four_chance.of_tiles().map(|chance| 1.0 / cells as f64 * chance);
                for (two, four) in spawns.by_ref().take(cells) {
                    *value = *value + chances[0] * two + chances[1] * four;
                }
            }
        });
        above.swap(0, 1);
        above[0].reset(keys, values.iter().copied());
    }
    let value =
        |board| solution.move_values(board).into_iter().flatten().flatten().fold(0.0, f64::max);
    solution.optimal_score = openings(rules).map(|(board, chance)| chance * value(board)).sum();
    Ok(())
}

fn follow_optimal_play(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let (rules, total) = (solution.rules, solution.layers.len());
    // For each layer, the boards that perfect play arrives at, and their probabilities.
    let mut arrivals = vec![(Vec::new(), Vec::new()); total];
    for (board, probability) in openings(rules) {
        arrivals[layer::number_of(board)].extend([(board, probability)]);
    }
    let mut table = Table::default();
    for (number, Layer { keys, values }) in solution.layers.iter().enumerate() {
        step(report, "following perfect play", number, total)?;
        let (boards, probabilities) = std::mem::take(&mut arrivals[number]);
        table.reset(keys, 0..);
        // The place of each board's best afterstate, which is out of range if the game is over.
        let best = boards.par_chunks(BATCH).map(|boards| {
            let moves = Moves::of(rules.size, boards).with(&table, u32::MAX);
            let value = |place: u32| *values.get(place as usize).unwrap_or(&-1.0);
            Vec::from_iter(
                moves.map(|(rewards, places)| places[best_of(rewards, places.map(value)).0]),
            )
        });
        let best = best.collect::<Vec<_>>().into_iter().flatten();
        let mut reached = vec![0.0; keys.len()];
        for ((board, probability), best) in boards.into_iter().zip(probabilities).zip(best) {
            match reached.get_mut(best as usize) {
                Some(reached) => *reached += probability,
                None => solution.endings[board.max_tile().ilog2() as usize] += probability,
            }
        }
        for (&key, probability) in keys.iter().zip(reached).filter(|&(_, p)| p > 0.0) {
            let outcomes = layer::afterstate(rules.size, number, key).outcomes(rules);
            for (outcome, next) in outcomes.zip([number + 1, number + 2].into_iter().cycle()) {
                arrivals[next].extend([(outcome.board, probability * outcome.probability)]);
            }
        }
    }
    Ok(())
}

/// The first of the best directions, and its reward plus its value.
#[inline(always)]
fn best_of(rewards: [u32; 4], values: [f64; 4]) -> (usize, f64) {
    let of = |direction: usize| (direction, f64::from(rewards[direction]) + values[direction]);
    let better = |a: (usize, f64), b: (usize, f64)| select_unpredictable(b.1 > a.1, b, a);
    better(better(of(0), of(1)), better(of(2), of(3)))
}

/// The boards that a game starts on, with their probabilities.
fn openings(rules: Rules) -> impl Iterator<Item = (Board, f64)> {
    Afterstate::from_bits(0).outcomes(rules).flat_map(move |first| {
        let both = move |second: Outcome| (second.board, first.probability * second.probability);
        Afterstate::from_bits(first.board.bits()).outcomes(rules).map(both)
    })
}
