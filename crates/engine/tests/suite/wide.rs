use engine::{Board, Game, LargestTile, Move, Rules, Size, WideBoard, agent_rng};
use proptest::prelude::*;
use rand::seq::IteratorRandom;

use crate::{ArrayBoard, any_board, board, seeded};

fn as_array(board: WideBoard, size: Size) -> ArrayBoard {
    let tiles = std::array::from_fn(|row| std::array::from_fn(|column| board.tile(row, column)));
    ArrayBoard { tiles, width: size.width(), height: size.height() }
}

fn legal_moves(array: ArrayBoard) -> impl Iterator<Item = Move> {
    Move::ALL.into_iter().filter(move |&to| array.slide_up_to(65536, to as usize).is_some())
}

fn up_to(largest: LargestTile) -> Rules {
    Rules::STANDARD.with_largest_tile(largest)
}

fn from_cells(cells: &[u8]) -> WideBoard {
    let rows = std::array::from_fn(|row| std::array::from_fn(|column| cells[4 * row + column]));
    WideBoard::from_exponents(rows).unwrap()
}

/// Boards with some tiles doubled, and full ones on which no value or hardly any is missing.
fn any_wide_board() -> impl Strategy<Value = (Size, WideBoard)> {
    let doubled = (any_board(), any::<u16>()).prop_map(|((size, board), doubled)| {
        let cell = |cell: usize| match board.exponent(cell / 4, cell % 4) {
            0 => 0,
            exponent => exponent + (doubled >> cell & 1) as u8,
        };
        (size, from_cells(&(0..16).map(cell).collect::<Vec<_>>()))
    });
    let ladder = (14..=16_u8, 0..=2_u8).prop_flat_map(|(last, first)| {
        Just((2..=15).chain([first, last]).collect::<Vec<_>>()).prop_shuffle()
    });
    prop_oneof![doubled, ladder.prop_map(|cells| (Size::STANDARD, from_cells(&cells)))]
}

#[test]
fn two_32768s_merge_unless_that_is_the_largest_tile() {
    let (start, capped) = (board("32768 32768 . ."), up_to(LargestTile::Tile32768));
    assert!(Game::from_board(capped, start, 1, 0).play(Move::Left).is_err());
    let mut game = Game::from_board(Size::STANDARD, start, 1, 0);
    assert_eq!(game.board(), board("16384 16384 . ."));
    assert_eq!((game.play(Move::Left), game.score()), (Ok(65536), 65536));
    assert_eq!((game.true_board().max_tile(), game.board().max_tile()), (65536, 32768));
    let kept = Game::from_board(capped, game.true_board(), 1, 0);
    assert_eq!(kept.rules(), Rules::STANDARD);
}

#[test]
fn the_rule_changes_nothing_below_32768() {
    let mut games = [LargestTile::Tile32768, LargestTile::Tile65536]
        .map(|largest| Game::new(up_to(largest), 1, 0));
    while let Some(direction) = games[0].legal_moves().next() {
        assert_eq!(games[0].play(direction), games[1].play(direction));
        assert_eq!(games[0].board(), games[1].board());
    }
}

#[test]
fn what_is_no_wide_board_is_refused() {
    let text = "65536 . . ./. . . ./. . . ./. . . 2";
    assert_eq!(text.parse().map(WideBoard::bits), Ok(0x1_1000_0000_0000_000F));
    assert!(text.parse::<Board>().is_err());
    assert!(WideBoard::parse(text, "3x3".parse::<Size>().unwrap()).is_err());
    assert!(text.replace("65536", "131072").parse::<WideBoard>().is_err());
    assert_eq!([1 << 64, 1 << 80].map(WideBoard::from_bits), [None; 2]);
    assert_eq!(WideBoard::from_exponents([[17; 4]; 4]), None);
    assert!("2048".parse::<LargestTile>().is_err());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn wide_games_agree_with_the_array((size, start) in any_wide_board(), seed: u64) {
        let mut game = Game::from_board(size, start, seed, 0);
        let mut rng = agent_rng(seed, 0);
        for _ in 0..8 {
            let (board, array) = (game.true_board(), as_array(game.true_board(), size));
            let tiles = array.tiles.as_flattened();
            prop_assert_eq!(Some(&board.max_tile()), tiles.iter().max());
            prop_assert_eq!(board.tile_sum(), tiles.iter().sum::<u32>());
            prop_assert!(game.legal_moves().eq(legal_moves(array)), "{board} as {}", game.board());
            let is_ordinary = tiles.iter().filter(|&&tile| tile >= 32768).sum::<u32>() < 65536;
            prop_assert_eq!(WideBoard::from(game.board()) == board, is_ordinary);
            for direction in Move::ALL {
                let slid = board.slide(size, direction).map(|(slid, reward)| (as_array(slid, size), reward));
                prop_assert_eq!(slid, array.slide_up_to(65536, direction as usize));
            }

            let Some(direction) = game.legal_moves().choose(&mut rng) else { break };
            let (slid, reward) = array.slide_up_to(65536, direction as usize).unwrap();
            prop_assert_eq!(game.play(direction), Ok(reward));
            let cells = slid.empty_cells().into_iter();
            let mut spawns = cells.flat_map(|cell| [2, 4].map(|tile| slid.with_tile(cell, tile)));
            prop_assert!(spawns.any(|spawned| spawned == as_array(game.true_board(), size)));
        }
    }

    #[test]
    fn what_is_written_reads_back((size, board) in any_wide_board()) {
        for text in [board.to_string(), board.grid(size), format!("{:?}", board.tiles(size))] {
            prop_assert_eq!(WideBoard::parse(&text, size), Ok(board));
        }
        prop_assert_eq!(WideBoard::from_bits(board.bits()), Some(board));
    }
}
