//! Holds the engine against an independent array implementation and against known answers.

mod array;
mod downgrading;
mod games;
mod notation;
mod rollouts;
mod slides;
mod spawns;
mod wide;

use array::ArrayBoard;
use engine::{Board, FourChance, Rules, Size};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2048);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Boards of every size, rich in gaps, equal neighbours and the largest tiles.
fn any_board() -> impl Strategy<Value = (Size, Board)> {
    let size = prop_oneof![Just((4, 4)), (2..=4_usize, 2..=4_usize)];
    let exponent = prop_oneof![0..=3_u64, 0..=15_u64, 14..=15_u64];
    (size, prop::array::uniform16(exponent)).prop_map(|((width, height), exponents)| {
        let cells = (0..16).filter(|cell| cell % 4 < width && cell / 4 < height);
        let bits = cells.map(|cell| exponents[cell] << (4 * cell)).sum();
        (Size::new(width, height).unwrap(), Board::from_bits(bits))
    })
}

fn rules(size: &str, four_chance: f64) -> Rules {
    Rules::from(size.parse::<Size>().unwrap())
        .with_four_chance(FourChance::new(four_chance).unwrap())
}

fn as_array(board: Board, size: Size) -> ArrayBoard {
    ArrayBoard::unpack(board.bits(), size.width(), size.height())
}

/// A board from its first rows; the others are empty.
fn board(rows: &str) -> Board {
    let missing = "/. . . .".repeat(3 - rows.matches('/').count());
    format!("{rows}{missing}").parse().unwrap()
}

/// Asserts that `count` of `trials` is within 4.5 standard deviations of `probability`.
#[track_caller]
fn assert_frequency(count: usize, trials: usize, probability: f64) {
    let expected = probability * trials as f64;
    let deviation = (expected * (1.0 - probability)).sqrt();
    assert!((count as f64 - expected).abs() <= 4.5 * deviation + 1e-6, "{count}, not {expected}");
}
