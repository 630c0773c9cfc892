//! Learning from a finished stretch of play, from its last afterstate to its first.

use engine::Afterstate;
use fearless_simd::{f32x8, prelude::*};

use super::lookups::{Indices, Lookups, Upcoming, sum};
use super::patterns::Patterns;
use super::recipe::Recipe;
use super::steering;
use crate::values::memory::Number;

/// Afterstates whose lookups are found together: few enough to stay in the nearest cache.
const CHUNK: usize = 64;

/// The tables that all threads update.
pub(super) struct SharedWeights<'a, N> {
    pub(super) patterns: &'a Patterns,
    pub(super) weights: &'a [N],
    /// For each weight, the sum of its errors and of their sizes. Empty for plain TD.
    pub(super) coherence: &'a [[N; 2]],
}

/// What changes as training goes on.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) rate: f32,
    /// How much of its [loss](steering::loss) an afterstate still bears.
    pub(super) steering: f32,
}

impl<'a, N: Number> SharedWeights<'a, N> {
    pub(super) fn new(patterns: &'a Patterns, weights: &'a [N], coherence: &'a [N]) -> Self {
        Self { patterns, weights, coherence: coherence.as_chunks().0 }
    }

    /// Moves each value toward its λ-return. `rewards` are those on the way into `afters`, and
    /// both run from the end of the game to its start.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(
        &self,
        simd: S,
        recipe: &Recipe,
        Pace { rate, steering }: Pace,
        afters: &[Afterstate],
        rewards: &[f32],
        lookups: &mut Lookups,
    ) {
        // A copy, which the compiler knows that no write to a weight can change.
        let this = Self { ..*self };
        let patterns = this.patterns;
        let lambda = recipe.lambda as f32;
        // A weight that a value takes twice is also updated twice.
        let repeats = patterns.repeats() as f32;
        let (rate, mut target) = (rate / repeats, 0.0);
        for (afters, rewards) in afters.chunks(CHUNK).zip(rewards.chunks(CHUNK)) {
            lookups.find(simd, patterns, afters);
            let mut upcoming = Upcoming::new(lookups.all());
            let mut preload = || match this.coherence {
                [] => _ = upcoming.step(this.weights),
                _ => upcoming.step_both(this.weights, this.coherence),
            };
            (0..Upcoming::LEAD).for_each(|_| preload());
            for (number, reward) in rewards.iter().enumerate() {
                let indices = lookups.of(number, patterns);
                let value = sum(simd, indices, |index| this.weights[index].read(), || ());
                if steering > 0.0 {
                    target *= 1.0 - steering * steering::loss(recipe, afters[number]);
                }
                let error = target - value;
                let step = error * rate / (8 * patterns.len()) as f32;
                let mut changes = f32x8::splat(simd, 0.0);
                for indices in indices {
                    preload();
                    changes += this.update(simd, indices, error, step);
                }
                // At a rate above 1 a value overshoots its target, which must not be handed on.
                let change = (repeats * total(changes)).max(error.min(0.0)).min(error.max(0.0));
                let value = if recipe.corrected { value + change } else { value };
                target = reward + lambda * target + (1.0 - lambda) * value;
            }
        }
    }

    /// Moves eight weights by `step`, or by less where their errors have cancelled, and returns
    /// the changes.
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, &indices: &Indices, error: f32, step: f32) -> f32x8<S> {
        let changes = match self.coherence {
            [] => f32x8::splat(simd, step),
            _ => self.record(simd, indices, error) * step,
        };
        for (index, change) in indices.into_iter().zip(changes.to_array()) {
            let weight = &self.weights[index as usize];
            weight.write(weight.read() + change);
        }
        changes
    }

    /// Adds an error to the sums of eight weights, and returns how well the earlier ones agreed.
    #[inline(always)]
    fn record<S: Simd>(&self, simd: S, indices: Indices, error: f32) -> f32x8<S> {
        // One by one, since two symmetries may share a weight.
        let (mut sums, mut sizes) = ([0.0; 8], [0.0; 8]);
        for (lane, index) in indices.into_iter().enumerate() {
            let [sum, size] = &self.coherence[index as usize];
            (sums[lane], sizes[lane]) = (sum.read(), size.read());
            sum.write(sums[lane] + error);
            size.write(sizes[lane] + error.abs());
        }
        let ratios = f32x8::load_array(simd, sums).abs() / f32x8::load_array(simd, sizes);
        // The 0/0 of an untouched weight fails the comparison too.
        let one = f32x8::splat(simd, 1.0);
        ratios.simd_lt(one).select(ratios, one)
    }
}

/// Added in a fixed order, so that every processor gives the same bits.
#[inline(always)]
fn total<S: Simd>(lanes: f32x8<S>) -> f32 {
    let (low, high) = lanes.split();
    let halves = low + high;
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}
