//! A few steps of every lane's game.

use super::grid::{Direction, Grid, Spawn, TWO, encode};
use super::guided;
use super::random::{Generators, LaneRng};
use crate::afterstate::Afterstate;
use crate::rollout::draws::{BLIND_STEPS, Fours};
use crate::rollout::policy::Policy;
use crate::rollout::start::Start;
use crate::rollout::style::Style;
use crate::rollout::vector::{Isa, MAX_WIDTH, Stored, Vector};
use crate::size::Size;

/// Steps between refills. Fewer cost more bookkeeping, and more leave finished lanes idle.
const LEGAL_STEPS: i32 = 4;

/// Sets of lanes, a bit for each.
pub(super) struct Finished {
    pub(super) lost: u64,
    pub(super) cut: u64,
}

/// The lanes' games between rounds.
#[derive(Clone, Debug)]
pub(super) struct Games {
    cells: [Stored; 16],
    /// The same boards as [`Grid::pack`] leaves them, to be read one lane at a time.
    packed: [Stored; 8],
    generators: Generators,
    /// The row, the column and the tile of the next spawn.
    spawn: [Stored; 3],
    /// How many directions in a row have moved nothing on a full board.
    blocks: Stored,
    /// The lanes whose boards blind play has left reflected in each diagonal.
    turned: [u64; 2],
    /// The moves made. It is far below zero in an idle lane, which so never reaches a depth.
    moves: [i32; MAX_WIDTH],
}

impl Games {
    pub(super) fn new() -> Self {
        let (cells, packed, generators, spawn, blocks, turned) = Default::default();
        Self { cells, packed, generators, spawn, blocks, turned, moves: [i32::MIN; MAX_WIDTH] }
    }

    #[inline(always)]
    pub(super) fn seed(&mut self, lane: usize, start: &Start, seed: u64, fours: Fours) {
        self.generators.seed(lane, seed);
        let ([row, column, tile], (cell, is_four)) =
            (&mut self.spawn, start.first_spawn(fours, seed));
        (row.0[lane], column.0[lane]) = ((cell / 4) as i8, (cell % 4) as i8);
        tile.0[lane] = TWO - i8::from(is_four);
        self.moves[lane] = 0;
    }

    /// Puts one board in each of a set of lanes.
    #[inline(always)]
    pub(super) fn set_boards<I: Isa>(&mut self, isa: I, lanes: u64, start: &Start) {
        self.turned = [self.turned[0] & !lanes, self.turned[1] & !lanes];
        let lanes = isa.to_mask(lanes);
        for (number, stored) in self.cells.iter_mut().enumerate() {
            let cell = encode(start.after.bits() >> (4 * number) & 0xF);
            Vector::load(isa, stored).replaced(lanes, Vector::splat(isa, cell)).store(stored);
        }
        Vector::load(isa, &self.blocks).only(!lanes).store(&mut self.blocks);
    }

    /// Leaves a lane idle, and gives its number of moves.
    #[inline(always)]
    pub(super) fn end(&mut self, lane: usize) -> u32 {
        std::mem::replace(&mut self.moves[lane], i32::MIN) as u32
    }

    #[inline(always)]
    pub(super) fn pairs_of_cells(&self, lane: usize) -> impl Iterator<Item = u8> {
        self.packed.iter().map(move |stored| stored.0[lane] as u8)
    }

    #[inline(always)]
    pub(super) fn board(&self, lane: usize) -> Afterstate {
        Afterstate::from_bits(u64::from_le_bytes(
            self.packed.each_ref().map(|stored| stored.0[lane] as u8),
        ))
    }

