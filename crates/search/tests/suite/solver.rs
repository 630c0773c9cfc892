use std::collections::HashMap;

use engine::{Afterstate, Backend, Board, FourChance, Game, Move, Rollouts, Rules, agent_rng};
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

/// The value of an afterstate by plain recursion, for a player who gets `of_moves` from the values
/// of the legal moves.
fn recursion(
    after: Afterstate,
    rules: Rules,
    of_moves: fn(&[f64]) -> f64,
    known: &mut HashMap<Afterstate, f64>,
) -> f64 {
    if let Some(&value) = known.get(&after) {
        return value;
    }
    let (size, four) = (rules.size, rules.four_chance.get());
    let cells =
        (0..size.height()).flat_map(|row| (0..size.width()).map(move |column| (row, column)));
    let empty =
        Vec::from_iter(cells.filter(|&(row, column)| after.as_board().tile(row, column) == 0));
    let mut value = 0.0;
    for (row, column) in &empty {
        for (exponent, chance) in [(1, 1.0 - four), (2, four)] {
            let board = Board::from_bits(after.bits() | exponent << (16 * row + 4 * column));
            let moves = board.slides(size).map(|slide| {
                f64::from(slide.reward) + recursion(slide.after, rules, of_moves, known)
            });
            value += chance / empty.len() as f64 * of_moves(&Vec::from_iter(moves));
        }
    }
    known.insert(after, value);
    value
}

#[test]
fn any_chance_of_a_4_agrees_with_a_recursion_and_with_games_on_every_backend() {
    // Two 2s in a row, which a game of 4s alone never reaches.
    let start = Board::from_bits(0x11).slide(size("3x2"), Move::Down).unwrap().after;
    for chance in [0.0, 0.5, 1.0] {
        let rules = Rules::from(size("3x2")).with_four_chance(FourChance::new(chance).unwrap());
        let (solution, mut known) = (solve(rules, &|_| true).unwrap(), HashMap::new());
        recursion(start, rules, |moves| moves.iter().copied().fold(0.0, f64::max), &mut known);
        assert!(known.len() > 10_000);
        for (&after, value) in &known {
            assert!((solution.value(after).unwrap() - value).abs() < 1e-9, "{rules}: {after:x?}");
        }

        let mean = |moves: &[f64]| moves.iter().sum::<f64>() / moves.len().max(1) as f64;
        let of_random_play = recursion(start, rules, mean, &mut HashMap::new());
        for (seed, backend) in (0..).zip([Backend::Auto, Backend::Avx2, Backend::Portable]) {
            let (mut rollouts, mut rng) =
                (Rollouts::new(rules).with_backend(backend), agent_rng(seed, 0));
            let games = rollouts.play(&[start], 20_000, &mut rng);
            assert_mean(
                &Vec::from_iter(games.iter().map(|game| game.score.into())),
                of_random_play,
            );

            let totals = (0..200).map(|number| {
                let (mut game, mut regret) = (Game::new(rules, seed, number), 0.0);
                let mut worth = |after| {
                    rollouts.play(&[after], 16, &mut rng).iter().map(|it| it.moves).sum::<u32>()
                };
                while let Some(slide) =
                    game.board().slides(rules.size).max_by_key(|it| worth(it.after))
                {
                    regret += solution.regret(game.board(), slide.direction).unwrap();
                    game.play(slide.direction).unwrap();
                }
                game.score() as f64 + regret
            });
            assert_mean(&Vec::from_iter(totals), solution.optimal_score());
        }
    }
}

#[test]
fn the_solution_does_not_depend_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solution("2x3"))
    });
    assert_eq!(one, three);
}

const STORED: &[u8] = include_bytes!("../fixtures/solution-v2-2x2.bin");

#[test]
fn every_stored_format_opens_and_the_last_is_written() {
    let first = include_bytes!("../fixtures/solution-v1-2x2.bin");
    assert_eq!(Solution::read(&first[..]).unwrap(), *solution("2x2"));

    let rules = Rules::from(size("2x2")).with_four_chance(FourChance::new(0.25).unwrap());
    let (solved, mut written) = (solve(rules, &|_| true).unwrap(), Vec::new());
    solved.write(&mut written).unwrap();
    assert_eq!(Solution::read(STORED).unwrap(), solved);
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
