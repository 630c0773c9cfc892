//! Every legal move after every spawn on an afterstate, which is a search's innermost step.

use fearless_simd::{Level, dispatch, f32x4, prelude::*, u64x4};

use crate::afterstate::Afterstate;
use crate::bits;
use crate::rows::table;
use crate::size::Size;

/// Two tiles for each of 16 cells.
const MOST_SPAWNS: usize = 32;

/// All that can follow an afterstate in one turn. Keep one, and [spread](Fan::spread) it anew.
///
/// ```
/// use engine::{Afterstate, Board, Fan, Size};
///
/// let board: Board = "2 4 8 16/32 64 128 256/2 4 8 16/32 64 2 .".parse()?;
/// let mut fan = Fan::default();
/// fan.spread(Afterstate::from_bits(board.bits()), Size::STANDARD);
/// // A 2 can merge to the right or the left, and a 4 ends the game.
/// assert_eq!((fan.rewards().len(), fan.afterstates().len()), (2, 2));
/// # Ok::<(), engine::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fan {
    afterstates: [Afterstate; 4 * MOST_SPAWNS],
    rewards: [[f32; 4]; MOST_SPAWNS],
    moves: usize,
    spawns: usize,
}

impl Default for Fan {
    fn default() -> Self {
        let (afterstates, rewards) = ([Afterstate::default(); _], [[0.0; 4]; _]);
        Self { afterstates, rewards, moves: 0, spawns: 0 }
    }
}

impl Fan {
    /// Slides each of the [`outcomes`](Afterstate::outcomes) of `after` in all directions.
    pub fn spread(&mut self, after: Afterstate, size: Size) {
        dispatch!(Level::new(), simd => self.spread_with(simd, after, size));
    }

    /// For each spawn, the reward of each direction, or NaN where that is illegal.
    #[inline]
    pub fn rewards(&self) -> &[[f32; 4]] {
        &self.rewards[..self.spawns]
    }

    /// What the legal moves give, by spawn and then by direction.
    #[inline]
    pub fn afterstates(&self) -> &[Afterstate] {
        &self.afterstates[..self.moves]
    }

    /// A lane holds a direction: up, right, down and left. A spawn changes one column and one row,
    /// so only those are slid again.
    #[inline(always)]
    fn spread_with<S: Simd>(&mut self, simd: S, after: Afterstate, size: Size) {
        let (table, board, transposed) = (table(), after.bits(), bits::transpose(after.bits()));
        let before = after.as_board().slides(size).all();
        let slid = u64x4::from_fn(simd, |lane| before[lane].0.bits());
        let line = axes(simd, bits::COLUMN, 0xFFFF);
        // On a narrow board, tiles slid down or right overshoot by the spare cells.
        let overshoot = [0, 4 * size.spare_columns(), 4 * size.spare_rows(), 0].map(u64::from);
        let overshoot = u64x4::from_slice(simd, &overshoot);
        let (mut empty, mut spawns, mut moves) = (size.empty_cells(board), 0, 0);
        while empty != 0 {
            let place = u64::from(empty.trailing_zeros());
            empty &= empty - 1;
            let (row_at, column_at) = (place & 48, place & 12);
            let (row, column) = ((board >> row_at) as u16, (transposed >> (4 * column_at)) as u16);
            let at = axes(simd, column_at, row_at);
            let kept = slid & !(line << at);
            let score = |line: u16| u64::from(table[usize::from(line)].score());
            let other_scores = axes(
                simd,
                u64::from(before[0].1) - score(column),
                u64::from(before[1].1) - score(row),
            );
            for exponent in [1_u64, 2] {
                let entry = |line: u16, at: u64| table[usize::from(line | (exponent << at) as u16)];
                let entries =
                    axes(simd, entry(column, row_at / 4).bits(), entry(row, column_at).bits());
                let tiles =
                    (entries >> u64x4::from_slice(simd, &[0, 16, 16, 0]) & 0xFFFF) >> overshoot;
                // This stands a column's tiles upright, and leaves a row's as they are.
                let tiles = tiles | tiles << axes(simd, 24, 0);
                let afters = kept | ((tiles | tiles << axes(simd, 12, 0)) & line) << at;
                let is_legal = afters.simd_ne(u64x4::splat(simd, board | exponent << place));

                let (low, high) = simd.split_u64x4(
                    is_legal.select(other_scores + (entries >> 32), u64x4::splat(simd, u64::MAX)),
                );
                let scores: fearless_simd::i32x4<S> = simd.narrow_u64x2(low, high).bitcast();
                let rewards = scores
                    .simd_lt(0)
                    .select(f32x4::splat(simd, f32::NAN), simd.cvt_f32_i32x4(scores));
                self.rewards[spawns % MOST_SPAWNS] = rewards.into();
                let legal: [u64; 4] = simd.compress_u64x4(afters, is_legal).into();
                self.afterstates[moves..moves + 4]
                    .copy_from_slice(&legal.map(Afterstate::from_bits));
                (spawns, moves) = (spawns + 1, moves + is_legal.to_bitmask().count_ones() as usize);
            }
        }
        (self.spawns, self.moves) = (spawns, moves);
    }
}

/// One number for the vertical directions, and one for the horizontal.
#[inline(always)]
fn axes<S: Simd>(simd: S, vertical: u64, horizontal: u64) -> u64x4<S> {
    u64x4::from_slice(simd, &[vertical, horizontal, vertical, horizontal])
}
