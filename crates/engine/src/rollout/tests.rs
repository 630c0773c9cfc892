//! Holds both kernels against the plain array, on every instruction set that this CPU has.

#[path = "../../tests/suite/array.rs"]
mod array;

use std::num::NonZeroU32;

use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Rollouts;
use super::backend::Instructions;
use super::policy::Policy;
use super::style::Rollout;
use crate::afterstate::Afterstate;
use crate::rng::{Rng, agent_rng};
use crate::rules::{FourChance, Rules};
use crate::size::Size;
use array::ArrayBoard;

const UP: usize = 0;
const RIGHT: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 3;

/// From full to nearly empty. Few different tiles make many pairs.
fn any_start(size: Size, rng: &mut Rng) -> ArrayBoard {
    let exponents = [1..=3, 1..=15, 9..=11][rng.random_range(0..3)].clone();
    let (mut array, gaps) = (ArrayBoard::unpack(0, size.width(), size.height()), rng.random());
    for cell in array.empty_cells() {
        if !rng.random_bool(gaps) {
            array = array.with_tile(cell, 1 << rng.random_range(exponents.clone()));
        }
    }
    array
}

#[test]
fn rollouts_are_those_of_the_array_in_the_lanes_and_alone() {
    let mut rng = agent_rng(2, 0);
    let (uniform, guided) = (Policy::Uniform, Policy::Guided);
    let styles = [(uniform, 0), (uniform, 7), (guided, 0), (guided, 2), (guided, 13)];
    let chances = [(0.1, 6554), (1.0, 65536), (0.0, 0), (0.5, 32768)];
    let sizes = (0..9).chain([8; 3]).map(|it| Size::new(2 + it % 3, 2 + it / 3).unwrap());
    let cases = sizes.flat_map(|size| styles.map(|style| (size, style)));
    for ((size, (policy, depth)), (chance, fours)) in cases.zip(chances.into_iter().cycle()) {
        let starts = Vec::from_iter((0..150).map(|_| (any_start(size, &mut rng), rng.next_u64())));
        let expected = Vec::from_iter(starts.iter().map(|&(start, seed)| {
            let mut seeds = SplitMix64::seed_from_u64(seed);
            [(); 2].map(|()| replay(start, policy, depth, fours, seeds.next_u64()))
        }));
        let rules = Rules::from(size).with_four_chance(FourChance::new(chance).unwrap());
        let mut rollouts =
            Rollouts::new(rules).with_policy(policy).with_depth(NonZeroU32::new(depth));
        for instructions in Instructions::available() {
            rollouts.instructions = instructions;
            for together in [1, starts.len()] {
                println!("{rules}, {policy:?} to {depth}, {together} on {}", instructions.name());
                for (starts, expected) in starts.chunks(together).zip(expected.chunks(together)) {
                    for (start, seed) in starts {
                        rollouts.enqueue_seeded(Afterstate::from_bits(start.pack()), 2, *seed);
                    }
                    for games in expected {
                        assert_eq!(rollouts.finish_next(&mut || false), Some(&games[..]));
                    }
                }
            }
        }
    }
}

/// One game on the array, by the draws that `draws.rs` describes.
fn replay(start: ArrayBoard, policy: Policy, depth: u32, fours: usize, seed: u64) -> Rollout {
    let mut rng = super::draws::Sfc16::new(seed);
    let mut array = spawned(start, (seed >> 48) as u16, fours);
    let mut game = Rollout { moves: 0, score: 0, cut_at: None };
    let (mut is_blocked, mut bits) = (false, 0);
    let is_blind = policy == Policy::Uniform && depth == 0;
    for step in (0..8).cycle() {
        let legal = [LEFT, UP, RIGHT, DOWN].into_iter().filter(|&to| array.slide(to).is_some());
        let legal = Vec::from_iter(legal);
        let (falling, rising) = if legal.is_empty() {
            break;
        } else if is_blind {
            bits = if step == 0 { rng.next() } else { bits };
            let [falling, is_vertical] = [7, 15].map(|top| bits >> (top - step) & 1 == 1);
            (falling, falling ^ (is_vertical || is_blocked))
        } else {
            let candidates = if policy == Policy::Guided { guided(array, legal) } else { legal };
            let to = candidates[usize::from(rng.next()) * candidates.len() / 65536];
            (to == UP || to == RIGHT, to == RIGHT || to == DOWN)
        };
        let turn_back = |array| if is_blind { array } else { reflected(array, falling, rising) };
        let (turned, draw) = (reflected(array, falling, rising), rng.next());
        let Some((slid, reward)) = turned.slide(LEFT) else {
            (array, is_blocked) = (turned, turned.empty_cells().is_empty());
            continue;
        };
        (game.moves, game.score) = (game.moves + 1, game.score + reward);
        if game.moves == depth {
            return Rollout { cut_at: Some(Afterstate::from_bits(turn_back(slid).pack())), ..game };
        }
        (array, is_blocked) = (turn_back(spawned(slid, draw, fours)), false);
    }
    game
}

fn spawned(array: ArrayBoard, draw: u16, fours: usize) -> ArrayBoard {
    let cells = array.empty_cells();
    let product = usize::from(draw) * cells.len();
    let tile = if (product + 32768) % 65536 < fours { 4 } else { 2 };
    cells.get(product / 65536).map_or(array, |&cell| array.with_tile(cell, tile))
}

fn guided(array: ArrayBoard, legal: Vec<usize>) -> Vec<usize> {
    let worth = |array: ArrayBoard| {
        let rows = array.tiles.map(|row| Vec::from_iter(row.into_iter().filter(|&tile| tile > 0)));
        let pairs = rows.iter().flat_map(|row| row.windows(2));
        let merging = pairs.filter(|pair| pair[0] == pair[1] && pair[0] < 32768);
        merging.map(|pair| pair[0].ilog2()).sum::<u32>().min(127)
    };
    let (across, along) = (worth(array), worth(reflected(array, true, false)));
    let is_liked =
        |to: &usize| if *to == UP { along >= across } else { *to != DOWN && across >= along };
    let liked = Vec::from_iter(legal.iter().copied().filter(is_liked));
    if liked.is_empty() { legal } else { liked }
}

/// In the diagonal from the top left, and then in that from the bottom left.
fn reflected(array: ArrayBoard, falling: bool, rising: bool) -> ArrayBoard {
    let reflect = |array: ArrayBoard, is_rising: bool| {
        let (width, height) = (array.height, array.width);
        let blank = ArrayBoard::unpack(0, width, height);
        blank.empty_cells().into_iter().fold(blank, |image, (row, column)| {
            let from =
                if is_rising { (width - 1 - column, height - 1 - row) } else { (column, row) };
            image.with_tile((row, column), array.tiles[from.0][from.1])
        })
    };
    let array = if falling { reflect(array, false) } else { array };
    if rising { reflect(array, true) } else { array }
}
