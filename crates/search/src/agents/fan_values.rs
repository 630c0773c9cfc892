//! From the values of a [`Fan`](engine::Fan)'s afterstates to the worths of each spawn's moves.

use wide::f32x4;

use crate::agents::four_moves::known;
use crate::contract::meaning::Meaning;

/// Reads what belongs to the legal moves of one spawn after another. Legality is hard to predict,
/// so it takes no branch, and reads up to [`Glances::OVERRUN`] items past the last.
pub(crate) struct Glances {
    next: usize,
}

impl Glances {
    pub(crate) const OVERRUN: usize = 4;

    /// The first spawn's items are at `first`.
    pub(crate) fn from(first: usize) -> Self {
        Self { next: first }
    }

    /// The next spawn's places among the items, given its rewards, which are NaN where illegal.
    #[inline(always)]
    pub(crate) fn places(&mut self, rewards: [f32; 4]) -> Places {
        let legal = usize::from(known(rewards));
        /// For each set of legal moves, how many there are up to each direction.
        const COUNTS: [[u8; 4]; 16] = {
            let mut counts = [[0; 4]; 16];
            let mut index = 0;
            while index < 64 {
                counts[index / 4][index % 4] =
                    ((index / 4) & ((2 << (index % 4)) - 1)).count_ones() as u8;
                index += 1;
            }
            counts
        };
        let [a, b, c, all] = COUNTS[legal];
        let places = Places { first: self.next, offsets: [0, a, b, c] };
        self.next += usize::from(all);
        places
    }
}

/// Where one spawn's moves are. Those of illegal moves are in range, and mean nothing.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    first: usize,
    offsets: [u8; 4],
}

impl Places {
    #[inline(always)]
    pub(crate) fn among<T: Copy + Default>(self, items: &[T]) -> [T; 4] {
        let run = items.get(self.first..self.first + 4);
        run.map_or([T::default(); 4], |run| self.offsets.map(|offset| run[usize::from(offset & 3)]))
    }
}

/// The rewards for a fan's points. NaN stays NaN.
#[inline(always)]
pub(crate) fn rewarded(points: [f32; 4], meaning: &Meaning) -> [f32; 4] {
    (f32x4::from(points) * meaning.point_reward + meaning.move_reward).to_array()
}

#[inline(always)]
pub(crate) fn worths(rewards: [f32; 4], values: [f32; 4]) -> [f32; 4] {
    (f32x4::from(rewards) + f32x4::from(values)).to_array()
}
