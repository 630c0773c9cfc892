//! What the tables make of some afterstates of one layer.

use std::hint::select_unpredictable as select;

use super::guide::LANES;
use super::keys::{LARGE, cells_from, key, masked_from};
use super::layer::Bucket;
use super::tables::Tables;

/// The best of several guesses is likely too high, and play would seek out such errors. So a guess
/// loses this share.
const COST_OF_A_GUESS: f32 = 0.002;
/// For exploring, its regret counts for less, or play would never try a layout that is new.
const DARING: f32 = 0.5;
/// A new goal mostly merges with a large tile, and only sometimes starts the next stretch. So much
/// of its worth depends on how well that would go.
const HEED: f32 = 0.25;

#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    /// What play goes by.
    pub(super) value: f32,
    /// A daring value, which says what is worth exploring.
    pub(super) hope: f32,
    pub(super) bound: f32,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u32)]
pub(super) enum Source {
    #[default]
    Guessed,
    Kept,
    /// The course is over.
    Won,
}

#[derive(Default)]
pub(super) struct Appraisal {
    /// The afterstates, which become their keys.
    pub(super) keys: Vec<u64>,
    pub(super) worths: Vec<Worth>,
    /// Which of them are worth a guess, if they are not kept.
    pub(super) wanted: Vec<bool>,
    layer: usize,
    /// The layer's unit, in that of the worths.
    unit: f32,
    /// The places of those that have just made a goal.
    made: Vec<usize>,
    buckets: Vec<Bucket>,
    unknown: Vec<u32>,
}

impl Appraisal {
    /// Values the afterstates that are kept or won, in a unit. The others get 0.
    #[inline(always)]
    pub(super) fn look_up(&mut self, tables: &Tables, number: usize, log_unit: f64) {
        let (course, layer) = (&tables.course, &tables.layers[number]);
        (self.layer, self.unit) = (number, libm::exp(layer.log_unit - log_unit) as f32);
        self.wanted.clear();
        self.wanted.resize(self.keys.len(), false);
        self.made.clear();
        for (place, bits) in self.keys.iter_mut().enumerate() {
            let masked = masked_from(*bits, course.goal);
            if masked != *bits {
                *bits = masked;
                self.made.push(place);
                self.wanted[place] = true;
            }
        }
        for bits in &mut self.keys {
            *bits = key(*bits);
        }
        self.buckets.clear();
        self.buckets.extend(self.keys.iter().map(|&key| layer.bucket(key)));
        self.worths.resize(self.keys.len(), Worth::default());
        for ((worth, &key), &bucket) in self.worths.iter_mut().zip(&self.keys).zip(&self.buckets) {
            let entry = layer.nearest(key, bucket);
            let value = entry.value * self.unit;
            let kept = Worth { value, hope: value, bound: entry.bound, source: Source::Kept };
            *worth = select(entry.key == key, kept, Worth::default());
        }
        let value = libm::exp(-log_unit).min(1e30) as f32;
        for &place in &self.made {
            if cells_from(self.keys[place], LARGE).count_ones() == course.large_at_end() {
                self.worths[place] = Worth { value, hope: value, bound: 1.0, source: Source::Won };
            }
        }
    }

    /// Guesses at the others that are wanted, and completes the worths.
    #[inline(always)]
    pub(super) fn guess(&mut self, tables: &Tables) {
        self.unknown.resize(self.keys.len() + 1, 0);
        let mut count = 0;
        for (place, (worth, &is_wanted)) in self.worths.iter().zip(&self.wanted).enumerate() {
            self.unknown[count] = place as u32;
            count += usize::from(is_wanted & (worth.source == Source::Guessed));
        }
        let guide = &tables.guides[tables.course.guide_of(self.layer)];
        for places in self.unknown[..count].chunks(LANES) {
            let mut keys = [0; LANES];
            keys.iter_mut().zip(places).for_each(|(key, &place)| *key = self.keys[place as usize]);
            for (regret, &place) in guide.regrets(&keys, self.layer).into_iter().zip(places) {
                let worth = &mut self.worths[place as usize];
                worth.value = self.unit * (1.0 - COST_OF_A_GUESS) / (1.0 + tables.caution * regret);
                worth.hope = self.unit / (1.0 + DARING * regret);
            }
        }
        for &place in &self.made {
            let worth = &mut self.worths[place];
            if worth.source != Source::Won {
                let heeded = |it| (1.0 - HEED) * self.unit + HEED * it;
                (worth.value, worth.hope) = (heeded(worth.value), heeded(worth.hope));
            }
        }
    }
}
