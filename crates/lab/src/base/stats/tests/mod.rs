//! Expected values are SciPy's, from the call named beside each. Claims of coverage are simulated.

mod stopping;

use engine::Rng;
use rand::{RngExt, SeedableRng};

use super::*;

const A: [f64; 11] = [1096., 2340., 780., 15872., 3120., 1204., 36020., 2340., 7008., 560., 12400.];
const B: [f64; 7] = [2340., 640., 1500., 980., 1120., 3004., 720.];

#[track_caller]
fn assert_close<const N: usize>(actual: impl Into<[f64; N]>, expected: [f64; N], tolerance: f64) {
    for (actual, expected) in actual.into().into_iter().zip(expected) {
        assert!((actual - expected).abs() <= tolerance * expected.abs(), "{actual} != {expected}");
    }
}

fn moments(values: &[f64]) -> Moments {
    Moments::of(values.iter().copied()).unwrap()
}

#[test]
fn one_sample_matches_scipy() {
    let sample = Sample::of(A).unwrap();
    // t.interval(0.95, 10, mean(a), sem(a))
    let interval = sample.moments.estimate().interval().unwrap();
    assert_close(interval, [304.52394639399154, 14739.112417242373], 1e-9);
    // quantile(a, [0.05, 0.5, 0.75]) and trim_mean(a, 0.25)
    assert_close(
        [0.05, 0.5, 0.75].map(|level| sample.quantile(level)),
        [670., 2340., 9704.],
        1e-12,
    );
    assert_close([sample.interquartile_mean()], [4215.428571428572], 1e-12);
}

#[test]
fn two_samples_match_scipy() {
    // ttest_ind(a, b, equal_var=False)
    let test = Difference::between(moments(&A), moments(&B));
    assert_close([test.p_value.unwrap()], [0.09223107765051995], 1e-9);
    assert_close(test.estimate.interval().unwrap(), [-1185.5457639592369, 13285.1821275956], 1e-9);
    // mannwhitneyu(a, b).statistic / 77
    let chance = Sample::of(A).unwrap().chance_above(&Sample::of(B).unwrap());
    assert_close([chance], [0.7142857142857143], 1e-12);
}

#[test]
fn samples_of_every_size_match_scipy() {
    // t.ppf(0.975, n - 1) and ttest_ind_from_stats(2 / sqrt(n), 1, n, 0, 0.5, n, equal_var=False)
    for (count, quantile, p_value) in [
        (2, 12.706204736174694, 0.2585321337078272),
        (30, 2.045229642132703, 0.08074272777615085),
        (1_000, 1.9623414611334493, 0.07384423766924145),
        (50_000, 1.9600114320426525, 0.07364238522813245),
        (150_000, 1.9599797999124706, 0.07363964180368265),
        (1_000_000, 1.9599663568164791, 0.07363847587158373),
    ] {
        let root = (count as f64).sqrt();
        let first = Moments::new(count, 2.0 / root, 1.0);
        let test = Difference::between(first, Moments::new(count, 0.0, 0.5));
        let actual = [first.estimate().margin.unwrap() * root, test.p_value.unwrap()];
        assert_close(actual, [quantile, p_value], 1e-4);
    }
}

#[test]
fn wilson_intervals_match_scipy() {
    // binomtest(hits, trials).proportion_ci(method="wilson")
    for (hits, trials, interval) in [
        (0, 10, [0.0, 0.27753279986288926]),
        (7, 10, [0.39677814746114526, 0.892208732593699]),
        (351, 500, [0.6604929783319653, 0.7404267881215676]),
        (500, 500, [0.9923756595384479, 1.0]),
    ] {
        assert_close(Proportion::new(hits, trials).interval(), interval, 1e-9);
    }
}

#[test]
fn holm_scales_by_rank_and_keeps_the_order() {
    assert_eq!(holm(&[0.25, 0.03125, 0.3125, 0.75]), [0.75, 0.125, 0.75, 0.75]);
    assert_eq!(holm(&[0.75, 0.75]), [1.0, 1.0]);
}

#[test]
fn one_value_or_no_variance_claims_nothing() {
    assert_eq!(moments(&[8.0]).estimate(), PlusMinus { value: 8.0, margin: None });
    assert_eq!(moments(&[0.1; 5]).estimate(), PlusMinus { value: 0.1, margin: Some(0.0) });
    for (first, second) in [(&A[..], &[8.0][..]), (&[4.0; 3], &[8.0; 3])] {
        let test = Difference::between(moments(first), moments(second));
        assert_eq!((test.p_value, test.size_to_settle(1)), (None, None));
    }
    assert_eq!(Difference::between(moments(&A), moments(&A)).size_to_settle(1), None);
}

