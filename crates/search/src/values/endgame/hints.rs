//! Made-up afterstates, from which mass flows into the tables.
//!
//! Passes only improve play within the layouts that it already uses. So besides the starts, hints
//! all along the course lay the middling tiles in many ways, and play adopts the best of them.

use engine::{Rng, agent_rng};
use rand::RngExt as _;
use rand::seq::IndexedRandom as _;

use super::course::Course;
use super::keys::{LARGE, key};

/// Tiles from this exponent up are laid by the formation, and smaller ones are scattered.
const LEAST_LAID: u32 = 5;
/// There are hints wherever the laid tiles alone add up to the sum.
pub(super) const LAYERS_A_STATION: usize = 1 << (LEAST_LAID - 1);
const STARTS: usize = 256;
/// The chance that a hint lays a tile elsewhere than the formation does, unless that is large.
const STRAYING: f64 = 0.4;

impl Course {
    /// The keys that play starts from.
    pub(super) fn starts(&self) -> Vec<u64> {
        if let Some(start) = self.start {
            return vec![key(start.bits())];
        }
        self.made_up(self.layers().start, STARTS, 0.0, &mut agent_rng(0, 0))
    }

    pub(super) fn stations(&self) -> impl Iterator<Item = usize> + use<> {
        self.stretches().step_by(LAYERS_A_STATION)
    }

    /// The key of the formation itself, without small tiles.
    pub(super) fn outline(&self, station: usize) -> u64 {
        key(self.laid(station, 0.0, &mut agent_rng(0, 0)))
    }

    /// Keys at a station, or a few layers after it.
    pub(super) fn hints(&self, station: usize, count: usize, rng: &mut Rng) -> Vec<u64> {
        self.made_up(station, count, STRAYING, rng)
    }

    fn made_up(&self, station: usize, count: usize, straying: f64, rng: &mut Rng) -> Vec<u64> {
        (0..count).map(|_| key(filled(self.laid(station, straying, rng), rng))).collect()
    }

    /// The large tiles of a layer, and those that add up to the rest of its sum, from the largest down.
    fn laid(&self, layer: usize, straying: f64, rng: &mut Rng) -> u64 {
        let large = self.large as usize + (layer >> (self.goal - 1));
        let rest =
            (LEAST_LAID..self.goal).rev().filter(|exponent| layer >> (exponent - 1) & 1 == 1);
        let mut bits = 0;
        for exponent in std::iter::repeat_n(LARGE, large).chain(rest) {
            let is_free = |cell: &u8| bits & at(*cell, 0xF) == 0;
            let strays = exponent < LARGE && rng.random_bool(straying);
            let own = self.formation.iter().copied().find(is_free).filter(|_| !strays);
            // A tile that strays lies at the top, or below another, so it stays put in a move up.
            let rests = |cell: &u8| *cell < 4 || !is_free(&(cell - 4));
            let others: Vec<_> = (0..12).filter(is_free).filter(rests).collect();
            bits |= own.or_else(|| others.choose(rng).copied()).map_or(0, |it| at(it, exponent));
        }
        bits
    }
}

fn at(cell: u8, exponent: u32) -> u64 {
    u64::from(exponent) << (4 * (cell % 16))
}

/// Scatters small tiles, mostly toward the top. The last cell stays empty for the spawn.
fn filled(laid: u64, rng: &mut Rng) -> u64 {
    const CHANCE_BY_ROW: [f64; 4] = [0.95, 0.95, 0.7, 0.2];
    const EXPONENTS: [u32; 8] = [1, 1, 1, 2, 2, 2, 3, 3];
    (0..15).fold(laid, |bits, cell| {
        let is_filled = rng.random_bool(CHANCE_BY_ROW[usize::from(cell / 4)]);
        let tile = at(cell, EXPONENTS[rng.random_range(0..EXPONENTS.len())]);
        if is_filled && bits & at(cell, 0xF) == 0 { bits | tile } else { bits }
    })
}
