//! The three passes over the layers. Each is parallel within a layer, and sums in a fixed order,
//! so the solution does not depend on the number of threads.

use engine::{Afterstate, Board, Outcome, Size};
use rayon::prelude::*;

use super::layer::{self, Layer};
use super::{Progress, Report, Solution, SolveError, check_solvable, step};

/// Solves a board size on the current rayon pool. `report` returns whether to go on.
pub fn solve(size: Size, report: &dyn Fn(Progress) -> bool) -> Result<Solution, SolveError> {
    check_solvable(size)?;
    let mut solution =
        Solution { size, layers: Vec::new(), states: 0, optimal_score: 0.0, endings: [0.0; 16] };
    list_afterstates(&mut solution, report)?;
    value_afterstates(&mut solution, report)?;
    follow_optimal_play(&mut solution, report)?;
    Ok(solution)
}

fn list_afterstates(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let size = solution.size;
    // The fullest board holds 4, 8, … up to 2 to the power of its cells plus one.
    let total = 2 << (size.width() * size.height());
    for number in 0..total {
        step(report, "listing positions", number, total)?;
        let boards = boards_in(size, &solution.layers, number);
        let slides = boards.par_iter().flat_map_iter(|board| board.slides(size));
        let keys = distinct(slides.map(|slide| layer::key(size, slide.after)).collect());
        solution.states += boards.len() as u64;
        solution.layers.push(Layer { keys, values: Vec::new() });
    }
    Ok(())
}

/// The boards of a layer, up to symmetry: spawns on the two layers below, and opening positions.
fn boards_in(size: Size, layers: &[Layer], number: usize) -> Vec<Board> {
    let openings = openings(size).map(|opening| opening.board.canonical(size));
    let mut boards: Vec<_> = openings.filter(|&board| layer::number_of(board) == number).collect();
    for (tile_index, below) in [(0, number.checked_sub(1)), (1, number.checked_sub(2))] {
        let Some(below) = below else { continue };
        let spawns = (0..layers[below].keys.len()).into_par_iter().flat_map_iter(|index| {
            let outcomes = layers[below].afterstate(size, below, index).outcomes(size);
            outcomes.skip(tile_index).step_by(2)
        });
        boards.par_extend(spawns.map(|outcome| outcome.board.canonical(size)));
    }
    distinct(boards)
}

fn value_afterstates(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let (size, total) = (solution.size, solution.layers.len());
    for number in (0..total).rev() {
        step(report, "valuing positions", total - number, total)?;
        let layers = &solution.layers;
        let values = (0..layers[number].keys.len()).into_par_iter().map(|index| {
            let outcomes = layers[number].afterstate(size, number, index).outcomes(size);
            let spawn_layers = [number + 1, number + 2].into_iter().cycle();
            let share = |(outcome, next): (Outcome, usize)| {
                outcome.probability * value_of(size, &layers[next], outcome.board)
            };
            outcomes.zip(spawn_layers).map(share).sum()
        });
        solution.layers[number].values = values.collect();
    }
    let share = |Opening { board, probability }| {
        probability * value_of(size, &solution.layers[layer::number_of(board)], board)
    };
    solution.optimal_score = openings(size).map(share).sum();
    Ok(())
}

fn follow_optimal_play(solution: &mut Solution, report: Report) -> Result<(), SolveError> {
    let (size, total) = (solution.size, solution.layers.len());
    // For each layer, the boards that perfect play arrives at, with their probabilities.
    let mut arrivals = vec![Vec::new(); total];
    for Opening { board, probability } in openings(size) {
        arrivals[layer::number_of(board)].push((board, probability));
    }
    for (number, layer) in solution.layers.iter().enumerate() {
        step(report, "following perfect play", number, total)?;
        let arrived = std::mem::take(&mut arrivals[number]);
        let best: Vec<_> = arrived.par_iter().map(|&(b, _)| best_move(size, layer, b)).collect();
        let mut reached = vec![0.0; layer.keys.len()];
        for ((board, probability), best) in arrived.into_iter().zip(best) {
            match best {
                Some((index, _)) => reached[index] += probability,
                None => solution.endings[board.max_tile().ilog2() as usize] += probability,
            }
        }
        for (index, probability) in reached.into_iter().enumerate().filter(|&(_, p)| p > 0.0) {
            let outcomes = layer.afterstate(size, number, index).outcomes(size);
            for (outcome, next) in outcomes.zip([number + 1, number + 2].into_iter().cycle()) {
                arrivals[next].push((outcome.board, probability * outcome.probability));
            }
        }
    }
    Ok(())
}

fn value_of(size: Size, layer: &Layer, board: Board) -> f64 {
    best_move(size, layer, board).map_or(0.0, |(_, value)| value)
}

/// The index of the best afterstate and the board's value, or `None` if the game is over.
fn best_move(size: Size, layer: &Layer, board: Board) -> Option<(usize, f64)> {
    let moves = board.slides(size).map(|slide| {
        let index = layer.find(size, slide.after).expect("the first pass listed every afterstate");
        (index, f64::from(slide.reward) + layer.values[index])
    });
    moves.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

struct Opening {
    board: Board,
    probability: f64,
}

fn openings(size: Size) -> impl Iterator<Item = Opening> {
    Afterstate::from_bits(0).outcomes(size).flat_map(move |first| {
        Afterstate::from_bits(first.board.bits()).outcomes(size).map(move |second| Opening {
            board: second.board,
            probability: first.probability * second.probability,
        })
    })
}

fn distinct<T: Ord + Send>(mut items: Vec<T>) -> Vec<T> {
    items.par_sort_unstable();
    items.dedup();
    items.shrink_to_fit();
    items
}
