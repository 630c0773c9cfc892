//! The games that wait for a thread.

use std::collections::{BTreeMap, VecDeque};
use std::{iter, ptr};

use crate::experiment::config::Variant;

/// An agent, and the number of a game for it to play.
pub(crate) type Job<'a> = (&'a Variant, u64);

/// Hands out jobs in their order, or the next of one agent ahead of its turn.
pub(super) struct Queue<'a, Jobs> {
    jobs: Jobs,
    /// By agent, the jobs that were passed over on the way to another's.
    passed: BTreeMap<&'a str, VecDeque<Job<'a>>>,
}

impl<'a, Jobs: Iterator<Item = Job<'a>>> Queue<'a, Jobs> {
    pub(super) fn new(jobs: Jobs) -> Self {
        Self { jobs, passed: BTreeMap::new() }
    }

    /// The next agent, and as many of its games as each of the `threads` plays at once.
    pub(super) fn next_group(&mut self, threads: usize) -> Option<(&'a Variant, Vec<u64>)> {
        let waiting = self.passed.values_mut().filter(|jobs| !jobs.is_empty());
        let earliest = waiting.min_by_key(|jobs| jobs[0].1);
        let (variant, game) =
            earliest.and_then(VecDeque::pop_front).or_else(|| self.jobs.next())?;
        let games = iter::once(game).chain(iter::from_fn(|| self.next_of(variant)));
        Some((variant, games.take(variant.blueprint.games_in_flight(threads)).collect()))
    }

    pub(super) fn next_of(&mut self, variant: &Variant) -> Option<u64> {
        if let Some((_, game)) = self.passed.get_mut(&*variant.name).and_then(VecDeque::pop_front) {
            return Some(game);
        }
        for job @ (other, game) in &mut self.jobs {
            if ptr::eq(other, variant) {
                return Some(game);
            }
            self.passed.entry(&other.name).or_default().push_back(job);
        }
        None
    }
}
