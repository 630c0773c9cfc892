//! Steers a young network toward the formation of the endgame tables.
//!
//! Left alone, a network lines its large tiles up along an edge, never meets the tables, and so
//! never learns how safe they are. Early in training, an afterstate whose large tiles stray from
//! the corner block therefore loses a share of its target. The share then fades to nothing.

use engine::{Afterstate, Board, Size};

/// Tiles from this exponent up count as large.
const LARGE: u8 = 7;
/// The cells for up to three large tiles, for up to five, and for six.
const SQUARE: u64 = 0x0011_0011;
const FIVE_CELLS: u64 = 0x0011_0111;
const SIX_CELLS: u64 = 0x0111_0111;
const FIRST_LOSS: f32 = 0.05;
/// The loss halves after so many moves, and is dropped after so many halvings.
const HALF_LIFE: u64 = 2_000_000;
const HALVINGS: u64 = 12;

/// The share of its target that a straying afterstate loses, once this many moves are learned.
pub(super) fn loss(moves: u64) -> f32 {
    match moves / HALF_LIFE {
        halvings @ ..HALVINGS => FIRST_LOSS / (1 << halvings) as f32,
        _ => 0.0,
    }
}

/// Whether the large tiles lie in the formation in none of its orientations.
pub(super) fn strays(after: Afterstate) -> bool {
    let mark = |cell: usize| {
        u64::from(after.as_board().exponent(cell / 4, cell % 4) >= LARGE) << (4 * cell)
    };
    let large = Board::from_bits((0..16).map(mark).sum());
    let lies_well = |turned: Board| match large.bits().count_ones() {
        ..=3 => turned.bits() & !SQUARE == 0,
        4..=5 => turned.bits() & !FIVE_CELLS == 0,
        _ => turned.bits() & SIX_CELLS == SIX_CELLS,
    };
    !large.symmetries(Size::STANDARD).into_iter().any(lies_well)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_is_in_formation_and_a_full_edge_is_not() {
        for (board, expected) in [
            ("2 64 . ./. 4 . ./. . . ./. . . .", false),
            (". . . ./. . . 512/. . 128 1024/. . 256 2048", false),
            ("4096 2048 1024 2/512 256 128 4/128 . . ./. . . .", false),
            ("2048 1024 512 2/2 4 . ./. . . ./. . . .", true),
            ("2048 1024 512 256/2 4 . ./. . . ./. . . .", true),
            ("4096 2048 1024 2/512 256 4 4/128 . . ./. . . .", true),
        ] {
            let after = Afterstate::from_bits(board.parse::<Board>().unwrap().bits());
            assert_eq!(strays(after), expected, "{board}");
        }
    }
}
