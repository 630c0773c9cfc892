//! The width and height of the playing field.

use std::{fmt, str::FromStr};

use crate::bits;
use crate::error::ParseError;

/// A board's width and height, each from 2 to 4.
///
/// A small board sits in the top-left corner of the same `u64` and uses the same row tables, so
/// whatever takes a `Size` works on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The lowest bit of each nibble that is in play.
    cells: u64,
    width: u8,
    height: u8,
}

impl Size {
    /// The usual 4x4 game.
    pub const STANDARD: Self = Self::new(4, 4).unwrap();

    /// `None` unless both sides are from 2 to 4.
    pub const fn new(width: usize, height: usize) -> Option<Self> {
        if !matches!((width, height), (2..=4, 2..=4)) {
            return None;
        }
        let row = bits::ONES >> (64 - 4 * width);
        let cells = (row * 0x0001_0001_0001_0001) >> (64 - 16 * height);
        Some(Self { cells, width: width as u8, height: height as u8 })
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub(crate) const fn empty_cells(self, board: u64) -> u64 {
        bits::zero_nibbles(board) & self.cells
    }

    pub(crate) const fn holds(self, board: u64) -> bool {
        board & !(self.cells * 0xF) == 0
    }

    /// How many columns of the full board are not in play.
    #[inline(always)]
    pub(crate) const fn spare_columns(self) -> u32 {
        4 - self.width as u32
    }

    /// How many rows of the full board are not in play.
    #[inline(always)]
    pub(crate) const fn spare_rows(self) -> u32 {
        4 - self.height as u32
    }

    /// Exchanges left and right.
    #[inline(always)]
    pub(crate) const fn mirror(self, board: u64) -> u64 {
        bits::mirror(board) >> (4 * self.spare_columns())
    }

    /// Exchanges top and bottom.
    #[inline(always)]
    pub(crate) const fn flip(self, board: u64) -> u64 {
        bits::flip(board) >> (16 * self.spare_rows())
    }

    /// On an oblong board, where turning is no symmetry, the last four repeat the first.
    #[inline(always)]
    pub(crate) fn symmetries(self, board: u64) -> [u64; 8] {
        let (mirror, flip) = (|board| self.mirror(board), |board| self.flip(board));
        let turned = if self.width == self.height { bits::transpose(board) } else { board };
        let [a, b, c, d] = [board, mirror(board), turned, mirror(turned)];
        [a, b, flip(a), flip(b), c, d, flip(c), flip(d)]
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let side = |side: &str| side.trim().parse().ok();
        let size =
            text.split_once(['x', 'X', '×']).and_then(|(w, h)| Self::new(side(w)?, side(h)?));
        let cause = "is not a board size: write WIDTHxHEIGHT, each from 2 to 4, such as 3x3";
        size.ok_or_else(|| ParseError::found(text, cause))
    }
}
