//! Holds the kernel against the plain array, on every instruction set that this CPU has.

#[allow(dead_code, reason = "the array's spawns serve the public tests")]
#[path = "../../../tests/suite/array.rs"]
mod array;

use std::num::NonZeroU32;

use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::grid::{Direction, Grid, Moves};
use super::round::{BLIND_STEPS, Games};
use super::{Start, guided};
use crate::rollout::backend::{Instructions, Kernel};
use crate::rollout::vector::{Isa, MAX_WIDTH};
use crate::{Afterstate, Board, FourChance, Policy, Rng, Rollout, Rollouts, Rules, agent_rng};
use array::ArrayBoard;

/// From full to nearly empty. Few different tiles make many pairs.
fn boards(round: usize, rng: &mut Rng) -> [u64; MAX_WIDTH] {
    let tiles = [1..=3, 1..=14, 9..=11][round % 3].clone();
    std::array::from_fn(|lane| {
        let mut cell =
            |_| u64::from(rng.random_range(0..16) >= lane % 16) * rng.random_range(tiles.clone());
        (0..16).fold(0, |bits, index| bits << 4 | cell(index))
    })
}

#[test]
fn legal_moves_slides_and_guidance_agree_with_the_array() {
    let mut rng = agent_rng(1, 0);
    for round in 0..600 {
        let boards = boards(round, &mut rng);
        for instructions in Instructions::available() {
            instructions.run(OneStep(boards));
        }
    }
}

struct OneStep([u64; MAX_WIDTH]);

impl Kernel for OneStep {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (boards, mut games) = (&self.0[..I::WIDTH], Games::new());
        for (lane, &bits) in boards.iter().enumerate() {
            games.set_boards(isa, 1 << lane, &Start::new(Afterstate::from_bits(bits)));
        }
        let start = Grid::load(isa, &games.cells);
        let (legal, guided) =
            (start.legal_moves(start.equal_neighbours()), guided::candidates(&start));
        for direction in 0..4 {
            let [falling, rising] = [direction < 2, direction == 1 || direction == 2]
                .map(|is_set| start.splat(is_set.into()).is_positive());
            let mut grid = start;
            grid.turn(Direction { falling, rising });
            let moved = isa.to_bits(grid.slide_left().has_moved);
            grid.turn(Direction { falling, rising });
            grid.pack(&mut games.packed);
            for (lane, &bits) in boards.iter().enumerate() {
                let slid =
                    ArrayBoard::unpack(bits, 4, 4).slide(direction).map(|(slid, _)| slid.pack());
                let legal = set_in(isa, legal, lane);
                assert_eq!(legal >> direction & 1 == 1, slid.is_some(), "{bits:#x}");
                assert_eq!(moved >> lane & 1 == 1, slid.is_some(), "{bits:#x}");
                assert_eq!(games.board(lane).bits(), slid.unwrap_or(bits));
                let on_tables = Policy::Guided.candidates(Board::from_bits(bits), legal);
                assert_eq!(set_in(isa, guided, lane), on_tables, "{bits:#x}");
            }
        }
    }
}

fn set_in<I: Isa>(isa: I, moves: Moves<I>, lane: usize) -> u8 {
    let masks = [moves.left, moves.down, moves.right, moves.up];
    masks.iter().fold(0, |set, &mask| set << 1 | (isa.to_bits(mask) >> lane & 1) as u8)
}

