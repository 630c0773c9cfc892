//! The reflections and rotations of a board.

use crate::afterstate::Afterstate;
use crate::bits;
use crate::board::Board;
use crate::moves::Move;
use crate::size::Size;

/// One of the eight ways to reflect or rotate a board, which leave the game as it is.
///
/// ```
/// use engine::{Board, Move, Size, Symmetry};
///
/// let size = Size::STANDARD;
/// let board: Board = "2 4 . ./. . . ./. . . ./. . . .".parse()?;
/// for symmetry in Symmetry::all(size) {
///     let turned = symmetry.board(board, size);
///     assert_eq!(turned.slide(size, symmetry.direction(Move::Left)), None);
///     assert_eq!(symmetry.inverse().board(turned, size), board);
/// }
/// # Ok::<(), engine::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Rows become columns. This is done first.
    transposes: bool,
    mirrors: bool,
    flips: bool,
}

impl Symmetry {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self { transposes: false, mirrors: false, flips: false };

    /// The eight of a square board, or the four of an oblong one, in the order of
    /// [`Board::symmetries`].
    #[inline]
    pub fn all(size: Size) -> impl ExactSizeIterator<Item = Self> + Clone {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(|n| Self { mirrors: n & 1 != 0, flips: n & 2 != 0, transposes: n & 4 != 0 })
    }

    /// The symmetry that undoes this one.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        if self.transposes {
            Self { mirrors: self.flips, flips: self.mirrors, ..self }
        } else {
            self
        }
    }

    /// The image of a board.
    ///
    /// # Panics
    /// If this is not among [`Symmetry::all`] for `size`.
    #[inline]
    pub const fn board(self, board: Board, size: Size) -> Board {
        let mut bits = board.bits();
        if self.transposes {
            assert!(size.width() == size.height(), "only a square board can be turned");
            bits = bits::transpose(bits);
        }
        if self.mirrors {
            bits = size.mirror(bits);
        }
        if self.flips {
            bits = size.flip(bits);
        }
        Board::from_bits(bits)
    }

    /// The image of an afterstate.
    ///
    /// # Panics
    /// As [`Symmetry::board`] does.
    #[inline]
    pub const fn afterstate(self, after: Afterstate, size: Size) -> Afterstate {
        Afterstate::from_bits(self.board(after.as_board(), size).bits())
    }

    /// The move that does on the image what `direction` does on the original.
    #[inline]
    pub const fn direction(self, direction: Move) -> Move {
        // Moves are numbered clockwise from up, so the odd ones are horizontal.
        let number = if self.transposes { 3 - direction as usize } else { direction as usize };
        let is_reversed = if number % 2 == 1 { self.mirrors } else { self.flips };
        Move::ALL[if is_reversed { number ^ 2 } else { number }]
    }
}
