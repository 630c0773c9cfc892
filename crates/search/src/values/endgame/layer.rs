//! The kept afterstates of one tile sum.

use super::keys::scrambled;
use crate::values::memory::prefetch;

/// So many entries are compared at once, without a branch.
const RUN: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) key: u64,
    /// What play goes by, in the layer's unit: the chance of lasting the whole course, if the
    /// guide guesses right.
    pub(super) value: f32,
    /// The chance of ending the stretch if every afterstate that is not kept were lost.
    pub(super) bound: f32,
}

/// Where the entries with some hash lie.
pub(super) type Bucket = (u32, u32);

pub(super) struct Layer {
    /// By bucket, and then a run of blank ones.
    entries: Vec<Entry>,
    starts: Vec<u32>,
    /// The logarithm of the best value that play is likely to meet, which is the unit of all.
    pub(super) log_unit: f64,
    /// Its claim to room in the next pass.
    pub(super) claim: f32,
}

impl Layer {
    /// An entry and its share of the buckets.
    pub(super) const BYTES_AN_ENTRY: u64 = 19;

    pub(super) fn new(kept: &[Entry], log_unit: f64, claim: f32) -> Self {
        let entries = vec![Entry::default(); kept.len() + RUN];
        let starts = vec![0; kept.len() * 2 / 3 + 2];
        let mut layer = Self { entries, starts, log_unit, claim };
        for entry in kept {
            let number = layer.bucket_number(entry.key);
            layer.starts[number] += 1;
        }
        for number in 1..layer.starts.len() {
            layer.starts[number] += layer.starts[number - 1];
        }
        // From the last to the first, so that a stored layer reads back in the same order.
        for entry in kept.iter().rev() {
            let number = layer.bucket_number(entry.key);
            layer.starts[number] -= 1;
            layer.entries[layer.starts[number] as usize] = *entry;
        }
        layer
    }

    pub(super) fn kept(&self) -> &[Entry] {
        &self.entries[..self.entries.len() - RUN]
    }

    #[inline]
    pub(super) fn find(&self, key: u64) -> Option<Entry> {
        Some(self.nearest(key, self.bucket(key))).filter(|entry| entry.key == key)
    }

    /// The bucket of a key, which memory is asked to fetch.
    #[inline(always)]
    pub(super) fn bucket(&self, key: u64) -> Bucket {
        let number = self.bucket_number(key);
        let (start, end) = (self.starts[number], self.starts[number + 1]);
        prefetch(&self.entries, start);
        prefetch(&self.entries, start + RUN as u32 - 1);
        (start, end)
    }

    /// The entry of a key, or else that of another.
    #[inline(always)]
    pub(super) fn nearest(&self, key: u64, (start, end): Bucket) -> Entry {
        let mut first = start as usize;
        loop {
            let run = &self.entries[first..first + RUN];
            let place: usize = (1..RUN).map(|it| it * usize::from(run[it].key == key)).sum();
            first += RUN;
            if first >= end as usize || run[place % RUN].key == key {
                return run[place % RUN];
            }
        }
    }

    #[inline(always)]
    fn bucket_number(&self, key: u64) -> usize {
        (((scrambled(key) >> 32) * (self.starts.len() as u64 - 1)) >> 32) as usize
    }
}
