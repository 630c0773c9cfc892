//! Slides, spawns and rollouts, beside a plain 4x4 array. Items are moves.

#[path = "../crates/engine/tests/suite/array.rs"]
mod array;
mod positions;

use array::ArrayBoard;
use divan::{Bencher, black_box, counter::ItemsCount};
use engine::{Afterstate, Backend, Policy, Rng, Rollouts, Size, agent_rng};
use positions::{STAGES, Stage};
use rand::{RngExt, seq::IndexedRandom};

fn main() {
    divan::main();
}

fn as_array(stage: Stage) -> ArrayBoard {
    let array = ArrayBoard::unpack(stage.board().bits(), 4, 4);
    assert_eq!(array.pack(), stage.board().bits());
    array
}

#[divan::bench(args = STAGES, items_count = 4_u32)]
fn slide_bitboard(bencher: Bencher, stage: Stage) {
    let board = stage.board();
    assert_eq!(board.slides(Size::STANDARD).len(), 4);
    bencher.bench(|| black_box(board).slides(Size::STANDARD));
}

#[divan::bench(args = STAGES, items_count = 4_u32)]
fn slide_array(bencher: Bencher, stage: Stage) {
    let array = as_array(stage);
    bencher.bench(|| [0, 1, 2, 3].map(|direction| black_box(&array).slide(direction)));
}

#[divan::bench(args = STAGES)]
fn spawn_bitboard(bencher: Bencher, stage: Stage) {
    let (after, mut rng) = (Afterstate::from_bits(stage.board().bits()), agent_rng(1, 0));
    bencher.bench_local(|| black_box(after).spawn(Size::STANDARD, &mut rng));
}

#[divan::bench(args = STAGES)]
fn spawn_array(bencher: Bencher, stage: Stage) {
    let (array, mut rng) = (as_array(stage), agent_rng(1, 0));
    bencher.bench_local(|| spawn_on(black_box(array), &mut rng));
}

#[divan::bench(args = STAGES)]
fn rollouts_vector(bencher: Bencher, stage: Stage) {
    rollouts(bencher, stage, Rollouts::new(Size::STANDARD), 4096);
}

#[divan::bench(args = STAGES)]
fn rollouts_portable(bencher: Bencher, stage: Stage) {
    rollouts(bencher, stage, Rollouts::new(Size::STANDARD).with_backend(Backend::Portable), 4096);
}

#[divan::bench(args = STAGES)]
fn rollouts_guided(bencher: Bencher, stage: Stage) {
    rollouts(bencher, stage, Rollouts::new(Size::STANDARD).with_policy(Policy::Guided), 4096);
}

#[divan::bench(args = STAGES)]
fn rollouts_one_at_a_time(bencher: Bencher, stage: Stage) {
    rollouts(bencher, stage, Rollouts::new(Size::STANDARD), 1);
}

#[divan::bench(args = ["4x3", "3x3"])]
fn rollouts_small(bencher: Bencher, size: &str) {
    rollouts(bencher, Stage::Early, Rollouts::new(size.parse::<Size>().unwrap()), 4096);
}

#[divan::bench(args = STAGES)]
fn rollouts_array(bencher: Bencher, stage: Stage) {
    let start = as_array(stage);
    count_moves(bencher, |rng| (0..256).map(|_| array_rollout(start, rng)).sum());
}

/// Plays 4,096 rollouts, `batch` in each call.
fn rollouts(bencher: Bencher, stage: Stage, mut rollouts: Rollouts, batch: u32) {
    let start = [Afterstate::from_bits(stage.board().bits())];
    count_moves(bencher, |rng| {
        let mut play =
            |_| rollouts.play(&start, batch, rng).iter().map(|game| game.moves).sum::<u32>();
        (0..4096 / batch).map(&mut play).sum()
    });
}

/// Times `play`, which must make the same number of moves from the same seed.
fn count_moves(bencher: Bencher, mut play: impl FnMut(&mut Rng) -> u32) {
    let moves = play(&mut agent_rng(1, 0));
    bencher
        .counter(ItemsCount::new(moves))
        .bench_local(|| assert_eq!(play(&mut agent_rng(1, 0)), moves));
}

fn spawn_on(array: ArrayBoard, rng: &mut Rng) -> ArrayBoard {
    let cell = *array.empty_cells().choose(rng).expect("a slide leaves a cell empty");
    array.with_tile(cell, if rng.random_bool(0.1) { 4 } else { 2 })
}

fn array_rollout(start: ArrayBoard, rng: &mut Rng) -> u32 {
    let next = |after: &ArrayBoard| {
        let board = spawn_on(*after, rng);
        let slides: Vec<_> = (0..4).filter_map(|direction| board.slide(direction)).collect();
        slides.choose(rng).map(|&(slid, _)| slid)
    };
    std::iter::successors(Some(start), next).count() as u32 - 1
}
