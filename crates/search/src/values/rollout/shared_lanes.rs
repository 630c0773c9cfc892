//! Filling the lanes across games, for searches that ask for one rollout at a time.

use engine::{Afterstate, Rollout, Rollouts, Symmetry};
use rand::Rng as _;

use crate::contract::batching::{Batched, Kinship};
use crate::contract::error::Stopped;
use crate::contract::turn::Turn;

/// A rollout depends on its start and its seed alone, so a search gets the same ones in any company.
pub(super) struct SharedLanes {
    batched: Batched<(Afterstate, u64), Rollout>,
    orders: Vec<(Afterstate, u64)>,
    /// Those of the last call to `play`.
    pub(super) games: Vec<Rollout>,
}

impl SharedLanes {
    pub(super) fn new(kinship: &Kinship, mut rollouts: Rollouts) -> Self {
        let batched = Batched::new(kinship, move |orders: &[(Afterstate, u64)], games| {
            orders.iter().for_each(|&(start, seed)| rollouts.enqueue_seeded(start, 1, seed));
            while let Some(finished) = rollouts.finish_next(&mut || false) {
                games.extend_from_slice(finished);
            }
            Ok(())
        });
        Self { batched, orders: Vec::new(), games: Vec::new() }
    }

    /// Plays one game from each of the `starts`, once it is turned `upright`.
    pub(super) fn play(
        &mut self,
        starts: &[Afterstate],
        upright: Symmetry,
        turn: &mut Turn,
    ) -> Result<(), Stopped> {
        let order = |&start| (upright.afterstate(start, turn.size()), turn.rng.next_u64());
        self.orders.clear();
        self.orders.extend(starts.iter().map(order));
        turn.ask(&self.batched, &self.orders, &mut self.games)
    }
}
