//! Compares formations by the chance that tables prove for them. It takes about five core-minutes.
//!
//! Each starts with five or six large tiles and a 512, and must make a second 512.

use engine::{Afterstate, Board, FourChance, Size};
use search::endgame::{Course, Tables};
use search::solver::SolveError;

const POSITIONS: u64 = 2_000_000;

/// The number of large tiles, and the cells of all tiles from the largest down.
const FORMATIONS: [(usize, &[u8]); 7] = [
    (5, &[0, 1, 4, 5, 2, 6, 3, 7, 11, 10]),
    (5, &[0, 1, 4, 5, 2, 3, 7, 6, 10, 11]),
    (5, &[0, 1, 2, 3, 4, 5, 6, 7, 11, 10]),
    (5, &[0, 1, 4, 5, 3, 7, 2, 6, 10, 9]),
    (6, &[0, 1, 4, 5, 2, 6, 3, 7, 11, 10]),
    (6, &[0, 1, 4, 5, 2, 6, 8, 3, 7, 9]),
    (6, &[0, 1, 4, 5, 3, 7, 8, 2, 6, 9]),
];

fn main() -> Result<(), SolveError> {
    for (large, formation) in FORMATIONS {
        let start = |exponents: &[u64]| {
            let laid = exponents[..large].iter().chain(&[9, 2, 1]).zip(formation);
            Afterstate::from_bits(laid.map(|(exponent, cell)| exponent << (4 * cell)).sum())
        };
        let (masked, real) = (start(&[15; 6]), start(&[15, 14, 13, 12, 11, 10]));
        let (large, start) = (large as u32, Some(masked));
        let course = Course { large, goal: 10, from: 512, shares: &[1], formation, start };
        let tables = Tables::new(course, POSITIONS, FourChance::STANDARD)?.finished(&|_| true)?;
        let best = |board| tables.chances(board).map_or(0.0, |chances| chances.of_best());
        let spawns = real.outcomes(Size::STANDARD);
        let bound: f64 = spawns.map(|spawn| spawn.probability * best(spawn.board)).sum();
        println!("{}  {:.1}%", sketch(masked.as_board()), 100.0 * bound);
    }
    Ok(())
}

/// The top three rows, with `X` for a large tile and `x` for the 512.
fn sketch(board: Board) -> String {
    let mark = |row, column| match board.exponent(row, column) {
        10.. => 'X',
        9 => 'x',
        _ => '.',
    };
    [0, 1, 2].map(|row| String::from_iter((0..4).map(|column| mark(row, column)))).join("/")
}
