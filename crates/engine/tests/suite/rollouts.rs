use std::collections::HashMap;
use std::num::NonZeroU32;

use engine::{Afterstate, Backend, Policy, Rollout, Rollouts, Rules, Size, agent_rng};
use proptest::prelude::*;

use crate::{any_board, as_array, assert_frequency, board, rules, seeded};

const OPENING: Afterstate = Afterstate::from_bits(1);

fn means(games: &[Rollout]) -> (f64, f64) {
    let mean = |of: fn(&Rollout) -> u32| {
        games.iter().map(|game| f64::from(of(game))).sum::<f64>() / games.len() as f64
    };
    (mean(|game| game.moves), mean(|game| game.score))
}

#[test]
fn random_play_lasts_118_moves_and_guided_play_over_twice_as_long() {
    let mut rollouts = Rollouts::new(Size::STANDARD);
    // Four standard errors are 0.75 moves and 11 points.
    let (moves, score) = means(rollouts.play(&[OPENING], 40_000, &mut agent_rng(1, 0)));
    assert!((moves - 118.4).abs() < 0.8 && (score - 1095.0).abs() < 12.0, "{moves} {score}");
    let mut guided = rollouts.with_policy(Policy::Guided);
    assert!(means(guided.play(&[OPENING], 4000, &mut agent_rng(1, 0))).0 > 250.0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn each_backend_takes_the_widest_vectors_that_it_may() {
    if is_x86_feature_detected!("avx512bw") {
        let names = [Backend::Auto, Backend::Avx2, Backend::Portable].map(Backend::name);
        assert_eq!(names, ["avx512", "avx2", "portable"]);
    } else {
        assert_eq!(Backend::Avx2.name(), Backend::Auto.name());
    }
}

#[test]
fn a_depth_limit_cuts_every_rollout_exactly() {
    for depth in [1, 3, 4, 5, 90] {
        let mut rollouts = Rollouts::new(Size::STANDARD).with_depth(NonZeroU32::new(depth));
        let games = rollouts.play(&[OPENING], 500, &mut agent_rng(1, 0));
        assert!(games.iter().all(|game| game.cut_at.is_some() == (game.moves == depth)));
        assert_eq!(games.iter().map(|game| game.moves).max(), Some(depth));
    }
}

#[test]
fn games_do_not_depend_on_what_is_queued_beside_them() {
    let starts = [1, 0x0012_0345_6789_ABCD, 0xFFE0, u64::MAX, 0x21].map(Afterstate::from_bits);
    for policy in [Policy::Uniform, Policy::Guided] {
        let mut apart = Rollouts::new(Size::STANDARD).with_policy(policy);
        let (mut together, mut rngs) = (apart.clone(), [agent_rng(6, 0), agent_rng(6, 0)]);
        // Some go one at a time, and all together outgrow the records that the queue keeps.
        let batches = [(5, 40), (2, 1), (5, 0), (1, 300), (4, 7), (5, 100)];
        for (count, repeats) in batches {
            together.enqueue(&starts[..count], repeats, &mut rngs[0]);
        }
        for (count, repeats) in batches {
            let mut games = Vec::new();
            for _ in 0..count {
                // Being stopped loses nothing.
                let early = together.finish_next(&mut || true).map(<[_]>::to_vec);
                games.extend(
                    early.unwrap_or_else(|| together.finish_next(&mut || false).unwrap().to_vec()),
                );
            }
            assert_eq!(games, apart.play(&starts[..count], repeats, &mut rngs[1]));
        }
        assert_eq!(together.finish_next(&mut || false), None);
    }
}

/// The mean length of what many short searches keep. Their clock ticks at each check for a stop.
fn mean_length_under_a_deadline(policy: Policy, start: Afterstate, cuts_waits: bool) -> f64 {
    let mut rollouts = Rollouts::new(Size::STANDARD).with_policy(policy);
    let (mut rng, mut kept) = (agent_rng(7, 0), Vec::new());
    while kept.len() < 40_000 {
        rollouts.clear();
        rollouts.enqueue(&[start; 200], 1, &mut rng);
        let mut ticks = 0;
        while ticks < 3 {
            let Some(games) = rollouts.finish_next(&mut || {
                ticks += 1;
                cuts_waits && ticks >= 3
            }) else {
                break;
            };
            kept.extend_from_slice(games);
        }
    }
    means(&kept).0
}

#[test]
fn stopping_between_starts_does_not_favour_short_games() {
    let start = Afterstate::from_bits(board("512 256 128 64/4 8 16 32/16 64 4 2/4 2 . .").bits());
    for policy in [Policy::Uniform, Policy::Guided] {
        let mut rollouts = Rollouts::new(Size::STANDARD).with_policy(policy);
        let (truth, _) = means(rollouts.play(&[start], 100_000, &mut agent_rng(8, 0)));
        let [between, within] =
            [false, true].map(|cuts| mean_length_under_a_deadline(policy, start, cuts) / truth);
        assert!((between - 1.0).abs() < 0.025 && within < 0.95, "{policy:?}: {between} {within}");
    }
}

/// The chance of each (afterstate, reward) one spawn and one uniform move on; `None` for a loss.
fn one_step_odds(start: Afterstate, rules: Rules) -> HashMap<(Option<u64>, u32), f64> {
    let mut odds = HashMap::new();
    for outcome in start.outcomes(rules) {
        let array = as_array(outcome.board, rules.size);
        let slides = (0..4).filter_map(|direction| array.slide(direction));
        let mut results: Vec<_> =
            slides.map(|(slid, reward)| (Some(slid.pack()), reward)).collect();
        if results.is_empty() {
            results.push((None, 0));
        }
        for &result in &results {
            *odds.entry(result).or_default() += outcome.probability / results.len() as f64;
        }
    }
    odds
}

fn first_steps(start: Afterstate, rules: Rules, count: u32) -> Vec<(Option<u64>, u32)> {
    let mut rollouts = Rollouts::new(rules).with_depth(NonZeroU32::new(1));
    let games = rollouts.play(&[start], count, &mut agent_rng(4, 0));
    games.iter().map(|game| (game.cut_at.map(Afterstate::bits), game.score)).collect()
}

#[test]
fn the_lanes_draw_spawns_and_moves_with_the_right_odds() {
    for rows in
        ["2 . . .", "2 4 8 16/4 8 16 ./8 16 . ./64 2 . .", "2 4 8 16/4 8 16 32/8 64 2 8/64 2 8 ."]
    {
        let start = Afterstate::from_bits(board(rows).bits());
        for rules in [0.0, 0.1, 0.7, 1.0].map(|four_chance| rules("4x4", four_chance)) {
            let steps = first_steps(start, rules, 30_000);
            for (result, probability) in one_step_odds(start, rules) {
                let count = steps.iter().filter(|&&step| step == result).count();
                assert_frequency(count, steps.len(), probability);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_step_is_one_that_the_array_allows((size, board) in any_board()) {
        prop_assume!(board.empty_count(size) > 0);
        let start = Afterstate::from_bits(board.bits());
        let odds = one_step_odds(start, size.into());
        for step in first_steps(start, size.into(), 64) {
            prop_assert!(odds.contains_key(&step), "{step:x?}");
        }
    }
}
