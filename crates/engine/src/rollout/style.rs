//! How rollouts are played, and how one went.

use std::num::NonZeroU32;

use super::draws::Fours;
use super::policy::Policy;
use crate::afterstate::Afterstate;
use crate::size::Size;

/// All that a rollout depends on, but for its start and its seed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub(super) size: Size,
    pub(super) fours: Fours,
    pub(super) policy: Policy,
    pub(super) depth: Option<NonZeroU32>,
}

impl Style {
    /// Whether play needs neither the legal moves nor a board that is the right way up.
    #[inline(always)]
    pub(super) fn is_blind(&self) -> bool {
        self.policy == Policy::Uniform && self.depth.is_none()
    }
}

/// How one rollout went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rollout {
    /// The number of moves played.
    pub moves: u32,
    /// The sum of their rewards.
    pub score: u32,
    /// Where the depth limit cut it off, or `None` if the game ended.
    pub cut_at: Option<Afterstate>,
}
