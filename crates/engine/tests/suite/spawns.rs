use engine::{Afterstate, Move, Size, agent_rng};
use proptest::prelude::*;

use crate::{any_board, as_array, assert_frequency, board, rules, seeded};

#[test]
fn three_empty_cells_give_six_outcomes() {
    let after = Afterstate::from_bits(board(". 2 4 8/2 . 8 4/4 8 2 4/8 4 8 .").bits());
    let found: Vec<_> = after.outcomes(Size::STANDARD).map(|outcome| outcome.probability).collect();
    assert_eq!(found.len(), 6);
    for (found, expected) in found.iter().zip([0.3, 1.0 / 30.0].repeat(3)) {
        assert!((found - expected).abs() < 1e-15);
    }
}

#[test]
fn the_game_can_be_over_after_either_spawn() {
    let before = board(". 8 16 32/64 128 256 512/8 16 32 64/64 128 256 512");
    let after = before.slide(Size::STANDARD, Move::Left).unwrap().after;
    let outcomes = after.outcomes(Size::STANDARD);
    let over: Vec<_> = outcomes.map(|outcome| outcome.board.is_game_over(Size::STANDARD)).collect();
    assert_eq!(over, [true, true]);
}

#[test]
fn sampled_spawns_follow_the_enumerated_probabilities() {
    let mut rng = agent_rng(1, 0);
    for (rules, bits) in [
        (rules("4x4", 0.1), 0),
        (rules("4x4", 0.5), 0x0120_3004_5670_0801),
        (rules("3x2", 0.0), 0x0010_0002),
        (rules("3x2", 1.0), 0x0010_0002),
    ] {
        let after = Afterstate::from_bits(bits);
        let spawns: Vec<_> = (0..100_000).map(|_| after.spawn(rules, &mut rng)).collect();
        let mut seen = 0;
        for outcome in after.outcomes(rules) {
            let count = spawns.iter().filter(|&&spawn| spawn == outcome.board).count();
            assert_frequency(count, spawns.len(), outcome.probability);
            seen += count;
        }
        assert_eq!(seen, spawns.len());
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn outcomes_put_a_two_and_a_four_on_each_empty_cell((size, board) in any_board()) {
        let array = as_array(board, size);
        let cells = array.empty_cells().into_iter();
        let expected = cells.flat_map(|cell| [2, 4].map(|tile| array.with_tile(cell, tile).pack()));
        let (after, expected) = (Afterstate::from_bits(board.bits()), Vec::from_iter(expected));
        prop_assert!(after.outcomes(size).map(|it| it.board.bits()).eq(expected.clone()));
        prop_assert!((0..expected.len()).map(|it| after.outcome(size, it).bits()).eq(expected));
    }

    #[test]
    fn a_fan_holds_the_slides_of_the_outcomes((size, board) in any_board()) {
        let (after, mut fan) = (Afterstate::from_bits(board.bits()), engine::Fan::default());
        fan.spread(after, size);
        let slides = Vec::from_iter(after.outcomes(size).map(|outcome| outcome.board.slides(size)));
        prop_assert_eq!(fan.afterstates(), Vec::from_iter(slides.iter().flat_map(|all| all.map(|it| it.after))));
        let expected = slides.iter().map(|all| engine::Move::ALL.map(|it| Some(all.get(it)?.reward as f32)));
        let found = fan.rewards().iter().map(|all| all.map(|it| Some(it).filter(|it| !it.is_nan())));
        prop_assert!(found.eq(expected));
    }
}
