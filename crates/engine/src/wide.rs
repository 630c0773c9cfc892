//! The true tiles of a game in which two 32768s merge.

use std::array::from_fn;

use crate::afterstate::Afterstate;
use crate::bits;
use crate::board::Board;
use crate::downgrade::{exponents_in, largest_gap};
use crate::moves::Move;
use crate::rng::Rng;
use crate::rows::slide_line;
use crate::rules::{LargestTile, Rules};
use crate::size::Size;

const MAX_EXPONENT: u8 = 16;

/// A position with tiles up to 65536. Agents search a [smaller form](crate::Game::board) of it.
///
/// It displays as a [`Board`] does while its tiles fit one, and otherwise as rows of tiles.
///
/// ```
/// use engine::{Move, Size, WideBoard};
///
/// let board: WideBoard = "32768 32768 2 ./. . . ./. . . ./. . . .".parse()?;
/// let (slid, reward) = board.slide(Size::STANDARD, Move::Left).expect("they merge");
/// assert_eq!((slid.to_string().as_str(), reward), ("65536 2 . ./. . . ./. . . ./. . . .", 65536));
/// # Ok::<(), engine::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideBoard {
    /// The tiles, with a 32768 in place of each 65536.
    saturated: Board,
    /// A bit for each cell that holds a 65536.
    doubled: u16,
}

impl WideBoard {
    /// From the exponents, row by row, with 0 for empty. `None` if one is above 16.
    pub fn from_exponents(rows: [[u8; 4]; 4]) -> Option<Self> {
        rows.as_flattened()
            .iter()
            .all(|&exponent| exponent <= MAX_EXPONENT)
            .then(|| Self::pack(rows))
    }

    /// The exponents, row by row, with 0 for empty.
    pub fn exponents(self) -> [[u8; 4]; 4] {
        from_fn(|row| from_fn(|column| self.exponent(row, column)))
    }

    /// Reads [`WideBoard::bits`] back. `None` if no board has these bits.
    pub fn from_bits(bits: u128) -> Option<Self> {
        let saturated = Board::from_bits(bits as u64);
        let board = Self { saturated, doubled: u16::try_from(bits >> 64).ok()? };
        (Self::pack(board.exponents()) == board).then_some(board)
    }

    /// A form to store, which never changes: the 64 bits of a [`Board`] with 32768 in place of
    /// 65536, and above them a bit for each cell that holds a 65536.
    pub const fn bits(self) -> u128 {
        (self.doubled as u128) << 64 | self.saturated.bits() as u128
    }

    /// The same tiles as a [`Board`], unless there is a 65536 among them.
    #[inline]
    pub const fn to_board(self) -> Option<Board> {
        if self.doubled == 0 { Some(self.saturated) } else { None }
    }

    /// The exponent in a cell, or 0 if it is empty.
    ///
    /// # Panics
    /// If `row` or `column` is above 3.
    #[inline]
    pub const fn exponent(self, row: usize, column: usize) -> u8 {
        self.saturated.exponent(row, column) + (self.doubled >> (4 * row + column) & 1) as u8
    }

    /// The tile in a cell, or 0 if it is empty.
    ///
    /// # Panics
    /// If `row` or `column` is above 3.
    #[inline]
    pub const fn tile(self, row: usize, column: usize) -> u32 {
        1 << self.exponent(row, column) & !1
    }

    /// The tiles, row by row.
    pub fn tiles(self, size: Size) -> Vec<Vec<u32>> {
        let row = |row| (0..size.width()).map(|column| self.tile(row, column)).collect();
        (0..size.height()).map(row).collect()
    }

    /// The largest tile.
    pub fn max_tile(self) -> u32 {
        self.saturated.max_tile() << u32::from(self.doubled != 0)
    }

    /// The sum of the tiles, which slides keep and spawns raise.
    pub fn tile_sum(self) -> u32 {
        self.saturated.tile_sum() + 32768 * self.doubled.count_ones()
    }

