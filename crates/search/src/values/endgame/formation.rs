//! The rules of one endgame: which tiles are locked, what may lie around them, and the goal.

use engine::{Afterstate, Board};

/// The exponent that stands for any locked tile. Two of these never merge.
pub(super) const LOCKED: u8 = Board::MAX_EXPONENT;

/// The most tiles of each exponent that may lie on the board together. Tighter limits cost much:
/// with at most five 2s, five 4s and two of each from 16 up, a table is a third smaller, but making
/// a 256 beside six locked tiles fails about four times as often.
const MOST_OF_A_KIND: [u8; 16] = [16, 16, 16, 16, 4, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 0];
/// How far the sum of the free tiles may pass the goal.
const SPARE_SUM: u32 = 64;

/// An endgame in the top-left corner. A move that shifts a locked tile, or breaks a limit, loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Formation {
    /// The largest exponent that each cell may hold, or [`LOCKED`].
    pub(super) limits: Board,
    /// All four bits of each locked cell.
    pub(super) locked: u64,
    /// The exponent of the tile to be made. It is the limit of the cells where it must appear.
    pub(super) goal: u8,
}

impl Formation {
    /// From the largest exponent that each cell may hold.
    pub(super) const fn new(rows: [[u8; 4]; 4]) -> Self {
        let (mut limits, mut locked, mut goal, mut cell) = (0, 0, 0, 0);
        while cell < 16 {
            let limit = rows[cell / 4][cell % 4];
            limits |= (limit as u64) << (4 * cell);
            if limit == LOCKED {
                locked |= 0xF << (4 * cell);
            } else if limit > goal {
                goal = limit;
            }
            cell += 1;
        }
        assert!(locked & 0xF_0FFF == 0xF_0FFF, "the numbering leaves these four cells out");
        Self { limits: Board::from_bits(limits), locked, goal }
    }

    /// Half the largest sum of the free tiles, and one more.
    pub(super) fn layers(&self) -> usize {
        ((1 << self.goal) + SPARE_SUM as usize) / 2 + 1
    }

    /// Whether this is the endgame of an upright board: the locked cells hold different tiles, none
    /// smaller than the goal, and all other cells hold smaller ones. The smallest locked tile must
    /// lie next to a cell of the goal, or making the goal would lead nowhere.
    pub(super) fn fits(&self, board: Board) -> bool {
        let at = |board: Board, cell: usize| board.exponent(cell / 4, cell % 4);
        let (mut seen, mut smallest) = (0_u16, 0);
        for cell in 0..16 {
            let (exponent, is_locked) = (at(board, cell), at(self.limits, cell) == LOCKED);
            if is_locked != (exponent >= self.goal) || seen >> exponent & 1 == 1 {
                return false;
            }
            seen |= u16::from(is_locked) << exponent;
            if is_locked && exponent < at(board, smallest) {
                smallest = cell;
            }
        }
        [smallest + 1, smallest + 4].iter().any(|&cell| at(self.limits, cell) == self.goal)
    }

    /// Whether every locked tile is in its place.
    #[inline(always)]
    pub(super) fn holds(&self, after: Afterstate) -> bool {
        after.bits() & self.locked == self.locked
    }

    /// Whether the goal lies in one of its cells.
    #[inline(always)]
    pub(super) fn is_won(&self, after: Afterstate) -> bool {
        const ONES: u64 = u64::MAX / 0xF;
        let goals = ONES * u64::from(self.goal);
        let differences = (after.bits() ^ goals) | (self.limits.bits() ^ goals);
        // Only a nibble of zeros borrows without having its highest bit set.
        differences.wrapping_sub(ONES) & !differences & ONES << 3 != 0
    }

    /// Every way to fill the cells under `mask`, before the goal is made.
    pub(super) fn fillings(&self, mask: u64) -> Vec<u64> {
        let cells = (0..16).filter(|cell| (mask & !self.locked) >> (4 * cell) & 1 == 1);
        cells.fold(vec![mask & self.locked], |fillings, cell| {
            let limit = self.limits.exponent(cell / 4, cell % 4).min(self.goal - 1);
            let with =
                |exponent: u64| fillings.iter().map(move |bits| bits | exponent << (4 * cell));
            (0..=limit.into()).flat_map(with).collect()
        })
    }

    /// Whether these free tiles may lie on the board together.
    pub(super) fn allows(&self, tiles: Tiles) -> bool {
        let count = |exponent: usize| (tiles.counts >> (4 * exponent) & 0xF) as u8;
        tiles.layer() < self.layers()
            && (1..self.goal.into()).all(|exponent| count(exponent) <= MOST_OF_A_KIND[exponent])
    }
}

/// Some free tiles, wherever they lie.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Tiles {
    /// A nibble for each exponent.
    counts: u64,
    sum: u32,
}

impl Tiles {
    pub(super) fn of(bits: u64) -> Self {
        let exponents = (0..16).map(|cell| bits >> (4 * cell) & 0xF);
        let free = exponents.filter(|&exponent| exponent != 0 && exponent != u64::from(LOCKED));
        let tile = |exponent: u64| Self { counts: 1 << (4 * exponent), sum: 1 << exponent };
        free.map(tile).fold(Self { counts: 0, sum: 0 }, Self::and)
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { counts: self.counts + other.counts, sum: self.sum + other.sum }
    }

    /// Layers are numbered by half their tile sum.
    pub(super) fn layer(self) -> usize {
        self.sum as usize / 2
    }
}
