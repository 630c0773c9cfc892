//! Many rollouts at once: a vector for each cell, and a byte lane for each game.
//!
//! Everything here is `inline(always)`, so that it inherits the instruction set of the dispatch.

mod grid;
mod guided;
mod random;
mod round;
mod start;
#[cfg(test)]
mod tests;
mod totals;

use std::num::NonZeroU32;

use rand::Rng as _;

use super::Policy;
use super::backend::Kernel;
use super::queue::{Launch, Queue};
use super::vector::{Isa, MAX_WIDTH};
pub(super) use random::Fours;
use round::{Finished, Games};
pub(super) use start::Start;
use totals::Totals;

const ROUNDS_BETWEEN_STOP_CHECKS: u32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    games: Games,
    tenants: [Tenant; MAX_WIDTH],
    /// A bit for each lane that has a rollout in it.
    busy: u64,
    /// The last start, which mostly is the next one too.
    start: Start,
    rounds: u32,
}

/// What is remembered of the rollout in a lane.
#[derive(Clone, Copy, Debug, Default)]
struct Tenant {
    ticket: usize,
    start_totals: Totals,
}

/// Plays until the `count` oldest rollouts have ended. It gives false if it is stopped first.
pub(super) struct Job<'a> {
    pub(super) lanes: &'a mut Lanes,
    pub(super) queue: &'a mut Queue,
    pub(super) policy: Policy,
    pub(super) depth: Option<NonZeroU32>,
    pub(super) fours: Fours,
    pub(super) count: usize,
    pub(super) should_stop: &'a mut dyn FnMut() -> bool,
}

impl Kernel for Job<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> bool {
        let Self { lanes, queue, policy, depth, fours, count, should_stop } = self;
        let (end, mut unfinished) = queue.awaited(count);
        while unfinished > 0 {
            lanes.rounds = lanes.rounds.wrapping_add(1);
            if lanes.rounds.is_multiple_of(ROUNDS_BETWEEN_STOP_CHECKS) && should_stop() {
                return false;
            }
            lanes.fill(isa, queue, fours);
            let finished = lanes.games.play_round(isa, policy, depth, fours);
            unfinished -= lanes.record(finished, queue, end);
        }
        true
    }
}

impl Lanes {
    pub(super) fn new() -> Self {
        Self {
            games: Games::new(),
            tenants: [Tenant::default(); MAX_WIDTH],
            busy: 0,
            start: Start::new(Default::default()),
            rounds: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        for lane in lanes_in(std::mem::take(&mut self.busy)) {
            self.games.end(lane);
        }
    }

    #[inline(always)]
    fn fill<I: Isa>(&mut self, isa: I, queue: &mut Queue, fours: Fours) {
        let mut idle = !self.busy & u64::MAX >> (MAX_WIDTH - I::WIDTH);
        while idle != 0
            && let Some(Launch { after, tickets, seeds }) = queue.launch(idle.count_ones())
        {
            if after != self.start.after {
                self.start = Start::new(after);
            }
            let (start, idle_before) = (&self.start, idle);
            for ticket in tickets {
                let lane = idle.trailing_zeros() as usize % MAX_WIDTH;
                idle &= idle - 1;
                self.games.seed(lane, start, seeds.next_u64(), fours);
                self.tenants[lane] = Tenant { ticket, start_totals: start.totals };
            }
            self.games.set_boards(isa, idle_before ^ idle, start);
            self.busy |= idle_before ^ idle;
        }
    }

    /// Frees the lanes that have finished, and counts those whose tickets are below `end`.
    #[inline(always)]
    fn record(&mut self, Finished { lost, cut }: Finished, queue: &mut Queue, end: usize) -> usize {
        let mut count = 0;
        // Two loops, since few rollouts need their last board, and putting it together takes time.
        for lane in lanes_in(cut & !lost & self.busy) {
            queue.record(self.tenants[lane].ticket).cut_at = Some(self.games.board(lane));
        }
        for lane in lanes_in((lost | cut) & self.busy) {
            let Tenant { ticket, start_totals } = self.tenants[lane];
            let (moves, totals) =
                (self.games.end(lane), Totals::of_pairs(self.games.pairs_of_cells(lane)));
            let game = queue.record(ticket);
            game.moves = moves;
            game.score = totals.score_since(start_totals, moves + (lost >> lane & 1) as u32);
            count += usize::from(ticket < end);
        }
        self.busy &= !(lost | cut);
        count
    }
}

#[inline(always)]
fn lanes_in(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % MAX_WIDTH)?;
        set &= set - 1;
        Some(lane)
    })
}
