//! How a rollout chooses its moves.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use crate::board::Board;
use crate::moves::Move;
use crate::{bits, rows};

/// A rollout policy. It narrows the legal moves down, and one of the rest is drawn uniformly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Any legal move.
    #[default]
    Uniform,
    /// Never down unless nothing else is legal, and along the axis whose pairs of equal tiles have
    /// the larger sum of exponents. It keeps the large tiles on the top row, and lives about three
    /// times as long as uniform play.
    Guided,
}

/// The moves that [`Policy::Guided`] draws from. Sets of moves have a bit for each move's number.
#[inline(always)]
pub(super) fn guided(legal: u8, board: u64) -> u8 {
    const UP: u8 = 1 << Move::Up as u8;
    const SIDEWAYS: u8 = 1 << Move::Left as u8 | 1 << Move::Right as u8;
    static WORTHS: LazyLock<Box<[u8; 1 << 16]>> = LazyLock::new(|| rows::tabulate(pair_worth));
    let worths = &**WORTHS;
    let worth = |board| {
        let [a, b, c, d] = bits::rows(board);
        let of = |row| worths[usize::from(row)];
        // A lane's byte holds no more.
        (of(a) + of(b) + of(c) + of(d)).min(i8::MAX as u8)
    };
    let (across, along) = (worth(board), worth(bits::transpose(board)));
    let liked = legal & ((u8::from(across >= along) * SIDEWAYS) | (u8::from(along >= across) * UP));
    select_unpredictable(liked == 0, legal, liked)
}

/// The sum of the exponents of the tiles that equal the next tile in the row.
fn pair_worth(row: u16) -> u8 {
    let (mut worth, mut previous) = (0, 0);
    for exponent in [0, 4, 8, 12].map(|shift| (row >> shift & 0xF) as u8) {
        worth += exponent * u8::from(exponent == previous && exponent < Board::MAX_EXPONENT);
        previous = if exponent == 0 { previous } else { exponent };
    }
    worth
}
