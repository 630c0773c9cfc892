use std::sync::atomic::Ordering;

use engine::Size;
use search::{Registry, Setup};

use crate::agents::SEARCHERS;
use crate::{MIDGAME, analyze, board, player_with};

#[test]
fn rollouts_are_counted_exactly() {
    for (kind, budget) in [("flat", 400), ("mcts", 4), ("mcts", 401), ("mcts", 6400)] {
        let (_, work) = analyze(&format!("{kind}:budget.simulations={budget}"), MIDGAME);
        assert_eq!(work.simulations, budget, "{kind}");
        assert!(work.steps > 10 * budget);
    }
}

#[test]
fn counted_budgets_are_met_closely() {
    for spec in SEARCHERS {
        let (_, work) = analyze(&format!("{spec},budget.steps=200000"), MIDGAME);
        assert!(work.steps.abs_diff(200_000) < 4000, "{spec}: {work:?}");
        let (_, work) =
            analyze(&format!("{spec},budget.simulations=5000,budget.time=60min"), MIDGAME);
        assert!(work.simulations.abs_diff(5000) < 120, "{spec}: {work:?}");
    }
}

#[test]
fn a_budget_of_steps_ends_where_no_step_can_be_made() {
    // Both moves lose at once.
    let lost = ". 8 16 32/64 128 256 512/1024 16 32 64/64 2048 256 512";
    for spec in SEARCHERS {
        let (_, work) = analyze(&format!("{spec},budget.steps=1000"), lost);
        assert!(work.simulations < 2000, "{spec}: {work:?}");
    }
}

#[test]
fn every_move_is_evaluated_however_little_time_there_is() {
    for spec in SEARCHERS.into_iter().chain(["expectimax:evaluator.kind=rollout,rollouts=256"]) {
        let (decision, _) = analyze(&format!("{spec},budget.time=1us"), MIDGAME);
        assert!(!crate::visits(&decision).contains(&0), "{spec}");
    }
}

#[test]
fn cancelling_ends_any_search() {
    let setup = Setup::default();
    setup.cancel.store(true, Ordering::Relaxed);
    let endless = SEARCHERS.map(|spec| format!("{spec},budget.time=60min"));
    for spec in endless.into_iter().chain(["expectimax:budget.depth=30".into()]) {
        let mut player = player_with(&Registry::default(), &spec, Size::STANDARD, &setup);
        assert!(player.choose(board(MIDGAME)).unwrap().1.simulations <= 4, "{spec}");
    }
}

#[test]
fn a_counted_budget_is_kept_on_average_over_a_game() {
    let searchers = ["mcts:expand=spawns", "mcts:expand=spawns,evaluator.objective=score"];
    for spec in searchers.into_iter().chain(SEARCHERS).filter(|spec| !spec.contains("guided")) {
        for (limit, budget) in [("steps", 1000), ("simulations", 50)] {
            let mut player =
                crate::player(&format!("{spec},budget.{limit}={budget}"), Size::STANDARD);
            let (mut game, mut used) =
                (engine::Game::from_board(Size::STANDARD, board(MIDGAME), 1, 0), 0);
            while !game.is_over() && game.moves() < 400 {
                let (decision, work) = player.choose(game.board()).unwrap();
                used += if limit == "steps" { work.steps } else { work.simulations };
                game.play(decision.direction).unwrap();
            }
            let share = used as f64 / (budget * game.moves()) as f64;
            assert!(
                (0.9..1.1).contains(&share),
                "{spec}, {limit}: {share} over {} moves",
                game.moves()
            );
        }
    }
}

#[test]
fn thrift_saves_the_budget_for_boards_with_many_different_tiles() {
    for (position, different, simulations) in [
        ("4096 2048 1024 512/32 64 128 256/16 8 4 2/. . . 2", 12, 4000),
        ("4096 2048 1024 512/32 64 128 256/16 16 4 2/. . . 2", 11, 2000),
        ("4096 4096 1024 512/32 32 128 256/16 16 4 2/. . . 2", 9, 500),
    ] {
        for (kind, trees) in [("flat:", 1), ("mcts:", 1), ("mcts:trees=2,", 2)] {
            let (_, work) = analyze(&format!("{kind}budget.simulations=4000,thrift=2"), position);
            assert_eq!(work.simulations, trees * simulations, "{kind} {different}");
        }
    }
}