    /// The slid board and the reward, or `None` if nothing would move.
    #[inline(always)]
    pub fn slide(self, rules: impl Into<Rules>, direction: Move) -> Option<(Self, u32)> {
        let rules = rules.into();
        if !self.is_ordinary(rules) {
            return self.slide_cell_by_cell(rules.size, direction);
        }
        let slide = self.saturated.slide(rules.size, direction)?;
        Some((slide.after.as_board().into(), slide.reward))
    }

    #[cold]
    fn slide_cell_by_cell(self, size: Size, direction: Move) -> Option<(Self, u32)> {
        let (width, height) = (size.width(), size.height());
        let length = if matches!(direction, Move::Up | Move::Down) { height } else { width };
        let (mut slid, mut reward) = ([[0; 4]; 4], 0);
        for line in 0..4 {
            // The cells from the wall outwards. Those that are not in play come last.
            let cells: [_; 4] = from_fn(|place| match direction {
                Move::Up => (place, line),
                Move::Left => (line, place),
                Move::Down => ((length + 3 - place) % 4, line),
                Move::Right => (line, (length + 3 - place) % 4),
            });
            let before = cells.map(|(row, column)| self.exponent(row, column));
            let (after, score) = slide_line(before, MAX_EXPONENT);
            for ((row, column), exponent) in cells.into_iter().zip(after) {
                slid[row][column] = exponent;
            }
            reward += score;
        }
        Some((Self::pack(slid), reward)).filter(|&(slid, _)| slid != self)
    }

    /// Halves every tile above the largest missing value. If none is missing, the board is full and
    /// has one 2: all else is halved, and the 2 becomes the smallest tile that no neighbour equals.
    #[cold]
    fn downgraded(self) -> Board {
        let bits = self.saturated.bits();
        let doubled = (0..16).map(|cell| u64::from(self.doubled >> cell & 1) << (4 * cell));
        let doubled: u64 = doubled.sum();
        let present = exponents_in(bits & !(doubled * 0xF)) | u32::from(doubled != 0) << 16;
        let halved = |gap| bits - (bits::nibbles_above(bits, gap) & !doubled);
        Board::from_bits(largest_gap(present).map_or_else(|| plugged(halved(0)), halved))
    }

    /// The board that agents see, which always has the same legal moves.
    #[inline(always)]
    pub(crate) fn seen_under(self, rules: Rules) -> Board {
        if self.is_ordinary(rules) { self.saturated } else { self.downgraded() }
    }

    pub(crate) const fn saturated(self) -> Board {
        self.saturated
    }

    /// Draws as [`Afterstate::spawn`] does.
    #[inline(always)]
    pub(crate) fn spawn(self, rules: Rules, rng: &mut Rng) -> Self {
        Self { saturated: Afterstate::from_bits(self.saturated.bits()).spawn(rules, rng), ..self }
    }

    /// Whether the rules of [`Board`] give the right slides.
    #[inline(always)]
    fn is_ordinary(self, rules: Rules) -> bool {
        let could_merge = self.saturated.has_two_32768s();
        self.doubled == 0 && !(could_merge && rules.largest_tile == LargestTile::Tile65536)
    }

    pub(crate) fn pack(rows: [[u8; 4]; 4]) -> Self {
        let (mut bits, mut doubled) = (0, 0);
        for (cell, &exponent) in rows.as_flattened().iter().enumerate() {
            bits |= u64::from(exponent.min(Board::MAX_EXPONENT)) << (4 * cell);
            doubled |= u16::from(exponent == MAX_EXPONENT) << cell;
        }
        Self { saturated: Board::from_bits(bits), doubled }
    }
}

impl From<Board> for WideBoard {
    #[inline]
    fn from(board: Board) -> Self {
        Self { saturated: board, doubled: 0 }
    }
}

/// Fills a board's one empty cell with the smallest tile that merges with no neighbour.
fn plugged(bits: u64) -> u64 {
    let rewards = |bits| Board::from_bits(bits).slides(Size::STANDARD).map(|slide| slide.reward);
    let filled = (1..=5).map(|exponent| bits | (bits::zero_nibbles(bits) * exponent));
    filled.min_by_key(|&bits| rewards(bits).sum::<u32>()).unwrap_or(bits)
}
