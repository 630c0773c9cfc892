use proptest::prelude::*;

use crate::{any_board, as_array, board, seeded};

#[test]
fn known_boards() {
    for (before, threshold, after) in [
        ("2048 512 2 .", 4096, "2048 512 2 ."),
        ("4096 512 2 .", 4096, "2048 512 2 ."),
        ("32768 8192 8192 1024", 4096, "2048 1024 1024 512"),
        ("32768 512 . .", 65536, "32768 512 . ."),
        ("512 256 128 64", 128, "512 256 128 64"),
        ("32768 32768 2 .", 4096, "32768 32768 2 ."),
    ] {
        assert_eq!(board(before).downgraded(threshold), board(after), "{before}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn downgrading_agrees_with_the_array((size, board) in any_board(), threshold in prop_oneof![
        (0..18_u32).prop_map(|exponent| 1 << exponent),
        0..70_000_u32,
    ], keeps_gap: bool) {
        let mut array = as_array(board, size);
        let tiles = array.tiles.as_flattened_mut();
        let is_stuck = tiles.iter().filter(|&&tile| tile == 32768).count() > 1;
        let values = || (6..17).map(|exponent| 1_u32 << exponent);
        let count = |value: u32| tiles.iter().filter(|&&tile| tile == value).count();
        let gap_from = |least: u32| values().find(|&it| it >= least && count(it) == 0);
        let starts = values().filter(|&it| keeps_gap && (it == 64 || count(it) > 1));
        let kept = Vec::from_iter(starts.filter_map(gap_from));
        let gaps = Vec::from_iter(values().rev().filter(|it| count(*it) == 0 && !kept.contains(it)));
        for gap in gaps {
            if tiles.iter().any(|&tile| tile >= threshold) && !is_stuck {
                tiles.iter_mut().filter(|tile| **tile > gap).for_each(|tile| *tile /= 2);
            }
        }
        let downgraded = match keeps_gap {
            true => board.downgraded_keeping_gap(threshold),
            false => board.downgraded(threshold),
        };
        prop_assert_eq!(downgraded.bits(), array.pack());
        prop_assert!(downgraded.legal_moves(size).eq(board.legal_moves(size)));
    }
}
