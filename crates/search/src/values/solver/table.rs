//! Hash tables of the keys of one layer, which a pass keeps only while it is near that layer.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// No key has it, since a solvable board never holds a 32768.
const VACANT: u32 = u32::MAX;

/// Keys that any number of threads can add to.
#[derive(Default)]
pub(super) struct KeySet(Vec<AtomicU32>);

impl KeySet {
    /// Empties it, and makes room for `count` keys.
    pub(super) fn reset(&mut self, count: usize) {
        refill(&mut self.0, count + 1, || AtomicU32::new(VACANT));
    }

    /// Adds each key, and keeps the items of those that were new.
    pub(super) fn keep_new<T: Copy>(&self, mut keys: Vec<u32>, items: &mut Vec<T>) {
        // Most known keys are in their first slot. Dropping those takes no branch, and leaves the
        // branches of the rest easy to predict.
        let mut kept = 0;
        for index in 0..keys.len() {
            let key = keys[index];
            (keys[kept], items[kept]) = (key, items[index]);
            kept += usize::from(self.0[slot(key, 0, self.0.len())].load(Relaxed) != key);
        }
        items.truncate(kept);
        let mut keys = keys.into_iter();
        items.retain(|_| keys.next().is_some_and(|key| self.insert(key)));
    }

    #[inline]
    fn insert(&self, key: u32) -> bool {
        for attempt in 0.. {
            let slot = &self.0[slot(key, attempt, self.0.len())];
            let found = slot.load(Relaxed);
            if found == VACANT && slot.compare_exchange(VACANT, key, Relaxed, Relaxed).is_ok() {
                return true;
            } else if slot.load(Relaxed) == key {
                break;
            }
        }
        false
    }
}

/// An item for each key, side by side so that finding it misses the cache only once.
#[derive(Default)]
pub(super) struct Table<T: Copy>(Vec<Slot<T>>);

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<T>(u32, T);

impl<T: Copy + Default> Table<T> {
    /// Replaces all that it holds.
    pub(super) fn reset(&mut self, keys: &[u32], items: impl IntoIterator<Item = T>) {
        let (slots, count) = (&mut self.0, 5 * keys.len() / 2 + 1);
        refill(slots, count, || Slot(VACANT, T::default()));
        for (&key, item) in keys.iter().zip(items) {
            let mut attempt = 0;
            while slots[slot(key, attempt, count)].0 != VACANT {
                attempt += 1;
            }
            slots[slot(key, attempt, count)] = Slot(key, item);
        }
    }

    /// Puts the item of each key at its place among `items`.
    ///
    /// All keys try a slot, and those that miss try their next, so no branch waits for memory.
    pub(super) fn find(&self, mut keys: Vec<u32>, mut places: Vec<u32>, items: &mut [T]) {
        for attempt in 0..self.0.len() {
            let (mut misses, places) = (0, &mut places[..keys.len()]);
            for index in 0..keys.len() {
                let (key, place) = (keys[index], places[index]);
                let Slot(found, item) = self.0[slot(key, attempt, self.0.len())];
                (items[place as usize], keys[misses], places[misses]) = (item, key, place);
                misses += usize::from(found != key);
            }
            if misses == 0 {
                return;
            }
            keys.truncate(misses);
        }
        unreachable!("the first pass listed every afterstate")
    }
}

/// Keeps the memory, since the system takes long to hand out more, but not much more than is needed.
fn refill<T>(slots: &mut Vec<T>, count: usize, vacant: impl Fn() -> T) {
    slots.clear();
    slots.shrink_to(count + count / 2);
    slots.reserve_exact(count);
    slots.resize_with(count, vacant);
}

/// Where to look for a key.
#[inline(always)]
fn slot(key: u32, attempt: usize, slots: usize) -> usize {
    let mixed = u64::from(key.wrapping_mul(0x9E37_79B1));
    let slot = ((mixed * slots as u64) >> 32) as usize + attempt;
    if slot < slots { slot } else { slot - slots }
}
