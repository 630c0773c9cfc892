//! A small network that guesses at the afterstates that are not kept.
//!
//! It predicts a regret: the odds against an afterstate doing as well as the best of its layer. Its
//! weights add up to the logarithm, so it tells small risks apart as well as large ones.

use std::array::from_fn;
use std::io;

use engine::{Board, Size};

use super::keys::{GOLDEN, cells_from, masked_from, scrambled, tiles_from};
use crate::values::memory::Floats;

/// Afterstates that are looked up together, in vector lanes.
pub(super) const LANES: usize = 16;

/// Sets of cells that are each looked up in all eight images, and carry over between formations.
const PATTERNS: [u64; 4] = [0x00FF_FFFF, 0x00FF_FFFF << 16, 0x0FFF_0FFF, 0x0FFF_0FFF << 16];
/// The other features see where the larger tiles lie, and some see a few cells or the layer too.
const IN_CONTEXT: usize = 8;
const FEATURES: usize = IN_CONTEXT + 8 * PATTERNS.len();
/// For each of those and then each pattern, the low bits of two cells. They choose a weight within
/// a cache line, since small tiles change most.
#[rustfmt::skip]
const NEAR: [u64; IN_CONTEXT + PATTERNS.len()] = [
    0, 0, 0, 0, 0x33 << 40, 0x33 << 52, 0x33 << 40, 0x33 << 56,
    0x33 << 8, 0x33 << 24, 0x33 << 4, 0x33 << 36,
];

/// Regrets below this are not worth telling apart, and nor are values below that.
const LEAST_REGRET: f32 = 0.001;
const LEAST_VALUE: f32 = 0.02;
const RATE: f32 = 0.2;
/// A regret far above its guess counts as only so many times too large.
const LARGEST_SURPRISE: f32 = 5.0;

type Lanes<T> = [T; LANES];
type Places = [Lanes<u32>; FEATURES];

pub(super) struct Guide {
    /// A power of two of them, which all features share by hashing. Each counts halvings of regret.
    pub(super) weights: Floats,
}

impl Guide {
    /// The number of weights for a table of this many positions.
    pub(super) fn length_for(positions: u64) -> u64 {
        positions.clamp(1 << 8, 1 << 22).next_power_of_two()
    }

    pub(super) fn new(positions: u64) -> io::Result<Self> {
        Ok(Self { weights: Floats::zeroed(Self::length_for(positions))? })
    }

    /// Makes the first guesses prefer the formation of this key.
    pub(super) fn favour(&mut self, key: u64) {
        // These two features see the formation, and nothing else.
        for places in &self.places(&[key; LANES], &[0; LANES])[..2] {
            self.weights.numbers_mut()[places[0] as usize] = 1.0;
        }
    }

    #[inline(always)]
    pub(super) fn regrets(&self, keys: &Lanes<u64>, layer: usize) -> Lanes<f32> {
        self.regrets_at(keys, &self.places(keys, &[layer as u64; LANES]))
    }

    /// Moves the guesses toward `values`, each of which is in the unit of its layer.
    #[inline(always)]
    pub(super) fn learn(&mut self, keys: &Lanes<u64>, layers: &Lanes<u64>, values: &Lanes<f32>) {
        let places = self.places(keys, layers);
        let guesses = self.regrets_at(keys, &places);
        let steps: Lanes<f32> = from_fn(|lane| {
            let regret =
                (1.0 - values[lane]).max(0.0) / (values[lane] + LEAST_VALUE) + LEAST_REGRET;
            // This error is 0 on average where the guess is the mean regret, and not that of its log.
            (1.0 - (regret / guesses[lane]).min(LARGEST_SURPRISE)) * RATE / FEATURES as f32
        });
        let weights = self.weights.numbers_mut();
        for places in &places {
            places.iter().zip(steps).for_each(|(&place, step)| weights[place as usize] += step);
        }
    }

    #[inline(always)]
    fn places(&self, keys: &Lanes<u64>, layers: &Lanes<u64>) -> Places {
        let (mut contexts, mut images) = ([[0; LANES]; IN_CONTEXT], [[0; LANES]; 8]);
        for lane in 0..LANES {
            // Most features take a 512 for a large tile, so that two stretches learn from each other.
            let key = masked_from(keys[lane], 9);
            let (from_64, layer) = (tiles_from(key, 6), scrambled(layers[lane] + 1));
            let seen = [
                tiles_from(keys[lane], 9),
                from_64,
                from_64 ^ layer,
                tiles_from(key, 4) ^ layer,
                from_64 | key & 0x00FF_00FF << 24,
                from_64 | key & 0x00FF_00FF << 36,
                from_64 | key & 0xFFFF << 32,
                from_64 | key & 0xFFFF << 48,
            ];
            let turned = Board::from_bits(key).symmetries(Size::STANDARD);
            for number in 0..8 {
                (contexts[number][lane], images[number][lane]) =
                    (seen[number], turned[number].bits());
            }
        }
        let shift = 64 - self.weights.numbers().len().trailing_zeros();
        let mut places = [[0; LANES]; FEATURES];
        for (feature, places) in places.iter_mut().enumerate() {
            let (seen, cells, kind, stir) = match feature.checked_sub(IN_CONTEXT) {
                None => (&contexts[feature], u64::MAX, feature, u64::MAX),
                Some(it) => (&images[it % 8], PATTERNS[it / 8], IN_CONTEXT + it / 8, 0),
            };
            let (near, salt) = (NEAR[kind], (kind as u64).wrapping_mul(0xA076_1D64_78BD_642F));
            for (place, seen) in places.iter_mut().zip(seen) {
                let (far, low) =
                    (seen & cells & !near ^ salt, (seen & near) >> (near.trailing_zeros() % 64));
                let line = (far ^ far >> 29 & stir).wrapping_mul(GOLDEN) >> shift;
                *place = (line ^ (low | low >> 2) & 15) as u32;
            }
        }
        places
    }

    #[inline(always)]
    fn regrets_at(&self, keys: &Lanes<u64>, places: &Places) -> Lanes<f32> {
        let mut regrets = sums(self.weights.numbers(), places);
        for (regret, &key) in regrets.iter_mut().zip(keys) {
            // Before it has learned anything, it likes empty cells.
            let halvings = *regret + (6.0 - 0.5 * cells_from(key, 1).count_ones() as f32);
            // Close to a power of two, and the same on every machine.
            let bits = (127.0 - halvings.clamp(-8.0, 30.0)) * (1 << 23) as f32;
            *regret = f32::from_bits(bits as i32 as u32);
        }
        regrets
    }
}

/// Inlined among wide vectors, this would gather, which is slower than loading one by one.
#[inline(never)]
fn sums(weights: &[f32], places: &Places) -> Lanes<f32> {
    let last = weights.len() - 1;
    let (weights, mut sums) = (&weights[..=last], [0.0; LANES]);
    for places in places {
        for lane in 0..LANES {
            sums[lane] += weights[places[lane] as usize & last];
        }
    }
    sums
}
