//! A network's values for a search, which asks for most afterstates more than once.
//!
//! Spawns in one row often slide into the same afterstate, and a search goes over much the same
//! ground after each move. About three in five are recalled, which changes no value.

use std::hint::select_unpredictable;
use std::sync::Arc;

use engine::Afterstate;

use super::lookups::Lookups;
use super::network::Network;

/// The most afterstates that are remembered: few enough to stay in a near cache.
const CAPACITY: usize = 2048;
const SLOTS: usize = 2 * CAPACITY;

pub(crate) struct Recall {
    network: Arc<Network>,
    lookups: Lookups,
    /// The first `count` are the afterstates that were looked up, in order, and their values.
    afters: Box<[Afterstate; CAPACITY]>,
    values: Box<[f32; CAPACITY]>,
    count: usize,
    /// By the hash of an afterstate, its place among those. It may be stale, or another's.
    slots: Box<[u16; SLOTS]>,
    /// Those of the afterstates that are being asked for.
    places: Vec<u16>,
}

impl Recall {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        Self {
            network,
            lookups: Lookups::default(),
            afters: Box::new([Afterstate::default(); CAPACITY]),
            values: Box::new([0.0; CAPACITY]),
            count: 0,
            slots: Box::new([0; SLOTS]),
            places: Vec::new(),
        }
    }

    pub(crate) fn fill(&mut self, afters: &[Afterstate], values: &mut [f32]) {
        for (afters, values) in afters.chunks(CAPACITY).zip(values.chunks_mut(CAPACITY)) {
            let first = if self.count + afters.len() > CAPACITY { 0 } else { self.count };
            self.count = self.place(afters, first);
            let new = first..self.count;
            self.network.evaluate(
                &self.afters[new.clone()],
                &mut self.lookups,
                &mut self.values[new],
            );
            for (value, &place) in values.iter_mut().zip(&self.places) {
                *value = self.values[usize::from(place) % CAPACITY];
            }
        }
    }

    /// Finds each afterstate among the first `count`, or adds it, and returns the new count.
    /// Which of the two happens is hard to predict, so it takes no branch.
    fn place(&mut self, afters: &[Afterstate], mut count: usize) -> usize {
        let (known, slots) = (&mut *self.afters, &mut *self.slots);
        self.places.clear();
        self.places.extend(afters.iter().map(|&after| {
            let hash = after.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2());
            let slot = &mut slots[hash as usize];
            let place = usize::from(*slot) % CAPACITY;
            let is_known = (place < count) & (known[place] == after);
            known[count] = after;
            *slot = select_unpredictable(is_known, place, count) as u16;
            count += usize::from(!is_known);
            *slot
        }));
        count
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::values::learning::{Recipe, Trainer};

    #[test]
    fn it_gives_the_networks_own_values_whatever_was_asked_before() {
        let recipe = Recipe::new([("patterns", "012 45"), ("episodes", "50")]).unwrap();
        let mut trainer = Trainer::new(recipe, u64::MAX).unwrap();
        trainer.train_block(1, &Default::default()).unwrap();
        let network = Arc::new(trainer.into_network());
        let (mut recall, mut rng) = (Recall::new(network.clone()), engine::agent_rng(1, 0));
        for length in [1, 0, 60, CAPACITY, 3, CAPACITY - 1, 1, 1, 3 * CAPACITY + 5, 700, 700, 700] {
            for cells in [0x0033, 0x1_1333, 0x3333_3333] {
                let afters = (0..length).map(|_| Afterstate::from_bits(rng.next_u64() & cells));
                let (afters, mut values) = (Vec::from_iter(afters), vec![f32::NAN; length]);
                recall.fill(&afters, &mut values);
                assert!(afters.iter().map(|&after| network.value(after)).eq(values), "{length}");
            }
        }
    }
}
