//! A position to move in.

use crate::size::Size;
use crate::totals::Totals;

/// A position in which the player moves.
///
/// Four bits a cell hold the tile's exponent, with 0 for empty. Cell (row, column) is nibble
/// `4 * row + column`. It displays as `0x` and 16 hex digits; [`Board::grid`] draws it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u64);

impl Board {
    /// The exponent of 32768, the largest tile that four bits hold. Two of them do not merge
    /// here, but a [`Game`](crate::Game) merges them.
    pub const MAX_EXPONENT: u8 = 15;

    /// Every `u64` is a valid 4x4 board.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The packed cells.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The exponent in a cell, or 0 if it is empty.
    ///
    /// # Panics
    /// If `row` or `column` is above 3.
    #[inline]
    pub const fn exponent(self, row: usize, column: usize) -> u8 {
        assert!(row < 4 && column < 4, "a board has at most 4 rows and 4 columns");
        (self.0 >> (16 * row + 4 * column) & 0xF) as u8
    }

    /// The tile in a cell, or 0 if it is empty.
    ///
    /// # Panics
    /// If `row` or `column` is above 3.
    #[inline]
    pub const fn tile(self, row: usize, column: usize) -> u32 {
        1 << self.exponent(row, column) & !1
    }

    /// The tiles, row by row.
    pub fn tiles(self, size: Size) -> Vec<Vec<u32>> {
        let row = |row| (0..size.width()).map(|column| self.tile(row, column)).collect();
        (0..size.height()).map(row).collect()
    }

    /// The largest tile.
    pub fn max_tile(self) -> u32 {
        (0..16).map(|cell| self.tile(cell / 4, cell % 4)).fold(0, u32::max)
    }

    /// The sum of the tiles, which slides keep and spawns raise.
    #[inline]
    pub fn tile_sum(self) -> u32 {
        Totals::of(self.0).tile_sum()
    }

    /// The number of empty cells.
    #[inline]
    pub const fn empty_count(self, size: Size) -> u32 {
        size.empty_cells(self.0).count_ones()
    }

    /// The board's reflections and rotations, itself first. An oblong board lists its four twice.
    #[inline(always)]
    pub fn symmetries(self, size: Size) -> [Self; 8] {
        size.symmetries(self.0).map(Self)
    }

    /// The one board that stands for all of its symmetries.
    #[inline(always)]
    pub fn canonical(self, size: Size) -> Self {
        Self(size.symmetries(self.0).into_iter().fold(u64::MAX, u64::min))
    }
}
