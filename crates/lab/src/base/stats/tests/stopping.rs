//! The rule of `stop`, simulated. `--nocapture` shows the rates.

use super::super::sequential::{is_settled, looks};
use super::*;

fn repeated(games: u64, has_book: bool, comparisons: usize) -> Confidence {
    Confidence::Repeated { games, has_book, comparisons }
}

/// Games that take so many `positions` in turn, if there is a book.
fn keyed(values: &[f64], positions: Option<u64>) -> Vec<Keyed> {
    (0..).zip(values).map(|(game, &value)| (positions.map(|count| game % count), value)).collect()
}

fn settles(values: [&[Keyed]; 2], games: u64, margin: f64) -> bool {
    is_settled(values.map(|it| &it[..games as usize]), games, values[0][0].0.is_some(), margin, 1)
}

/// The games after which a comparison of whole games gets its verdict, if it does.
fn games_to_verdict(scores: &mut Scores, scale: f64, most: u64, comparisons: usize) -> Option<u64> {
    let mut totals = [1.0, scale].map(|scale| scores.draw(1, scale));
    looks(most).find(|&games| {
        let more = games - totals[0].count;
        totals = [totals[0].join(scores.draw(more, 1.0)), totals[1].join(scores.draw(more, scale))];
        let test = Difference::between(totals[1], totals[0]).with(repeated(games, false, 1));
        test.p_value.unwrap() * (comparisons as f64) < ALPHA
    })
}

#[test]
fn looks_do_not_depend_on_the_most_games() {
    assert_eq!(Vec::from_iter(looks(10)), [10]);
    assert_eq!(Vec::from_iter(looks(48)), [16, 32, 48]);
    assert_eq!(Vec::from_iter(looks(150)), [16, 32, 48, 64, 80, 96, 116, 140, 150]);
    assert!(looks(u64::MAX).count() < 250);
}

#[test]
fn equal_agents_get_a_verdict_at_most_once_in_twenty() {
    let alone = Scores::rate(|scores| games_to_verdict(scores, 1.0, 1000, 1).is_some());
    let among_four =
        Scores::rate(|scores| (0..4).any(|_| games_to_verdict(scores, 1.0, 100, 4).is_some()));
    println!("false verdicts: {alone} alone, {among_four} among four");
    assert!((0.015..ALPHA).contains(&alone) && (0.002..ALPHA).contains(&among_four));
}

#[test]
fn many_games_from_few_positions_prove_nothing_about_others() {
    // Each agent is better from some positions, and neither is on average.
    let (mut scores, positions, trials) = (Scores(Rng::seed_from_u64(1)), 12, 400);
    let mut false_verdicts = [0, 0];
    for _ in 0..trials {
        let [first, second] = [(); 2].map(|()| {
            let chances = Vec::from_iter((0..positions).map(|_| scores.0.random_range(0.2..0.8)));
            let games = chances.iter().cycle().take(300);
            Vec::from_iter(games.map(|&chance| f64::from(scores.0.random_bool(chance))))
        });
        for (count, book) in false_verdicts.iter_mut().zip([Some(positions), None]) {
            let [first, second] = [&first, &second].map(|values| keyed(values, book));
            let is_decided = |games| settles([&first, &second], games, 0.0);
            *count += u32::from(looks(300).any(is_decided));
        }
    }
    println!("false verdicts in {trials}, counting positions and games: {false_verdicts:?}");
    assert!(false_verdicts[0] < trials / 20 && false_verdicts[1] > trials / 10);
}

#[test]
fn stopping_costs_little_more_than_a_test_that_knows_the_gap() {
    let mut scores = Scores(Rng::seed_from_u64(1));
    let truth = scores.draw(100_000, 1.0);
    let deviation = truth.variance().unwrap().sqrt();
    let pilot = |scale: f64| Moments::new(10, truth.mean * scale, deviation * scale);
    let fixed = Difference::between(pilot(1.2), pilot(1.0)).size_to_settle(1).unwrap() as f64;
    let games = (0..500).map(|_| games_to_verdict(&mut scores, 1.2, 5000, 1).unwrap() as f64);
    let mean = Moments::of(games).unwrap().mean;
    println!("{mean} games on average, against {fixed} for a power of 80%");
    assert!(mean < 1.25 * fixed);
}

#[test]
fn an_interval_excludes_zero_exactly_when_the_test_decides() {
    for (games, has_book, comparisons) in [(16, true, 1), (40, false, 3), (5000, true, 20)] {
        let with_mean = |mean| Difference::paired(Moments::new(games, mean, 1.0));
        let test = |mean| with_mean(mean).with(repeated(games, has_book, comparisons));
        let p_value = test(test(0.0).estimate.margin.unwrap()).p_value.unwrap();
        assert_close([p_value * comparisons as f64], [ALPHA], 1e-4);
    }
}

#[test]
fn games_that_never_vary_settle_only_in_numbers() {
    let settles_at = |rival: f64, positions| {
        let [base, rival] = [1.0, rival].map(|value| keyed(&[value; 4000], positions));
        looks(4000).find(|&games| settles([&base, &rival], games, 0.02))
    };
    assert_eq!([settles_at(0.0, None), settles_at(0.0, Some(500))], [Some(16), Some(32)]);
    assert!((400..600).contains(&settles_at(1.0, None).unwrap()));
    assert_eq!(settles_at(0.0, Some(1)), None);
}
