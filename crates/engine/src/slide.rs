//! The player's half of a turn.

use std::hint::select_unpredictable;

use crate::afterstate::Afterstate;
use crate::bits;
use crate::board::Board;
use crate::moves::Move;
use crate::rows::{SlidRows, slide_rows};
use crate::size::Size;

impl Board {
    /// The legal slides. All four together cost eight table lookups.
    #[inline(always)]
    pub fn slides(self, size: Size) -> Slides {
        Slides::of(self, size)
    }

    /// One slide, or `None` if it would change nothing.
    #[inline]
    pub fn slide(self, size: Size, direction: Move) -> Option<Slide> {
        Slide::of(self, size, direction)
    }

    /// The legal moves, in numbered order.
    #[inline]
    pub fn legal_moves(self, size: Size) -> impl ExactSizeIterator<Item = Move> {
        self.slides(size).map(|slide| slide.direction)
    }

    /// A bit for each legal move, at the place of its number. It costs less than the slides.
    #[inline]
    pub fn legal_mask(self, size: Size) -> u8 {
        legal_mask(self.bits(), size)
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_game_over(self, size: Size) -> bool {
        self.legal_mask(size) == 0
    }
}

/// The result of a legal move, before the spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slide {
    /// The direction.
    pub direction: Move,
    /// The board after packing and merging.
    pub after: Afterstate,
    /// The sum of the tiles that the merges made.
    pub reward: u32,
}

impl Slide {
    /// Half the work of [`Slides::of`], with no branch on the direction.
    #[inline(always)]
    fn of(board: Board, size: Size, direction: Move) -> Option<Self> {
        let is_vertical = matches!(direction, Move::Up | Move::Down);
        let turn = |bits| select_unpredictable(is_vertical, bits::transpose(bits), bits);
        let spare = select_unpredictable(is_vertical, size.spare_rows(), size.spare_columns());
        let SlidRows { left, right, score } = slide_within(turn(board.bits()), spare);
        let is_leftward = matches!(direction, Move::Up | Move::Left);
        let after = Afterstate::from_bits(turn(select_unpredictable(is_leftward, left, right)));
        (after.bits() != board.bits()).then_some(Self { direction, after, reward: score })
    }
}

/// A move is legal if some tile has an empty cell or its equal ahead of it.
#[inline(always)]
fn legal_mask(board: u64, size: Size) -> u8 {
    const FIRST_THREE_COLUMNS: u64 = 0x0111_0111_0111_0111;
    let (empty, filled) = (size.empty_cells(board), bits::zero_nibbles(board) ^ bits::ONES);
    let can_merge = filled & !bits::zero_nibbles(!board);
    // Each of `cells` is held against the one that is `distance` bits above it.
    let along = |distance: u32, cells: u64| {
        let merges = bits::zero_nibbles(board ^ board >> distance) & can_merge;
        let moves = [empty & filled >> distance, filled & empty >> distance];
        moves.map(|gaps| u8::from((gaps | merges) & cells != 0))
    };
    let ([up, down], [left, right]) = (along(16, bits::ONES), along(4, FIRST_THREE_COLUMNS));
    up | right << 1 | down << 2 | left << 3
}

/// The legal slides of a board, as an iterator in numbered order.
#[derive(Clone, Copy, Debug)]
pub struct Slides {
    afters: [u64; 4],
    /// For the vertical and the horizontal axis.
    rewards: [u32; 2],
    /// A bit for each legal move that has not been yielded.
    legal: u8,
}

impl Slides {
    #[inline(always)]
    fn of(board: Board, size: Size) -> Self {
        let across = slide_within(board.bits(), size.spare_columns());
        let down = slide_within(bits::transpose(board.bits()), size.spare_rows());
        let (up, downward) = (bits::transpose(down.left), bits::transpose(down.right));
        let afters = [up, across.right, downward, across.left];
        let moved = |index: usize| u8::from(afters[index] != board.bits()) << index;
        let legal = moved(0) | moved(1) | moved(2) | moved(3);
        Self { afters, rewards: [down.score, across.score], legal }
    }

    /// The slide in one direction, if it is legal.
    #[inline(always)]
    pub fn get(&self, direction: Move) -> Option<Slide> {
        (self.legal >> direction as u8 & 1 == 1).then(|| self.unchecked(direction))
    }

    /// All four afterstates and rewards, in numbered order, for code that avoids branches.
    /// An illegal move leaves the board as it was.
    #[inline(always)]
    pub fn all(&self) -> [(Afterstate, u32); 4] {
        Move::ALL
            .map(|direction| self.unchecked(direction))
            .map(|slide| (slide.after, slide.reward))
    }

    /// A bit for each legal move that has not been yielded, at the place of the move's number.
    #[inline(always)]
    pub fn legal_mask(&self) -> u8 {
        self.legal
    }

    #[inline(always)]
    fn unchecked(&self, direction: Move) -> Slide {
        let index = direction as usize;
        let after = Afterstate::from_bits(self.afters[index]);
        Slide { direction, after, reward: self.rewards[index & 1] }
    }
}

impl Iterator for Slides {
    type Item = Slide;

    #[inline(always)]
    fn next(&mut self) -> Option<Slide> {
        let direction = *Move::ALL.get(self.legal.trailing_zeros() as usize)?;
        self.legal &= self.legal - 1;
        Some(self.unchecked(direction))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.legal.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Slides {}

/// On a narrow board, tiles slid right overshoot by the spare cells and are brought back.
#[inline(always)]
fn slide_within(board: u64, spare_cells: u32) -> SlidRows {
    let slid = slide_rows(board);
    SlidRows { right: slid.right >> (4 * spare_cells), ..slid }
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;

    use super::*;

    #[test]
    fn one_slide_and_the_mask_agree_with_all_four_slides() {
        let mut rng = crate::rng::agent_rng(1, 0);
        for round in 0..90_000 {
            let size = Size::new(2 + round % 3, 2 + round / 3 % 3).unwrap();
            // Few values make for many merges, 32768s among them.
            let values = [u64::MAX, 3 * bits::ONES, 9 * bits::ONES][round / 9 % 3];
            let cells = rng.next_u64() & values ^ [0, u64::MAX][round / 27 % 2];
            let board = Board::from_bits(cells & (size.empty_cells(0) * 0xF));
            let slides = board.slides(size);
            assert_eq!(board.legal_mask(size), slides.legal_mask(), "{board:?}");
            assert_eq!(
                Move::ALL.map(|it| board.slide(size, it)),
                Move::ALL.map(|it| slides.get(it))
            );
        }
    }
}
