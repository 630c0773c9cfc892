//! Which way up a given position is. Some evaluators favour the top left, so they need to know.

use engine::{Board, Size, Symmetry};

/// How well each cell suits a large tile: the top row first, and in it the left.
const CELL_WEIGHTS: [[u32; 4]; 4] = [[32, 24, 22, 20], [8, 6, 5, 4], [2, 1, 1, 1], [0; 4]];
/// The two tiles of an opening say nothing yet.
const OPENING_SUM: u32 = 8;

/// The symmetry that takes the board's large tiles to the top left. Every orientation of one
/// position is taken to the same board.
pub(super) fn upright(board: Board, size: Size) -> Symmetry {
    let fit = |symmetry: Symmetry| {
        let turned = symmetry.board(board, size);
        let weighed =
            |cell: usize| turned.tile(cell / 4, cell % 4) * CELL_WEIGHTS[cell / 4][cell % 4];
        ((0..16).map(weighed).sum::<u32>(), turned.bits())
    };
    let best = Symmetry::all(size).max_by_key(|&symmetry| fit(symmetry));
    best.filter(|_| board.tile_sum() > OPENING_SUM).unwrap_or_default()
}