#[test]
fn pooled_groups_agree_with_their_values() {
    let pooled = Moments::pooled([moments(&A), moments(&B)]).unwrap();
    let whole = moments(&[&A[..], &B].concat());
    assert_close(
        pooled.estimate().interval().unwrap(),
        whole.estimate().interval().unwrap().into(),
        1e-12,
    );
}

#[test]
fn a_histogram_gives_the_value_at_each_rank() {
    let histogram =
        Histogram::of(vec![(30.0, 1.0), (5.0, 0.0), (10.0, 7.0), (20.0, 92.0)]).unwrap();
    let levels = [0.0, 0.07, 0.071, 0.99, 0.991, 1.0];
    assert_eq!(levels.map(|level| histogram.quantile(level)), [10., 10., 20., 20., 30., 30.]);
    assert_eq!(histogram.mean, 19.4);
}

/// Scores like those of 2048: a hump for each largest tile, twice as far out as the last.
struct Scores(Rng);

impl Scores {
    /// The chance of each hump, and its centre.
    const HUMPS: [(f64, f64); 5] =
        [(0.06, 7e3), (0.22, 15e3), (0.47, 32e3), (0.23, 70e3), (0.02, 150e3)];
    const TRIALS: usize = 4000;

    fn true_mean() -> f64 {
        Self::HUMPS.iter().map(|(chance, centre)| chance * centre).sum()
    }

    fn one(&mut self) -> f64 {
        let mut luck: f64 = self.0.random();
        let hump = Self::HUMPS.iter().find(|(chance, _)| {
            luck -= chance;
            luck < 0.0
        });
        hump.unwrap().1 * self.0.random_range(0.8..1.2)
    }

    fn draw(&mut self, games: u64, scale: f64) -> Moments {
        Moments::of((0..games).map(|_| self.one() * scale)).unwrap()
    }

    /// How often `event` happens. Near 95% the standard error of that is 0.35%.
    fn rate(mut event: impl FnMut(&mut Self) -> bool) -> f64 {
        let mut scores = Self(Rng::seed_from_u64(2048));
        (0..Self::TRIALS).filter(|_| event(&mut scores)).count() as f64 / Self::TRIALS as f64
    }
}

fn covers(estimate: PlusMinus, truth: f64) -> bool {
    (estimate.value - truth).abs() <= estimate.margin.unwrap()
}

#[test]
fn intervals_cover_skewed_scores_as_documented() {
    let mean = Scores::true_mean();
    for (games, expected) in
        [(5, 0.85..0.92), (10, 0.89..0.94), (30, 0.92..0.95), (200, 0.94..0.96)]
    {
        let of_mean = Scores::rate(|scores| covers(scores.draw(games, 1.0).estimate(), mean));
        let of_difference = Scores::rate(|scores| {
            let test = Difference::between(scores.draw(games, 1.5), scores.draw(games, 1.0));
            covers(test.estimate, 0.5 * mean)
        });

        assert!(expected.contains(&of_mean), "{games} games: {of_mean}");
        assert!((0.935..0.975).contains(&of_difference), "{games} games: {of_difference}");
    }
}

#[test]
fn wilson_intervals_cover_common_and_rare_tiles() {
    for rate in [0.02, 0.25, 0.72] {
        let coverage = Scores::rate(|scores| {
            let hits = (0..100).filter(|_| scores.0.random_bool(rate)).count() as u64;
            let (low, high) = Proportion::new(hits, 100).interval();
            (low..=high).contains(&rate)
        });
        assert!((0.93..0.97).contains(&coverage), "{rate}: {coverage}");
    }
}

#[test]
fn equal_agents_are_rarely_told_apart() {
    let false_findings = Scores::rate(|scores| {
        let baseline = scores.draw(30, 1.0);
        let test = |_| Difference::between(scores.draw(30, 1.0), baseline).p_value.unwrap();
        holm(&[(); 8].map(test)).iter().any(|&p| p < ALPHA)
    });
    assert!((0.01..ALPHA).contains(&false_findings), "{false_findings}");
}

#[test]
fn the_suggested_number_of_games_settles_four_times_in_five() {
    let truth = Scores(Rng::seed_from_u64(1)).draw(200_000, 1.0);
    let deviation = truth.variance().unwrap().sqrt();
    let pilot = |scale: f64| Moments::new(10, truth.mean * scale, deviation * scale);
    let games = Difference::between(pilot(1.3), pilot(1.0)).size_to_settle(1).unwrap();
    let power = Scores::rate(|scores| {
        Difference::between(scores.draw(games, 1.3), scores.draw(games, 1.0)).p_value < Some(ALPHA)
    });
    assert!((0.78..0.86).contains(&power), "{games} games: {power}");
}
