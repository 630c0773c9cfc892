//! Steers a young network toward a good layout of its large tiles.
//!
//! A network takes up a layout in its first few million moves, and then learns only that one well.
//! Left alone, an odd one puts its largest tile beside the corner, and none builds the block of the
//! endgame tables. So an afterstate that strays loses a share of its target, which fades to nothing.

use engine::{Afterstate, Board, Size};

use super::recipe::Recipe;

/// Tiles from this exponent up count as large.
const LARGE: u8 = 7;
/// The cells for up to three large tiles, for up to five, and for six.
const SQUARE: u64 = 0x0011_0011;
const FIVE_CELLS: u64 = 0x0011_0111;
const SIX_CELLS: u64 = 0x0111_0111;
/// The corner needs only a nudge. The block is worse than an edge until the tables are reached.
const LOSS_OFF_CORNER: f32 = 0.002;
const LOSS_OFF_BLOCK: f32 = 0.05;
/// The losses halve after so many moves, and are dropped after so many halvings.
const HALF_LIFE: u64 = 2_000_000;
const HALVINGS: u64 = 12;

/// How much of the losses is left, once this many moves are learned.
pub(super) fn strength(moves: u64) -> f32 {
    match moves / HALF_LIFE {
        halvings @ ..HALVINGS => 1.0 / (1 << halvings) as f32,
        _ => 0.0,
    }
}

/// The share of its target that an afterstate loses at first.
pub(super) fn loss(recipe: &Recipe, after: Afterstate) -> f32 {
    if recipe.endgame.is_some() && is_off_block(after) {
        LOSS_OFF_BLOCK
    } else if recipe.corner && is_off_corner(after.as_board(), recipe.rules.size) {
        LOSS_OFF_CORNER
    } else {
        0.0
    }
}

/// Whether the largest tile is large, and in no corner.
fn is_off_corner(board: Board, size: Size) -> bool {
    let in_corner = board.symmetries(size).into_iter().map(|turned| turned.exponent(0, 0));
    board.max_tile() > 1 << in_corner.fold(LARGE - 1, u8::max)
}

/// Whether the large tiles lie in the block in none of its orientations.
fn is_off_block(after: Afterstate) -> bool {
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
            assert_eq!(is_off_block(after), expected, "{board}");
        }
    }

    #[test]
    fn the_recipe_says_which_layouts_lose() {
        let board: Board = "512 1024 256 2/. 4 . ./. . . ./. . . .".parse().unwrap();
        let loss_under =
            |setting| loss(&Recipe::new([setting]).unwrap(), Afterstate::from_bits(board.bits()));
        assert_eq!(loss_under(("moves", "9")), LOSS_OFF_CORNER);
        assert_eq!(loss_under(("endgame", "tiny")), LOSS_OFF_BLOCK);
        assert_eq!([("corner", "false"), ("episodes", "9")].map(loss_under), [0.0; 2]);
    }

    #[test]
    fn only_a_large_tile_needs_a_corner() {
        for (board, expected) in [
            ("2 64 . ./. 4 . ./. . . ./. . . .", false),
            ("64 128 . ./. 4 . ./. . . ./. . . .", true),
            ("512 1024 256 2/. 4 . ./. . . ./. . . .", true),
            (". . . ./. . . ./. 4 . ./2 512 256 512", false),
        ] {
            assert_eq!(is_off_corner(board.parse().unwrap(), Size::STANDARD), expected, "{board}");
        }
    }
}
