//! CMA-ES over the unit cube, a whole generation at a time.

use std::ops::Range;

use cmaes::{CMAESOptions, DVector, Mode};

use crate::base::error::{Error, Result};

/// The spread of the first generation, as a share of each range.
const FIRST_STEP: f64 = 0.25;
/// Under noise the spread drifts. Points that are too close differ by luck alone, so the search
/// stalls, and points that are too far apart say nothing of the centre. It then starts anew there.
const SPREADS: Range<f64> = 0.05..0.4;

/// A point of the cube: a share of each range.
pub(super) type Point = Vec<f64>;

/// The library asks for one value at a time, but the games of a whole generation should share the
/// threads. It is seeded and cheap, so it is run again from its start, on the values told so far,
/// to learn which points it asks for next.
pub(super) struct Evolution {
    seed: u64,
    /// That of each generation so far, and of the next.
    centres: Vec<Point>,
    /// The generation in which the search last started, and the merits of each since.
    start: usize,
    merits: Vec<Vec<f64>>,
}

impl Evolution {
    pub(super) fn new(start: Point, seed: u64) -> Self {
        Self { seed, centres: vec![start], start: 0, merits: Vec::new() }
    }

    /// The points of the next generation.
    pub(super) fn ask(&self) -> Result<Vec<Point>> {
        Ok(self.replay()?.2)
    }

    /// Takes the merit of each point that was asked for. Higher is better.
    pub(super) fn tell(&mut self, merits: Vec<f64>) -> Result<()> {
        self.merits.push(merits);
        let (centre, spread, _) = self.replay()?;
        self.centres.push(centre);
        if !SPREADS.contains(&spread) {
            (self.start, self.merits) = (self.centres.len() - 1, Vec::new());
        }
        Ok(())
    }

    /// The mean of the last third of the centres. A single one, like the best point, is partly luck.
    pub(super) fn best(&self) -> Point {
        let late = &self.centres[self.centres.len() * 2 / 3..];
        let mean = |axis| late.iter().map(|centre| centre[axis]).sum::<f64>() / late.len() as f64;
        (0..late[0].len()).map(mean).collect()
    }

    /// The next generation's centre, its largest spread, and its points.
    fn replay(&self) -> Result<(Point, f64, Vec<Point>)> {
        let (mut told, mut asked) = (self.merits.iter().flatten(), Vec::new());
        let objective = |point: &DVector<f64>| {
            told.next().copied().unwrap_or_else(|| {
                asked.push(mirrored(point));
                0.0
            })
        };
        let options = CMAESOptions::new(self.centres[self.start].clone(), FIRST_STEP);
        let seed = self.seed ^ (self.start as u64) << 32;
        let built = options.mode(Mode::Maximize).seed(seed).build(objective);
        let mut search = built.map_err(|cause| Error::failed(format!("CMA-ES: {cause:?}")))?;
        // Its reasons to stop early assume values without noise, and are not heeded.
        self.merits.iter().for_each(|_| drop(search.next()));
        let spread = search.sigma() * search.eigenvalues().max().sqrt();
        let centre = mirrored(search.mean());
        drop(search.next());
        drop(search);
        Ok((centre, spread, asked))
    }
}

/// The search is unbounded, so the cube's walls act as mirrors. Cutting values off there would
/// make all the space beyond a wall look equally good.
fn mirrored(point: &DVector<f64>) -> Point {
    point.iter().map(|share| 1.0 - (share.rem_euclid(2.0) - 1.0).abs()).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn search(
        start: Point,
        seed: u64,
        generations: u32,
        mut merit: impl FnMut(&Point) -> f64,
    ) -> Point {
        let mut evolution = Evolution::new(start, seed);
        for _ in 0..generations {
            let points = evolution.ask().unwrap();
            assert!(points.iter().flatten().all(|share| (0.0..=1.0).contains(share)));
            evolution.tell(points.iter().map(&mut merit).collect()).unwrap();
        }
        evolution.best()
    }

    #[test]
    fn it_finds_a_peak() {
        let merit = |at: &Point| -(at[0] - 0.8).powi(2) - 10.0 * (at[1] - 0.2).powi(2) + at[2];
        let best = search(vec![0.5; 3], 7, 40, merit);
        let misses = best.iter().zip([0.8, 0.2, 1.0]).map(|(found, peak)| (found - peak).abs());
        assert!(misses.fold(0.0, f64::max) < 0.1, "{best:?}");
    }

    #[test]
    fn noise_does_not_stall_it_on_a_slope_that_levels_off() {
        let stalls = |&seed: &u64| {
            let mut rng = engine::Rng::seed_from_u64(seed);
            let merit = |at: &Point| rng.random_range(-0.4..0.4) - 0.01f64.powf(1.0 - at[0]);
            search(vec![1.0], seed, 100, merit)[0] > 0.5
        };
        assert!((0..12).filter(stalls).count() <= 1);
    }
}