    #[inline(always)]
    pub(super) fn play_round<I: Isa>(&mut self, isa: I, style: &Style) -> Finished {
        let Style { size, fours, policy, depth } = *style;
        let [row, column, tile] = &mut self.spawn;
        let mut play = Play {
            size,
            fours,
            grid: Grid::load(isa, &self.cells),
            rng: LaneRng::load(isa, &self.generators),
            spawn: Spawn {
                place: [Vector::load(isa, row), Vector::load(isa, column)],
                tile: Vector::load(isa, tile),
            },
        };
        let moves = &mut self.moves[..I::WIDTH];
        let limit = depth.map(|depth| i32::try_from(depth.get()).unwrap_or(i32::MAX));
        let (moves_made, lost) = if style.is_blind() {
            play.blindly(isa, &mut self.blocks, &mut self.turned)
        } else {
            // A round ends early when the oldest rollouts reach the depth.
            let oldest = moves.iter().fold(0, |oldest, &moves| moves.max(oldest));
            let steps = limit.map_or(LEGAL_STEPS, |limit| LEGAL_STEPS.min(limit - oldest));
            play.legally(isa, policy, steps)
        };
        play.grid.store(&mut self.cells);
        play.grid.pack(&mut self.packed);
        play.rng.store(&mut self.generators);
        play.spawn.place[0].store(row);
        play.spawn.place[1].store(column);
        play.spawn.tile.store(tile);

        let mut bytes = Stored::default();
        moves_made.store(&mut bytes);
        // Keeping this in memory makes the compiler align the stack, where the grid spills to.
        std::hint::black_box(&mut bytes);
        for (moves, &made) in moves.iter_mut().zip(&bytes.0) {
            *moves += i32::from(made);
        }
        let mut cut = 0;
        if let Some(limit) = limit {
            for (flag, &moves) in bytes.0.iter_mut().zip(&*moves) {
                *flag = i8::from(moves == limit);
            }
            cut = isa.to_bits(Vector::load(isa, &bytes).is_positive());
        }
        Finished { lost: isa.to_bits(lost), cut }
    }
}

/// The lanes' games within a round. Each way to play gives the moves made, and the games lost.
struct Play<I: Isa> {
    grid: Grid<I>,
    rng: LaneRng<I>,
    size: Size,
    fours: Fours,
    spawn: Spawn<I>,
}

impl<I: Isa> Play<I> {
    /// Uniform play with no test of what is legal.
    ///
    /// A lane draws any direction, and if nothing moves it draws again without a spawn, which is
    /// uniform over the legal moves. Boards are not turned back, since this policy cannot tell.
    #[inline(always)]
    fn blindly(
        &mut self,
        isa: I,
        stored_blocks: &mut Stored,
        stored_turns: &mut [u64; 2],
    ) -> (Vector<I>, I::Mask) {
        let (mut blocks, one) = (Vector::load(isa, stored_blocks), Vector::splat(isa, 1));
        let mut moves_made = Vector::splat(isa, 0);
        let mut turned = Direction {
            falling: isa.to_mask(stored_turns[0]),
            rising: isa.to_mask(stored_turns[1]),
        };
        let [mut first_bits, mut second_bits] = self.rng.bytes();
        for _ in 0..BLIND_STEPS {
            // A full board that cannot go left cannot go right either, so it tries the other axis.
            let is_vertical = second_bits.is_negative() | blocks.is_positive();
            let falling = first_bits.is_negative();
            let direction = Direction { falling, rising: falling ^ is_vertical };
            self.grid.put(self.spawn);
            self.grid.turn(direction);
            turned = turned.then(direction);
            let slid = self.grid.slide_left(&turned.walls(isa, self.size));
            self.spawn = slid.draw_spawn(&mut self.rng, self.fours);
            blocks = (blocks + one).only(slid.is_full());
            moves_made = moves_made.plus_one(slid.has_moved);
            (first_bits, second_bits) = (first_bits + first_bits, second_bits + second_bits);
        }
        blocks.store(stored_blocks);
        if self.size != Size::STANDARD {
            *stored_turns = [isa.to_bits(turned.falling), isa.to_bits(turned.rising)];
        }
        (moves_made, blocks.exceeds(one))
    }

    /// Play that keeps boards the right way up, and moves at every step until its game is lost.
    #[inline(always)]
    fn legally(&mut self, isa: I, policy: Policy, steps: i32) -> (Vector<I>, I::Mask) {
        let mut moves_made = Vector::splat(isa, 0);
        for _ in 0..steps {
            self.grid.put(self.spawn);
            let candidates = match policy {
                Policy::Uniform => self.grid.legal_moves(self.size, self.grid.equal_neighbours()),
                Policy::Guided => guided::candidates(&self.grid, self.size),
            };
            let direction = candidates.draw(isa, &mut self.rng);
            self.grid.turn(direction);
            let slid = self.grid.slide_left(&direction.walls(isa, self.size));
            self.spawn = slid.draw_spawn(&mut self.rng, self.fours);
            self.grid.turn(direction);
            self.spawn.turn(direction);
            moves_made = moves_made.plus_one(slid.has_moved);
        }
        (moves_made, Vector::splat(isa, steps as i8).exceeds(moves_made))
    }
}
