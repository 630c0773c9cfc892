use search::solver::{Solution, SolveError, solve};
use search::{Registry, Setup};

use crate::{play, player_with, size, solution};

#[test]
fn small_boards_have_their_known_values() {
    for (of, states, score) in
        [("2x2", 110, 66.964149), ("3x2", 21_752, 480.258272), ("2x3", 21_752, 480.258272)]
    {
        let solution = solution(of);
        assert_eq!(solution.states(), states);
        assert!((solution.optimal_score() - score).abs() < 1e-6, "{of}");
    }
}

#[test]
#[ignore = "takes about 40 s of CPU time and 400 MB"]
fn three_by_three_has_its_published_values() {
    let solution = solution("3x3");
    assert_eq!(solution.states(), 48_713_519);
    assert!((solution.optimal_score() - 5468.49).abs() < 0.01);
}

#[test]
fn solving_is_refused_out_of_reach_and_can_be_cancelled() {
    assert!(matches!(solve(size("4x3"), &|_| panic!()), Err(SolveError::OutOfReach(_))));
    assert!(matches!(
        solve(size("3x3"), &|progress| progress.done < 3),
        Err(SolveError::Cancelled)
    ));
}

/// The mean of the samples is within four standard errors of `expected`.
#[track_caller]
fn assert_mean(samples: &[f64], expected: f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / count;
    assert!((mean - expected).abs() < 4.0 * (variance / count).sqrt(), "{mean}, not {expected}");
}

#[test]
fn score_plus_regret_is_the_optimal_score_for_any_agent() {
    for (of, random_score) in [("2x2", 19.656540), ("3x2", 61.168880)] {
        let (solution, mut setup) = (solution(of), Setup::default());
        setup.provide(search::Need::Solution, solution.clone());
        for (spec, games) in
            [("random", 10_000), ("optimal", 3000), ("mcts:budget.simulations=40", 500)]
        {
            let mut player = player_with(&Registry::default(), spec, size(of), &setup);
            let (mut scores, mut totals, mut largest) = (vec![], vec![], vec![]);
            for number in 0..games {
                let mut regret = 0.0;
                let game = play(&mut player, size(of), number, |board, decision| {
                    regret += solution.regret(board, decision.direction).unwrap();
                });
                scores.push(game.score() as f64);
                totals.push(game.score() as f64 + regret);
                largest.push(game.board().max_tile());
            }
            assert_mean(&totals, solution.optimal_score());
            if spec == "random" {
                assert_mean(&scores, random_score);
            } else if spec == "optimal" {
                assert_eq!(scores, totals);
                for &(tile, rate) in solution.tile_rates().iter().rev().take(2) {
                    let reached: Vec<_> =
                        largest.iter().map(|&largest| f64::from(largest >= tile)).collect();
                    assert_mean(&reached, rate);
                }
            }
        }
    }
}

const STORED: &[u8] = include_bytes!("../fixtures/solution-v1-2x2.bin");

#[test]
fn the_stored_format_still_opens_and_is_still_written() {
    assert_eq!(Solution::read(STORED).unwrap(), *solution("2x2"));
    let mut written = Vec::new();
    solution("2x2").write(&mut written).unwrap();
    assert_eq!(written, STORED);
}

#[test]
fn any_damage_to_a_stored_solution_is_noticed() {
    for place in 0..STORED.len() {
        let mut altered = STORED.to_vec();
        altered[place] ^= 0x10;
        assert!(
            Solution::read(&altered[..]).is_err() && Solution::read(&STORED[..place]).is_err(),
            "{place}"
        );
    }
}
