//! The afterstates of one tile sum, and their values.

use engine::{Afterstate, Board, Size};
use fearless_simd::{Level, dispatch};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layer {
    /// The [`key`] of each afterstate, in order.
    pub(super) keys: Vec<u32>,
    pub(super) values: Vec<f64>,
}

/// Layers are numbered by half their tile sum.
pub(super) fn number_of(board: Board) -> usize {
    board.tile_sum() as usize / 2
}

/// Names a board and its symmetries within a layer. The first cell follows from the tile sum, and
/// leaving it out fits nine cells in 32 bits.
#[inline(always)]
pub(super) fn key(size: Size, board: Board) -> u32 {
    let bits = board.canonical(size).bits();
    let row = |row: usize| (bits >> (16 * row) & 0xFFFF) << (4 * size.width() * row);
    ((row(0) | row(1) | row(2) | row(3)) >> 4) as u32
}

/// The key of each board, worked out in the widest vectors that the CPU has.
pub(super) fn keys(size: Size, boards: &[Board]) -> Vec<u32> {
    let mut keys = vec![0; boards.len()];
    dispatch!(Level::new(), _simd => for (found, &board) in keys.iter_mut().zip(boards) {
        *found = key(size, board);
    });
    keys
}

/// The afterstate that has this key in the layer of this number.
pub(super) fn afterstate(size: Size, number: usize, key: u32) -> Afterstate {
    let (cells, row_bits) = (u64::from(key) << 4, 4 * size.width());
    let row = |row: usize| (cells >> (row_bits * row) & ((1 << row_bits) - 1)) << (16 * row);
    let rest = Board::from_bits((0..4).map(row).sum());
    let first_tile = 2 * number as u32 - rest.tile_sum();
    Afterstate::from_bits(rest.bits() | u64::from(first_tile.checked_ilog2().unwrap_or(0)))
}
