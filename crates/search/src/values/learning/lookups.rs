//! Finding the weights of afterstates, apart from reading them, so that memory has time to answer.

use engine::Afterstate;
use fearless_simd::{f32x4, f32x8, prelude::*, u8x16, u8x32, u32x8, u64x2};

use super::patterns::Patterns;
use crate::values::memory::prefetch;

/// The indices of one pattern's weights, one for each symmetry.
pub(super) type Indices = [u32; 8];

/// The weight indices of some afterstates.
#[derive(Default)]
pub(super) struct Lookups {
    /// It only grows, so that no call pays for clearing it.
    room: Vec<Indices>,
    length: usize,
}

impl Lookups {
    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, patterns: &Patterns, afters: &[Afterstate]) {
        self.length = afters.len() * patterns.len();
        if self.room.len() < self.length {
            self.room.resize(self.length, [0; 8]);
        }
        for (number, &after) in afters.iter().enumerate() {
            find_one(simd, patterns, after, &mut self.room[number * patterns.len()..]);
        }
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Indices] {
        &self.room[..self.length]
    }

    /// The indices of the afterstate with this number.
    #[inline(always)]
    pub(super) fn of(&self, number: usize, patterns: &Patterns) -> &[Indices] {
        &self.room[number * patterns.len()..][..patterns.len()]
    }
}

/// Lookups that will be read soon. They are asked of memory a few at a time: in one burst, the
/// requests would wait for each other instead of overlapping with other work.
pub(super) struct Upcoming<'a>(std::slice::Iter<'a, Indices>);

impl<'a> Upcoming<'a> {
    /// How many steps ahead of the reading to be, where the same lookups are read in order.
    pub(super) const LEAD: usize = 32;

    #[inline(always)]
    pub(super) fn new(lookups: &'a [Indices]) -> Self {
        Self(lookups.iter())
    }

    /// Asks for the next eight entries of `table`. False if there were none left.
    #[inline(always)]
    pub(super) fn step<T>(&mut self, table: &[T]) -> bool {
        let Some(indices) = self.0.next() else { return false };
        indices.iter().for_each(|&index| prefetch(table, index));
        true
    }

    /// Asks for the next eight entries of two tables.
    #[inline(always)]
    pub(super) fn step_both<A, B>(&mut self, first: &[A], second: &[B]) {
        for &index in self.0.next().into_iter().flatten() {
            prefetch(first, index);
            prefetch(second, index);
        }
    }
}

/// The value that these weights add up to. `between` is called before each pattern.
///
/// The order of the additions is part of what a recipe means, since it decides the last bits.
#[inline(always)]
pub(super) fn sum<S: Simd>(
    simd: S,
    indices: &[Indices],
    weight: impl Fn(usize) -> f32,
    mut between: impl FnMut(),
) -> f32 {
    let mut totals = f32x4::splat(simd, 0.0);
    for indices in indices {
        between();
        let found = f32x8::from_fn(simd, |lane| weight(indices[lane] as usize));
        let (low, high) = simd.split_f32x8(found);
        totals += low + high;
    }
    (totals[0] + totals[2]) + (totals[1] + totals[3])
}

/// With a byte for each cell, two shuffles fetch a pattern in all of its symmetries.
#[inline(always)]
fn find_one<S: Simd>(simd: S, patterns: &Patterns, after: Afterstate, indices: &mut [Indices]) {
    let even: u8x16<S> = u64x2::splat(simd, after.bits()).bitcast();
    let odd: u8x16<S> = u64x2::splat(simd, after.bits() >> 4).bitcast();
    let cells = u8x32::block_splat(even.zip_low(odd) & 0xF);
    for (pattern, indices) in patterns.iter().zip(indices) {
        let [low, high] = &pattern.shuffles;
        let low: u32x8<S> = cells.swizzle_dyn_within_blocks(*low).bitcast();
        let high: u32x8<S> = cells.swizzle_dyn_within_blocks(*high).bitcast();
        let digits = (low | high << 4) & pattern.digit_mask;
        let (mask, distance) = pattern.regrouping;
        let moved = (digits ^ digits >> distance) & mask;
        ((digits ^ moved ^ moved << distance) + pattern.offset).store_array(indices);
    }
}
