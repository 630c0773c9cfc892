//! How much an agent may think about one move, and how much it did.

use std::time::Duration;

/// Limits on the work for one move. The first one reached ends the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Walks from the root. Without a tree, each simulation ends one.
    pub descents: Option<u64>,
    /// Rollouts or other leaf evaluations.
    pub simulations: Option<u64>,
    /// Simulated moves.
    pub steps: Option<u64>,
    /// Time on the wall clock.
    pub time: Option<Duration>,
}

impl Budget {
    /// No limit.
    pub const UNLIMITED: Self = Self { descents: None, simulations: None, steps: None, time: None };

    /// A limit on simulations alone.
    pub const fn simulations(count: u64) -> Self {
        Self { simulations: Some(count), ..Self::UNLIMITED }
    }

    /// A share of each limit. Counts are rounded up.
    pub(super) fn times(self, share: f64) -> Self {
        let count = |limit: Option<u64>| Some((limit? as f64 * share).ceil() as u64);
        Self {
            descents: count(self.descents),
            simulations: count(self.simulations),
            steps: count(self.steps),
            time: self.time.map(|time| time.mul_f64(share)),
        }
    }
}

/// Work done on one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Walks from the root. Without a tree, each simulation ends one.
    pub descents: u64,
    /// Rollouts or other leaf evaluations.
    pub simulations: u64,
    /// Simulated moves.
    pub steps: u64,
    /// Time on the wall clock.
    pub time: Duration,
}
