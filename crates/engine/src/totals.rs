//! Sums over a board. A rollout's score follows from those of its first board and its last.

/// Two sums over a board: the tiles in the low half, and in the high half the score that making
/// them from 2s gives.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals(u64);

impl Totals {
    #[inline(always)]
    pub(crate) fn of(bits: u64) -> Self {
        Self::of_pairs(bits.to_le_bytes().into_iter())
    }

    /// The same from the board's bytes, which hold two cells each.
    #[inline(always)]
    pub(crate) fn of_pairs(pairs: impl Iterator<Item = u8>) -> Self {
        const fn of_cell(exponent: u64) -> u64 {
            if exponent == 0 { 0 } else { (1 | (exponent - 1) << 32) << exponent }
        }
        static OF_PAIR: [u64; 256] = {
            let (mut totals, mut pair) = ([0; 256], 0);
            while pair < 256 {
                totals[pair as usize] = of_cell(pair % 16) + of_cell(pair / 16);
                pair += 1;
            }
            totals
        };
        Self(pairs.map(|pair| OF_PAIR[usize::from(pair)]).sum())
    }

    #[inline(always)]
    pub(crate) fn tile_sum(self) -> u32 {
        self.0 as u32
    }

    /// The score made between `start` and here, with this many spawns on the way.
    #[inline(always)]
    pub(crate) fn score_since(self, start: Self, spawns: u32) -> u32 {
        let gain = self.0 - start.0;
        let fours = gain as u32 / 2 - spawns;
        // A spawned 4 was never merged, so it scored nothing.
        (gain >> 32) as u32 - 4 * fours
    }
}
