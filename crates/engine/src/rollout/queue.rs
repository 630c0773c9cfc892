//! The rollouts that were asked for, from waiting for a lane to being handed over in order.

use std::collections::VecDeque;
use std::ops::Range;

use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

use super::style::Rollout;
use crate::afterstate::Afterstate;

/// The `moves` of a record whose game is still being played.
const UNFINISHED: u32 = u32::MAX;

/// The rollouts of one start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub(super) after: Afterstate,
    pub(super) repeats: u32,
    pub(super) seed: u64,
    /// Whether it is played one game at a time when its turn comes, and never in the lanes.
    pub(super) is_single: bool,
}

/// Rollouts for some lanes to play.
pub(super) struct Launch<'a> {
    pub(super) after: Afterstate,
    /// One for each rollout, for [`Queue::record`].
    pub(super) tickets: Range<usize>,
    /// Gives each its seed.
    pub(super) seeds: &'a mut SplitMix64,
}

/// The order that the lanes are being filled from.
#[derive(Clone, Debug)]
struct Open {
    after: Afterstate,
    /// Those that it has yet to launch.
    tickets: Range<usize>,
    seeds: SplitMix64,
}

#[derive(Clone, Debug)]
pub(super) struct Queue {
    orders: VecDeque<Order>,
    /// How many of the orders the lanes have taken up.
    opened: usize,
    open: Open,
    /// One for each rollout of the opened orders. The first has the ticket `first_ticket`.
    records: Vec<Rollout>,
    first_ticket: usize,
    /// How many records were handed over.
    taken: usize,
}

impl Queue {
    pub(super) fn new() -> Self {
        let open = Open {
            after: Afterstate::default(),
            tickets: 0..0,
            seeds: SplitMix64::seed_from_u64(0),
        };
        let (orders, records) = (VecDeque::new(), Vec::new());
        Self { orders, opened: 0, open, records, first_ticket: 0, taken: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.orders.clear();
        self.records.clear();
        (self.opened, self.open.tickets) = (0, 0..0);
        (self.first_ticket, self.taken) = (0, 0);
    }

    pub(super) fn push(&mut self, order: Order) {
        self.orders.push_back(order);
    }

    pub(super) fn oldest(&self) -> Option<&Order> {
        self.orders.front()
    }

    /// Whether the lanes have yet to begin, and fewer than `count` rollouts wait for them.
    pub(super) fn holds_fewer_than(&self, count: usize) -> bool {
        let repeats = self.orders.iter().take(count).map(|order| order.repeats as usize);
        self.opened == 0 && repeats.sum::<usize>() < count
    }

    /// At most `most` of the rollouts that wait for a lane, all from one start.
    #[inline(always)]
    pub(super) fn launch(&mut self, most: u32) -> Option<Launch<'_>> {
        while self.open.tickets.is_empty() {
            let &Order { after, repeats, seed, is_single } = self.orders.get(self.opened)?;
            self.opened += 1;
            let (first, count) = (
                self.first_ticket + self.records.len(),
                if is_single { 0 } else { repeats as usize },
            );
            let blank = Rollout { moves: UNFINISHED, score: 0, cut_at: None };
            self.records.extend(std::iter::repeat_n(blank, count));
            self.open = Open {
                after,
                tickets: first..first + count,
                seeds: SplitMix64::seed_from_u64(seed),
            };
        }
        let Open { after, tickets, seeds } = &mut self.open;
        let first = tickets.start;
        tickets.start = tickets.end.min(first + most as usize);
        Some(Launch { after: *after, tickets: first..tickets.start, seeds })
    }

    #[inline(always)]
    pub(super) fn record(&mut self, ticket: usize) -> &mut Rollout {
        &mut self.records[ticket - self.first_ticket]
    }

    /// For the `count` oldest rollouts in the lanes: the ticket after theirs, and how many of them
    /// have not finished.
    #[inline(always)]
    pub(super) fn awaited(&self, count: usize) -> (usize, usize) {
        let records = self.records[self.taken..].iter().take(count);
        let finished = records.filter(|record| record.moves != UNFINISHED).count();
        (self.first_ticket + self.taken + count, count - finished)
    }

    /// Removes the oldest order, and hands over the `count` oldest records.
    #[inline]
    pub(super) fn take(&mut self, count: usize) -> &[Rollout] {
        self.orders.pop_front();
        self.opened = self.opened.saturating_sub(1);
        // Seldom enough to cost nothing, and often enough to stay in the cache.
        if self.taken >= 256.max(2 * (self.records.len() - self.taken)) {
            self.records.drain(..self.taken);
            self.first_ticket += self.taken;
            self.taken = 0;
        }
        self.taken += count;
        &self.records[self.taken - count..self.taken]
    }
}
