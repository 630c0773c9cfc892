//! Rollouts one game at a time, on a table of rows. Each is the game that a lane would play.

use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use super::backend::Kernel;
use super::draws::{BLIND_STEPS, Fours, Sfc16};
use super::policy::{self, Policy};
use super::start::Start;
use super::style::{Rollout, Style};
use super::vector::Isa;
use crate::afterstate::Afterstate;
use crate::board::Board;
use crate::moves::Move;
use crate::size::Size;
use crate::totals::Totals;
use crate::{bits, rows};

/// Each row, slid left. It is a quarter of the main table, which spares the cache.
static SLID: LazyLock<Box<[u16; 1 << 16]>> =
    LazyLock::new(|| rows::tabulate(|row| rows::slide_rows(row.into()).left as u16));

/// A board on which each cell holds its own number. Transposed, it tells where each cell goes, and
/// a half turn then flips those bits. A register answers sooner than a table would.
const NUMBERS: u64 = 0xFEDC_BA98_7654_3210;

/// The members of each set of moves, in the order that draws count them, and how many there are.
const MEMBERS: [([Move; 4], u32); 16] = {
    let (mut members, mut index) = ([([Move::Left; 4], 0); 16], 0);
    while index < 64 {
        let (set, direction) = (index / 4, (index + 3) % 4);
        if set >> direction & 1 == 1 {
            members[set].0[members[set].1 as usize] = Move::ALL[direction];
            members[set].1 += 1;
        }
        index += 1;
    }
    members
};

/// One rollout. It has no use for vectors, but gains from the instructions that come with them.
pub(super) struct Single<'a> {
    pub(super) style: &'a Style,
    pub(super) start: &'a Start,
    pub(super) seed: u64,
}

impl Kernel for Single<'_> {
    type Output = Rollout;

    #[inline(always)]
    fn run<I: Isa>(self, _: I) -> Rollout {
        match self.style.size {
            Size::STANDARD => self.play(Size::STANDARD),
            small => self.play(small),
        }
    }
}

impl Single<'_> {
    #[inline(always)]
    fn play(self, size: Size) -> Rollout {
        let Self { style, start, seed } = self;
        let (cell, is_four) = start.first_spawn(style.fours, seed);
        let has_room = start.has_room();
        let mut game = Game {
            bits: start.after.bits() | u64::from(has_room) << (4 * cell + u32::from(is_four)),
            sides: [size.width() as u32, size.height() as u32],
            spawn: Spawn::NONE,
            moves: 0,
            rng: Sfc16::new(seed),
            fours: style.fours,
            slid: &SLID,
        };
        let cut_at = match style.is_blind() {
            true => game.blindly(),
            false => game.legally(size, style),
        };
        let spawns = game.moves + u32::from(cut_at.is_none()) - u32::from(!has_room);
        let score = Totals::of(game.bits).score_since(start.totals, spawns);
        Rollout { moves: game.moves, score, cut_at }
    }
}

struct Game<'a> {
    /// The board as it is turned now, in the top-left corner, with its width and height.
    bits: u64,
    sides: [u32; 2],
    spawn: Spawn,
    moves: u32,
    rng: Sfc16,
    fours: Fours,
    slid: &'a [u16; 1 << 16],
}

/// A tile that joins the board in its next turn, so that neither waits for the other.
#[derive(Clone, Copy)]
struct Spawn {
    cell: u32,
    exponent: u64,
}

impl Spawn {
    const NONE: Self = Self { cell: 0, exponent: 0 };
}

impl Game<'_> {
    /// Uniform play to the end, which draws any direction, and again if nothing moves.
    #[inline(always)]
    fn blindly(&mut self) -> Option<Afterstate> {
        let mut blocks = 0;
        loop {
            let mut directions = self.rng.next();
            for _ in 0..BLIND_STEPS {
                // A full board that cannot go left cannot go right either, so it tries the other axis.
                let is_vertical = (directions >> 15 == 1) | (blocks > 0);
                self.turn(is_vertical, (directions >> 7 & 1 == 1) ^ is_vertical);
                blocks = select(self.slide_left() == 0, blocks + 1, 0);
                if blocks > 1 {
                    return None;
                }
                directions <<= 1;
            }
        }
    }

    /// Play that keeps the board the right way up. It gives the place where it was cut, if any.
    #[inline(always)]
    fn legally(&mut self, size: Size, style: &Style) -> Option<Afterstate> {
        let depth = style.depth.map_or(u32::MAX, |depth| depth.get());
        loop {
            let legal = Board::from_bits(self.bits).legal_mask(size);
            if legal == 0 {
                return None;
            }
            let candidates = match style.policy {
                Policy::Uniform => legal,
                Policy::Guided => policy::guided(legal, self.bits),
            };
            let (members, count) = &MEMBERS[usize::from(candidates & 0xF)];
            let direction = members[((u32::from(self.rng.next()) * count) >> 16) as usize % 4];
            let transposes = matches!(direction, Move::Up | Move::Down);
            let rotates = matches!(direction, Move::Right | Move::Down);
            self.turn(transposes, rotates);
            self.slide_left();
            if self.moves == depth {
                self.spawn = Spawn::NONE;
                self.turn(transposes, rotates);
                return Some(Afterstate::from_bits(self.bits));
            }
            self.turn(transposes, rotates);
        }
    }

    /// Exchanges rows and columns, and turns the board by half. Doing it again undoes it.
    #[inline(always)]
    fn turn(&mut self, transposes: bool, rotates: bool) {
        let [width, height] = self.sides;
        self.sides = [select(transposes, height, width), select(transposes, width, height)];
        let Spawn { cell, exponent } = std::mem::replace(&mut self.spawn, Spawn::NONE);
        let numbers = select(transposes, bits::transpose(NUMBERS), NUMBERS);
        let place = select(rotates, !numbers, numbers).rotate_left(2).rotate_right(4 * cell) & 60;
        let bits = select(transposes, bits::transpose(self.bits), self.bits);
        let bits = select(rotates, bits::half_turn(bits), bits) | exponent << place;
        self.bits = bits >> select(rotates, 80 - 4 * self.sides[0] - 16 * self.sides[1], 0);
    }

    /// Slides, draws a spawn if anything moved, and gives the number of empty cells.
    #[inline(always)]
    fn slide_left(&mut self) -> u32 {
        let [width, height] = self.sides;
        let (mut slid, mut gaps, mut ends) = (0, 0, [0; 4]);
        for (number, row) in bits::rows(self.bits).into_iter().enumerate() {
            let row = self.slid[usize::from(row)];
            slid |= u64::from(row) << (16 * number);
            let spare = select((number < 2) | (number < height as usize), 4 - width, 4);
            gaps += row.leading_zeros() / 4 - spare;
            ends[number] = gaps;
        }
        let (index, is_four) = self.fours.spawn(gaps, self.rng.next());
        // Find the row that has the gap of this number, and count back from its end.
        let offset = |row: usize| 4 * row as u32 + width - ends[row];
        let either = |row: usize| select(index < ends[row], offset(row), offset(row + 1));
        let cell = index + select(index < ends[1], either(0), either(2));
        let has_moved = slid != self.bits;
        self.spawn = Spawn { cell, exponent: u64::from(has_moved) << u32::from(is_four) };
        (self.bits, self.moves) = (slid, self.moves + u32::from(has_moved));
        gaps
    }
}
