//! Values that have been searched already. Many spawns slide into the same afterstate.

use engine::Afterstate;

use crate::agents::slots::slot_of;

#[derive(Clone, Copy, Default)]
struct Entry {
    after: Afterstate,
    /// 0 in an unused entry.
    depth: u32,
    value: f32,
}

/// The memory that a table of so many entries takes.
pub(super) fn bytes(entries: usize) -> u64 {
    (entries * size_of::<Entry>()) as u64
}

/// A newer entry replaces an older one. Entries last from move to move, but not from game to game.
pub(super) struct Transpositions {
    entries: Vec<Entry>,
}

impl Transpositions {
    pub(super) fn new(entries: usize) -> Self {
        Self { entries: vec![Entry::default(); entries] }
    }

    pub(super) fn clear(&mut self) {
        self.entries.fill(Entry::default());
    }

    /// Only the same depth will do: a heuristic's values at different depths do not compare.
    #[inline]
    pub(super) fn get(&self, after: Afterstate, depth: u32) -> Option<f32> {
        let entry = self.entries.get(self.slot(after, depth))?;
        (entry.after == after && entry.depth == depth).then_some(entry.value)
    }

    #[inline]
    pub(super) fn insert(&mut self, after: Afterstate, depth: u32, value: f32) {
        let slot = self.slot(after, depth);
        if let Some(entry) = self.entries.get_mut(slot) {
            *entry = Entry { after, depth, value };
        }
    }

    #[inline]
    fn slot(&self, after: Afterstate, depth: u32) -> usize {
        slot_of(after.bits().wrapping_add(u64::from(depth) << 60), self.entries.len())
    }
}
