//! Halving the large tiles, so that a late position looks like an earlier one.

use crate::bits;
use crate::board::Board;

/// The exponent of 64. Halving above a smaller gap would change how the next spawns merge.
const LEAST_GAP: u32 = 6;

impl Board {
    /// Halves every tile above the largest missing value, as often as it takes to bring all tiles
    /// below `threshold`, or until no value from 64 up is missing.
    ///
    /// Equal tiles stay equal and others stay different, so the legal moves are unchanged. For
    /// that reason a board with two 32768s, which do not merge, is left as it is.
    ///
    /// ```
    /// use engine::Board;
    ///
    /// let late: Board = "16384 8192 512 2/. . . ./. . . ./. . . .".parse()?;
    /// assert_eq!(late.downgraded(8192), "4096 2048 512 2/. . . ./. . . ./. . . .".parse()?);
    /// # Ok::<(), engine::ParseError>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn downgraded(self, threshold: u32) -> Self {
        self.closing_gaps(0, threshold)
    }

    /// Like [`Board::downgraded`], but leaves missing the smallest value from 64 up, and the
    /// smallest above each pair of equal tiles. The merges at hand then end where they do on the
    /// true board, instead of seeming to run on into larger tiles.
    ///
    /// ```
    /// use engine::Board;
    ///
    /// let late: Board = "8192 512 128 128/. . . ./. . . ./. . . .".parse()?;
    /// assert_eq!(late.downgraded(1024).tiles("4x4".parse()?)[0], [512, 256, 128, 128]);
    /// assert_eq!(late.downgraded_keeping_gap(1024).tiles("4x4".parse()?)[0], [1024, 512, 128, 128]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn downgraded_keeping_gap(self, threshold: u32) -> Self {
        let (mut present, mut repeated) = (0_u32, 0);
        for cell in 0..16 {
            let tile = 1 << (self.bits() >> (4 * cell) & 0xF);
            (present, repeated) = (present | tile, repeated | present & tile);
        }
        // Adding a tile's bit carries up to the first value that is missing.
        let gap_from = |exponent: u32| (present + (1 << exponent)) & !present;
        let pairs = (LEAST_GAP..16).filter(|exponent| repeated >> exponent & 1 == 1);
        self.closing_gaps(pairs.map(gap_from).fold(gap_from(LEAST_GAP), |a, b| a | b), threshold)
    }

    /// `kept` has a bit for each exponent that must stay missing.
    #[inline]
    fn closing_gaps(self, kept: u32, threshold: u32) -> Self {
        let allowed = threshold.saturating_sub(1).checked_ilog2().unwrap_or(0).min(15);
        let mut bits = self.bits();
        if bits::nibbles_above(bits, allowed) == 0 || self.has_two_32768s() {
            return self;
        }
        let present = exponents_in(bits);
        let mut taken = present | kept & ((1 << present.ilog2()) - 1);
        for _ in allowed..taken.ilog2() {
            let Some(gap) = largest_gap(taken).filter(|&gap| gap >= LEAST_GAP) else { break };
            bits -= bits::nibbles_above(bits, gap);
            taken = taken & ((1 << gap) - 1) | taken >> (gap + 1) << gap;
        }
        Self::from_bits(bits)
    }

    #[inline]
    pub(crate) fn has_two_32768s(self) -> bool {
        let cells = bits::zero_nibbles(!self.bits());
        cells & cells.wrapping_sub(1) != 0
    }
}

/// A bit for each exponent that occurs.
#[inline]
pub(crate) fn exponents_in(bits: u64) -> u32 {
    (0..16).fold(0, |set, cell| set | 1 << (bits >> (4 * cell) & 0xF))
}

/// The largest exponent that is missing from a set, below the largest that is in it.
#[inline]
pub(crate) fn largest_gap(present: u32) -> Option<u32> {
    (!present & ((1 << present.ilog2()) - 1) & !1).checked_ilog2()
}
