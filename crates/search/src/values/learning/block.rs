//! A block of training: the episodes that the threads share out between two chances to save.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::recipe::Length;

const EPISODES: u64 = 1000;
/// Under a budget in moves, a block also ends after this many for each thread: a few seconds.
const MOVES_PER_THREAD: u64 = 5_000_000;

/// No game is in flight between blocks, so a resumed training equals an undisturbed one.
pub(super) struct Block<'a> {
    next_episode: AtomicU64,
    episodes_end: u64,
    /// Of the stretches that have ended, since training began.
    moves: AtomicU64,
    moves_end: u64,
    budget: u64,
    cancel: &'a AtomicBool,
}

impl<'a> Block<'a> {
    /// The block that follows so many episodes and moves.
    pub(super) fn after(
        [episodes, moves]: [u64; 2],
        length: Length,
        threads: usize,
        cancel: &'a AtomicBool,
    ) -> Self {
        let (episodes_end, moves_end, budget) = match length {
            Length::Moves(budget) => {
                (episodes + EPISODES, budget.min(moves + MOVES_PER_THREAD * threads as u64), budget)
            }
            Length::Episodes(budget) => (budget.min(episodes + EPISODES), u64::MAX, u64::MAX),
        };
        let (next_episode, moves) = (episodes.into(), moves.into());
        Self { next_episode, episodes_end, moves, moves_end, budget, cancel }
    }

    /// The number of an episode to play, unless the block is complete or cancelled.
    pub(super) fn claim_episode(&self) -> Option<u64> {
        if self.moves() >= self.moves_end || self.cancel.load(Relaxed) {
            return None;
        }
        Some(self.next_episode.fetch_add(1, Relaxed)).filter(|&number| number < self.episodes_end)
    }

    pub(super) fn count_moves(&self, moves: u64) {
        self.moves.fetch_add(moves, Relaxed);
    }

    pub(super) fn moves(&self) -> u64 {
        self.moves.load(Relaxed)
    }

    pub(super) fn is_budget_spent(&self) -> bool {
        self.moves() >= self.budget
    }

    /// False if it was cancelled before all of its episodes were handed out.
    pub(super) fn is_complete(&self) -> bool {
        self.next_episode.load(Relaxed) >= self.episodes_end || self.moves() >= self.moves_end
    }
}