#[test]
fn whole_rollouts_are_those_of_the_array_with_the_same_draws() {
    let (uniform, guided) = (Policy::Uniform, Policy::Guided);
    for (round, (policy, depth)) in
        [(uniform, 0), (uniform, 7), (guided, 0), (guided, 12)].repeat(3).into_iter().enumerate()
    {
        let mut rng = agent_rng(2, round as u64);
        let (chance, fours) = [(0.1, 6554), (1.0, 65536), (0.0, 0)][round / 4];
        let rules = Rules::STANDARD.with_four_chance(FourChance::new(chance).unwrap());
        let mut starts = boards(round, &mut rng).map(Afterstate::from_bits).to_vec();
        starts.retain(|&start| Start::is_playable(start));
        let (mut expected, mut order_seeds) = (Vec::new(), rng.clone());
        for (start, after) in starts.iter().enumerate() {
            let mut seeds = SplitMix64::seed_from_u64(order_seeds.next_u64());
            let mut play =
                |_| Rollout { start, ..replay(*after, policy, depth, fours, seeds.next_u64()) };
            expected.extend((0..5).map(&mut play));
        }
        for instructions in Instructions::available() {
            let mut rollouts =
                Rollouts::new(rules).with_policy(policy).with_depth(NonZeroU32::new(depth));
            rollouts.instructions = instructions;
            println!("{policy:?} to depth {depth} on {}", instructions.name());
            let games = rollouts.play(&starts, 5, &mut rng.clone());
            assert_eq!(games.len(), expected.len());
            games.iter().zip(&expected).for_each(|(game, expected)| assert_eq!(game, expected));
        }
    }
}

/// The generator of one lane.
struct Sfc16([u16; 4]);

impl Sfc16 {
    fn next(&mut self) -> u16 {
        let [a, b, c, counter] = self.0;
        let draw = a.wrapping_add(b).wrapping_add(counter);
        let c_next = c.rotate_left(6).wrapping_add(draw);
        self.0 = [b ^ b >> 5, c.wrapping_mul(9), c_next, counter.wrapping_add(1)];
        draw
    }
}

/// A member, and what is left of the draw.
fn choose<T: Copy>(members: &[T], draw: u16) -> (T, usize) {
    let product = usize::from(draw) * members.len();
    (members[product >> 16], (product + 32768) % 65536)
}

fn spawned(array: ArrayBoard, draw: u16, fours: usize) -> ArrayBoard {
    let (cell, rest) = choose(&array.empty_cells(), draw);
    array.with_tile(cell, if rest < fours { 4 } else { 2 })
}

/// One lane's game on the array.
fn replay(start: Afterstate, policy: Policy, depth: u32, fours: usize, seed: u64) -> Rollout {
    let mut rng = Sfc16([0, 16, 32, 48].map(|shift| (seed >> shift) as u16));
    let mut array = spawned(ArrayBoard::unpack(start.bits(), 4, 4), (seed >> 48) as u16, fours);
    let mut game = Rollout { start: 0, moves: 0, score: 0, cut_at: None };
    let (mut is_blocked, mut bits) = (false, 0);
    let is_blind = policy == Policy::Uniform && depth == 0;
    for step in (0..BLIND_STEPS).cycle() {
        let legal = (0..4).map(|to| u8::from(array.slide(to).is_some()) << to).sum();
        let (falling, rising) = if legal == 0 {
            break;
        } else if is_blind {
            bits = if step == 0 { rng.next() } else { bits };
            let [falling, is_vertical] = [7, 15].map(|top| bits >> (top - step) & 1 == 1);
            (falling, falling ^ (is_vertical || is_blocked))
        } else {
            let candidates = policy.candidates(Board::from_bits(array.pack()), legal);
            let members = [3, 0, 1, 2].into_iter().filter(|to| candidates >> to & 1 == 1);
            let (to, _) = choose(&members.collect::<Vec<_>>(), rng.next());
            (to < 2, to == 1 || to == 2)
        };
        let turn_back = |array| if is_blind { array } else { reflected(array, falling, rising) };
        let (turned, draw) = (reflected(array, falling, rising), rng.next());
        let Some((slid, reward)) = turned.slide(3) else {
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

fn reflected(array: ArrayBoard, falling: bool, rising: bool) -> ArrayBoard {
    let tile = |row: usize, column: usize| {
        let (row, column) = if falling { (column, row) } else { (row, column) };
        if rising { array.tiles[3 - column][3 - row] } else { array.tiles[row][column] }
    };
    let tiles = std::array::from_fn(|row| std::array::from_fn(|column| tile(row, column)));
    ArrayBoard { tiles, ..array }
}
