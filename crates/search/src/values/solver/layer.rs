//! The afterstates of one tile sum, and their values.

use engine::{Afterstate, Size};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layer {
    /// The [`key`] of each afterstate, in order.
    pub(super) keys: Vec<u32>,
    pub(super) values: Vec<f64>,
}

impl Layer {
    pub(super) fn find(&self, size: Size, after: Afterstate) -> Option<usize> {
        self.keys.binary_search(&key(size, after)).ok()
    }

    /// The afterstate at `index`, in the layer of this number.
    pub(super) fn afterstate(&self, size: Size, number: usize, index: usize) -> Afterstate {
        let cells = u64::from(self.keys[index]) << 4;
        let row_bits = 4 * size.width();
        let row = |row: usize| (cells >> (row_bits * row) & ((1 << row_bits) - 1)) << (16 * row);
        let rest = Afterstate::from_bits((0..size.height()).map(row).sum());
        let first_tile = 2 * number as u32 - rest.as_board().tile_sum();
        Afterstate::from_bits(rest.bits() | u64::from(first_tile.checked_ilog2().unwrap_or(0)))
    }
}

/// Layers are numbered by half their tile sum.
pub(super) fn number_of(board: engine::Board) -> usize {
    board.tile_sum() as usize / 2
}

/// Names an afterstate and its symmetries within a layer. The first cell follows from the tile
/// sum, and leaving it out fits nine cells in 32 bits.
pub(super) fn key(size: Size, after: Afterstate) -> u32 {
    let bits = after.as_board().canonical(size).bits();
    let row = |row: usize| (bits >> (16 * row) & 0xFFFF) << (4 * size.width() * row);
    ((0..4).map(row).sum::<u64>() >> 4) as u32
}
