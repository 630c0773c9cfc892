use engine::{Game, Move, Size, agent_rng};
use rand::{Rng, RngExt};

use crate::{as_array, board};

#[test]
fn whole_games_agree_with_the_array() {
    let mut rng = agent_rng(3, 0);
    for (number, size) in (0..200).zip(["4x4", "3x3", "3x2", "2x2", "2x4"].into_iter().cycle()) {
        let size: Size = size.parse().unwrap();
        let mut game = Game::new(size, 3, number);
        assert_eq!(game.board().empty_count(size) as usize, size.width() * size.height() - 2);
        let mut score = 0;
        while !game.is_over() {
            let (before, direction) = (game.clone(), rng.random_range(0..4));
            let played = game.play(Move::ALL[direction]);
            let Some((slid, reward)) = as_array(before.board(), size).slide(direction) else {
                assert!(played.is_err());
                assert_eq!(game, before, "an illegal move changes nothing, not even the generator");
                continue;
            };
            score += u64::from(reward);
            assert_eq!(
                (played, game.score(), game.moves()),
                (Ok(reward), score, before.moves() + 1)
            );
            let cells = slid.empty_cells().into_iter();
            let mut spawns = cells.flat_map(|cell| [2, 4].map(|tile| slid.with_tile(cell, tile)));
            assert!(spawns.any(|spawned| spawned.pack() == game.board().bits()));
        }
        assert!((0..4).all(|direction| as_array(game.board(), size).slide(direction).is_none()));
    }
}

#[test]
fn a_game_goes_on_past_2048() {
    let mut game = Game::from_board(Size::STANDARD, board("1024 1024 . ."), 1, 0);
    assert_eq!(game.play(Move::Left), Ok(2048));
    assert!(!game.is_over());
}

/// Stored games replay from these streams. If this fails, old results no longer open.
#[test]
fn the_random_streams_are_pinned() {
    let play = |size: &str, seed, number| {
        let mut game = Game::new(size.parse::<Size>().unwrap(), seed, number);
        let opening = game.board().bits();
        while let Some(slide) = game.board().slides(game.size()).next() {
            game.play(slide.direction).unwrap();
        }
        (opening, game.board().bits(), game.score())
    };
    let found = [play("4x4", 1, 0), play("4x4", 0, 1), play("3x3", u64::MAX, 7)];
    let pinned = [
        (0x1000_0000_0000_1000, 0x3212_5343_6454_7521, 1612),
        (0x0000_0010_0000_0010, 0x1321_2132_3543_6262, 860),
        (0x0000_0110_0000_0000, 0x0000_0321_0432_0541, 244),
    ];
    assert_eq!(found, pinned);
    assert_eq!(agent_rng(1, 0).next_u64(), 0xDD67_51EF_82DA_FE12);
}
