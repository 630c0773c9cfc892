//! The spawns and the moves of many positions at once, one stage after another.

use engine::{Board, Size};
use fearless_simd::{Level, dispatch};

use super::layer;
use super::table::Table;

/// How many positions go together. Their stages stay in the cache.
pub(super) const BATCH: usize = 512;

/// Every spawn on some afterstates.
pub(super) struct Spawns {
    /// The boards with a new 2, and those with a new 4, afterstate by afterstate.
    pub(super) boards: [Vec<Board>; 2],
    /// How many empty cells each afterstate has.
    pub(super) cells: Vec<usize>,
}

impl Spawns {
    /// For these keys of the layer of this number.
    pub(super) fn of(size: Size, number: usize, keys: &[u32]) -> Self {
        let [mut twos, mut fours] = [(); 2].map(|()| Vec::with_capacity(3 * keys.len()));
        let cells = keys.iter().map(|&key| {
            let mut outcomes = layer::afterstate(size, number, key).outcomes(size);
            let cells = outcomes.len() / 2;
            while let (Some(two), Some(four)) = (outcomes.next(), outcomes.next()) {
                twos.push(two.board);
                fours.push(four.board);
            }
            cells
        });
        Self { cells: cells.collect(), boards: [twos, fours] }
    }
}

/// Every move on some boards.
pub(super) struct Moves {
    /// The afterstate of each legal move.
    pub(super) keys: Vec<u32>,
    /// For each of those, four times its board's index, plus its direction.
    places: Vec<u32>,
    /// For each board, the reward of each direction. That of an illegal one is 0.
    rewards: Vec<[u32; 4]>,
}

impl Moves {
    pub(super) fn of(size: Size, boards: &[Board]) -> Self {
        // The instructions that come with wide vectors shorten the slides too.
        dispatch!(Level::new(), _simd => Self::slide(size, boards))
    }

    #[inline(always)]
    fn slide(size: Size, boards: &[Board]) -> Self {
        let mut afterstates = vec![Board::from_bits(0); 4 * boards.len()];
        let (mut places, mut count) = (vec![0; 4 * boards.len()], 0);
        let mut rewards = vec![[0; 4]; boards.len()];
        for ((index, &board), rewards) in (0..).zip(boards).zip(&mut rewards) {
            // Legality is hard to predict, so an illegal move is written too, and then overwritten.
            for (direction, (after, reward)) in (0..).zip(board.slides(size).all()) {
                (afterstates[count], places[count]) = (after.as_board(), 4 * index + direction);
                count += usize::from(after.as_board() != board);
                rewards[direction as usize] = reward;
            }
        }
        let keys = layer::keys(size, &afterstates[..count]);
        Self { keys, places, rewards }
    }

    /// For each board, each direction's reward and its afterstate's item, or `illegal`.
    pub(super) fn with<T: Copy + Default>(
        self,
        table: &Table<T>,
        illegal: T,
    ) -> impl Iterator<Item = ([u32; 4], [T; 4])> + use<T> {
        let mut items = vec![[illegal; 4]; self.rewards.len()];
        table.find(self.keys, self.places, items.as_flattened_mut());
        self.rewards.into_iter().zip(items)
    }
}
