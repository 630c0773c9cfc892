//! False verdicts between equal recipes, simulated. `--nocapture` shows the rates.

use engine::Rng;
use rand::{RngExt, SeedableRng};

use super::{Summary, Verdict, testing};
use crate::analysis::reading::{Agent, Games, Measure};
use crate::base::metric::Metric;
use crate::base::stats::ALPHA;

const TRIALS: u32 = 2000;

/// Three trainings whose levels vary by up to a fifth. Scores are skewed, as those of 2048 are.
fn recipe(rng: &mut Rng, first_training: usize, games_each: usize) -> Summary {
    let mut games = Games::default();
    for training in first_training..first_training + 3 {
        let level = 1.0 + 0.2 * (rng.random::<f64>() - rng.random::<f64>());
        for _ in 0..games_each {
            let game = games.count();
            games.set(game, Measure::Score, level * rng.random_range(12.0..15.0_f64).exp2());
            games.set(game, Measure::Training, training as f64);
        }
    }
    Summary::new(Agent::default(), games).unwrap()
}

#[test]
fn equal_recipes_get_a_verdict_at_most_once_in_twenty() {
    let mut rng = Rng::seed_from_u64(2048);
    for games in [50, 500] {
        let has_verdict = |_: &u32| {
            let agents = [0, 3].map(|first| recipe(&mut rng, first, games));
            testing::family(&[(1, 0)], &agents, Metric::Score)[0].1.verdict
                != Verdict::NotEstablished
        };
        let rate = (0..TRIALS).filter(has_verdict).count() as f64 / f64::from(TRIALS);
        println!("{games} games a training: {rate} of {TRIALS} trials");
        assert!((0.01..=ALPHA).contains(&rate));
    }
}
