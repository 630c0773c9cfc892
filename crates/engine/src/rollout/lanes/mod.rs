//! Many rollouts at once: a vector for each cell, and a byte lane for each game.
//!
//! Everything here is `inline(always)`, so that it inherits the instruction set of the dispatch.

mod grid;
mod guided;
mod random;
mod round;
mod walls;

use rand::Rng as _;

use super::backend::Kernel;
use super::queue::{Launch, Queue};
use super::start::Start;
use super::style::Style;
use super::vector::{Isa, MAX_WIDTH};
use crate::size::Size;
use crate::totals::Totals;
use round::{Finished, Games};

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
    pub(super) style: &'a Style,
    pub(super) count: usize,
    pub(super) should_stop: &'a mut dyn FnMut() -> bool,
}

impl Kernel for Job<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> bool {
        let Self { lanes, queue, style, count, should_stop } = self;
        let (end, mut unfinished) = queue.awaited(count);
        while unfinished > 0 {
            lanes.rounds = lanes.rounds.wrapping_add(1);
            if lanes.rounds.is_multiple_of(ROUNDS_BETWEEN_STOP_CHECKS) && should_stop() {
                return false;
            }
            lanes.fill(isa, queue, style);
            let finished = match style.size {
                // The real game is compiled with its constants, and so without walls.
                Size::STANDARD => {
                    lanes.games.play_round(isa, &Style { size: Size::STANDARD, ..*style })
                }
                _ => lanes.games.play_round(isa, style),
            };
            unfinished -= lanes.record(finished, queue, end);
        }
        true
    }
}

impl Lanes {
    pub(super) fn new(size: Size) -> Self {
        Self {
            games: Games::new(),
            tenants: [Tenant::default(); MAX_WIDTH],
            busy: 0,
            start: Start::new(Default::default(), size),
            rounds: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        for lane in lanes_in(std::mem::take(&mut self.busy)) {
            self.games.end(lane);
        }
    }

    #[inline(always)]
    fn fill<I: Isa>(&mut self, isa: I, queue: &mut Queue, style: &Style) {
        let mut idle = !self.busy & u64::MAX >> (MAX_WIDTH - I::WIDTH);
        while idle != 0
            && let Some(Launch { after, tickets, seeds }) = queue.launch(idle.count_ones())
        {
            if after != self.start.after {
                self.start = Start::new(after, style.size);
            }
            let (start, idle_before) = (&self.start, idle);
            for ticket in tickets {
                let lane = idle.trailing_zeros() as usize % MAX_WIDTH;
                idle &= idle - 1;
                self.games.seed(lane, start, seeds.next_u64(), style.fours);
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
