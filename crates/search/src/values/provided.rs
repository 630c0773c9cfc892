//! What a [`Setup`] holds, by its type.

use super::learning::Network;
use super::solver::Solution;
use crate::contract::setup::{Need, NetworkSource, Setup};

impl Setup {
    /// The networks that were provided, in the order of their sources.
    pub fn networks(&self) -> impl Iterator<Item = (&NetworkSource, &Network)> {
        self.provided.iter().filter_map(|(need, thing)| match need {
            Need::Network(source) => Some((source, thing.downcast_ref()?)),
            _ => None,
        })
    }

    /// The solution of the game, if it was provided.
    pub fn solution(&self) -> Option<&Solution> {
        self.provided.get(&Need::Solution)?.downcast_ref()
    }
}
