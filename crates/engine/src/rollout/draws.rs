//! The random draws of a rollout, which are the same on the tables and in any lane.
//!
//! A rollout's seed is the state of its generator, and its top word also settles the first spawn.
//! A step then turns the board so that its move is "left", slides it, and draws a spawn among the
//! turned board's empty cells, row by row. A member of `count` is `draw * count >> 16`, and the low
//! word of that product says whether a spawn is a 4.
//!
//! With 16 bits, the probability of each move, cell and tile is within 15/65536 of the exact one.

use crate::rules::FourChance;

/// In blind play, one draw gives the directions of this many steps, two bits for each.
pub(super) const BLIND_STEPS: i32 = 8;

/// How many of the 65,536 draws spawn a 4.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fours(pub(super) u32);

impl Fours {
    pub(super) fn new(chance: FourChance) -> Self {
        Self((chance.get() * 65536.0 + 0.5) as u32)
    }

    /// The index of a spawn's cell among `count` empty ones, and whether it is a 4.
    #[inline(always)]
    pub(super) fn spawn(self, count: u32, draw: u16) -> (u32, bool) {
        let product = u32::from(draw) * count;
        (product >> 16, u32::from(product as u16 ^ 0x8000) < self.0)
    }
}

/// The generator sfc16, from Chris Doty-Humphrey's PractRand.
pub(super) struct Sfc16 {
    a: u16,
    b: u16,
    c: u16,
    counter: u16,
}

impl Sfc16 {
    /// The seed must be well mixed, since it is the state.
    #[inline(always)]
    pub(super) fn new(seed: u64) -> Self {
        let [a, b, c, counter] = crate::bits::rows(seed);
        Self { a, b, c, counter }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> u16 {
        let Self { a, b, c, counter } = *self;
        let draw = a.wrapping_add(b).wrapping_add(counter);
        let mixed = c.rotate_left(6).wrapping_add(draw);
        *self = Self {
            a: b ^ b >> 5,
            b: c.wrapping_mul(9),
            c: mixed,
            counter: counter.wrapping_add(1),
        };
        draw
    }
}
