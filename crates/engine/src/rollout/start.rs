//! An afterstate, made ready for many rollouts to start from.

use super::draws::Fours;
use crate::afterstate::Afterstate;
use crate::size::Size;
use crate::totals::Totals;

/// The lanes would merge two 32768s. From this tile sum that takes over 4,000 moves, which no
/// rollout lives to make.
const MAX_TILE_SUM: u32 = 49_152;

/// For each byte, the numbers of its set bits, a nibble each, from the lowest.
static SET_BITS: [u32; 256] = {
    let (mut numbers, mut byte) = ([0; 256], 1_usize);
    while byte < 256 {
        numbers[byte] = numbers[byte & (byte - 1)] << 4 | byte.trailing_zeros();
        byte += 1;
    }
    numbers
};

#[derive(Clone, Debug)]
pub(super) struct Start {
    pub(super) after: Afterstate,
    pub(super) totals: Totals,
    /// The numbers of the empty cells, a nibble each, and how many there are.
    empty_cells: u64,
    empty_count: u32,
}

impl Start {
    /// Whether the lanes can play from here. No slide gives a full board, but a caller can.
    pub(super) fn suits_lanes(after: Afterstate, size: Size) -> bool {
        size.empty_cells(after.bits()) != 0 && Totals::of(after.bits()).tile_sum() <= MAX_TILE_SUM
    }

    #[inline(always)]
    pub(super) fn new(after: Afterstate, size: Size) -> Self {
        // Gather each half's flags, from a nibble apart, into one byte.
        let mut flags = size.empty_cells(after.bits());
        flags |= flags >> 3;
        flags = (flags | flags >> 6) & 0x000F_000F_000F_000F;
        flags |= flags >> 12;
        let [top, bottom] = [flags as u8, (flags >> 32) as u8];
        let [above, below] = [top, bottom].map(|flags| u64::from(SET_BITS[usize::from(flags)]));
        let empty_cells = above | (below | 0x8888_8888) << (4 * top.count_ones());
        let empty_count = top.count_ones() + bottom.count_ones();
        Self { after, totals: Totals::of(after.bits()), empty_cells, empty_count }
    }

    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.empty_count > 0
    }

    /// The cell of a rollout's first spawn, and whether it is a 4. They come from the top of the
    /// seed, which the generator only counts up from.
    #[inline(always)]
    pub(super) fn first_spawn(&self, fours: Fours, seed: u64) -> (u32, bool) {
        let (index, is_four) = fours.spawn(self.empty_count, (seed >> 48) as u16);
        ((self.empty_cells >> (4 * index) & 0xF) as u32, is_four)
    }
}
