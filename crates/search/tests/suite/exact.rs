//! The evaluator of known quality.

use engine::{Board, Rules};
use search::solver::solve;
use search::{Need, Player, Registry, Setup};

use crate::{play, player, player_with, size, solution, values};

fn exact(search: &str, settings: &str) -> Player {
    let mut setup = Setup::default();
    setup.provide(Need::Solution, solution("3x2"));
    let spec = format!("{search}evaluator.kind=exact,{settings}");
    player_with(&Registry::default(), &spec, size("3x2"), &setup)
}

/// Different boards, from random games.
fn boards() -> Vec<Board> {
    let (mut boards, mut player) = (Vec::new(), player("random", size("3x2")));
    (0..150).for_each(|game| _ = play(&mut player, size("3x2"), game, |it, _| boards.push(it)));
    boards.iter_mut().for_each(|board| *board = board.canonical(size("3x2")));
    boards.sort();
    boards.dedup();
    boards
}

#[test]
fn without_noise_it_has_no_regret_and_no_error() {
    let solution = solution("3x2");
    for search in ["greedy:", "expectimax:", "mcts:budget.descents=10,"] {
        let mut player = exact(search, "");
        for board in boards() {
            let (decision, _) = player.analyze(board).unwrap();
            let best =
                solution.move_values(board).unwrap().into_iter().flatten().fold(0.0, f64::max);
            assert!(solution.regret(board, decision.direction).unwrap() < 1e-3, "{search} {board}");
            assert!((decision.value().unwrap() - best).abs() < 1e-3, "{search} {board}");
        }
    }
}

#[test]
fn its_errors_have_the_given_bias_and_deviation_and_are_fixed_unless_redrawn() {
    let solution = solution("3x2");
    let errors = |settings: &str, game| {
        let mut player =
            exact("greedy:", &format!("evaluator.noise=500,evaluator.bias=-100,{settings}"));
        player.start_game(1, game).unwrap();
        Vec::from_iter(boards().into_iter().filter_map(|board| {
            let found = values(&player.analyze(board).unwrap().0).into_iter();
            found.zip(solution.move_values(board)?).find_map(|(found, exact)| Some(found? - exact?))
        }))
    };
    for (settings, is_fixed) in [("", true), ("evaluator.redraw=true", false)] {
        let (first, second) = (errors(settings, 0), errors(settings, 1));
        let mean = |of: &dyn Fn(f64) -> f64| {
            first.iter().copied().map(of).sum::<f64>() / first.len() as f64
        };
        let (bias, deviation) = (mean(&|it| it), mean(&|it| (it + 100.0).powi(2)).sqrt());
        assert!(
            (bias + 100.0).abs() < 60.0 && (deviation - 500.0).abs() < 50.0,
            "{bias} {deviation}"
        );
        assert_eq!(first == second, is_fixed);
    }
    assert_ne!(errors("", 0), errors("evaluator.seed=2", 0));
}

#[test]
fn a_wrong_model_takes_its_own_solution_and_4x4_has_none() {
    let chance = "0.5".parse().unwrap();
    let (registry, opening) = (Registry::default(), Board::from_bits(0x11));
    let believed = solve(Rules::from(size("2x2")).with_four_chance(chance), &|_| true).unwrap();
    let expected = believed.move_values(opening).unwrap();
    let blueprint =
        registry.configure(&"optimal:model.four_chance=0.5".parse().unwrap(), size("2x2")).unwrap();
    assert_eq!(blueprint.needs(), [Need::ModelSolution(chance)]);
    let mut setup = Setup::default();
    setup.provide(Need::ModelSolution(chance), solution("2x2"));
    assert!(blueprint.player(&setup).is_err());
    setup.provide(Need::ModelSolution(chance), believed.into());
    assert_eq!(values(&blueprint.player(&setup).unwrap().analyze(opening).unwrap().0), expected);

    let refusal = registry.configure(&"mcts:evaluator.kind=exact".parse().unwrap(), size("4x4"));
    assert!(refusal.err().unwrap().to_string().contains("`evaluator.kind` is `exact`, but a 4x4"));
}
