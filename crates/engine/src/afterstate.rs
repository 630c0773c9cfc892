//! Chance's half of a turn.

use rand::Rng as _;

use crate::bits;
use crate::board::Board;
use crate::rng::Rng;
use crate::rules::Rules;
use crate::size::Size;

/// A slid board that awaits its spawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Afterstate(u64);

/// One way that a spawn can fall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The board with the new tile.
    pub board: Board,
    /// Its probability.
    pub probability: f64,
}

impl Afterstate {
    /// Packed as in [`Board`].
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The packed cells.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The same tiles as a board, to read or display them.
    #[inline(always)]
    pub const fn as_board(self) -> Board {
        Board::from_bits(self.0)
    }

    /// The four rows, then the four columns, each with its top or left cell in the lowest nibble.
    #[inline(always)]
    pub const fn lines(self) -> [[u16; 4]; 2] {
        [bits::rows(self.0), bits::rows(bits::transpose(self.0))]
    }

    /// Spawns a 2 or a 4 on a uniformly chosen empty cell.
    ///
    /// It takes one 64-bit draw, and each probability is within 2⁻³² of the exact one. A full
    /// board, which no slide gives, stays as it is.
    #[inline(always)]
    pub fn spawn(self, rules: impl Into<Rules>, rng: &mut Rng) -> Board {
        let Rules { size, four_chance, .. } = rules.into();
        // By way of a signed number, the conversion is quicker.
        let four_below = (four_chance.get() * (1u64 << 32) as f64) as i64 as u64;
        let draw = rng.next_u64();
        let cell = self.empty_cell(size, |count| ((draw & 0xFFFF_FFFF) * count) >> 32);
        Board::from_bits(self.0 | cell << u32::from(draw >> 32 < four_below))
    }

    /// The board of the one of the [`outcomes`](Self::outcomes) that has this index.
    #[inline(always)]
    pub fn outcome(self, size: Size, index: usize) -> Board {
        Board::from_bits(self.0 | self.empty_cell(size, |_| index as u64 / 2 % 16) << (index % 2))
    }

    /// The lowest bit of an empty cell, which `choose` picks by its number, given how many there are.
    #[inline(always)]
    fn empty_cell(self, size: Size, choose: impl FnOnce(u64) -> u64) -> u64 {
        let empty = size.empty_cells(self.0);
        // The product holds, in each nibble, the number of empty cells before it.
        let rank = (empty << 4).wrapping_mul(bits::ONES);
        let chosen = choose((rank >> 60) + (empty >> 60));
        bits::zero_nibbles(rank ^ (chosen * bits::ONES)) & empty
    }

    /// Every spawn: for each empty cell in order, the 2 and then the 4. Both are listed under any
    /// rules, so where the chance of a 4 is 0 or 1, half of them have a probability of 0.
    #[inline(always)]
    pub fn outcomes(self, rules: impl Into<Rules>) -> impl ExactSizeIterator<Item = Outcome> {
        let Rules { size, four_chance, .. } = rules.into();
        let mut empty = size.empty_cells(self.0);
        let count = empty.count_ones();
        let share = 1.0 / f64::from(count);
        let probabilities = four_chance.of_tiles().map(|chance| share * chance);
        (0..2 * count).map(move |index| {
            let is_four = index & 1;
            let cell = empty & empty.wrapping_neg();
            empty ^= cell * u64::from(is_four);
            let board = Board::from_bits(self.0 | cell << is_four);
            Outcome { board, probability: probabilities[is_four as usize] }
        })
    }
}
