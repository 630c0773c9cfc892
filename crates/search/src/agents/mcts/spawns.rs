//! What a rule sees of the spawns after a move.

use engine::{Afterstate, Rng};
use rand::RngExt;
use wide::f32x4;

use super::context::Context;
use super::node::BoardNode;
use crate::contract::batching::{Batched, Company};

/// Every spawn on one afterstate: for each empty cell in order, the 2 and then the 4.
pub struct Spawns<'a> {
    pub(super) boards: &'a [BoardNode],
    pub(super) after: Afterstate,
    /// The mean of the evaluator's own samples of the afterstate, and their number.
    pub(super) own_value: f32,
    pub(super) own_samples: u32,
    pub(super) step: u32,
    /// See [`Spawns::running_mean`].
    pub(super) running_mean: f32,
    pub(super) context: &'a Context,
    pub(super) company: &'a Company<'a>,
}

/// One spawn, and what the search knows of the board that it gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// Its chance in the game.
    pub probability: f32,
    /// The simulations through it, including those under way.
    pub visits: f32,
    /// The board's value, once it has one.
    pub value: Option<f32>,
}

impl Spawns<'_> {
    /// The spawns, in order. There are at least two.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Spawn> + Clone {
        let (share, chances) = (self.cell_share(), self.context.tile_chances);
        self.boards.iter().enumerate().map(move |(index, board)| Spawn {
            probability: share * chances[index % 2],
            visits: board.visits as f32,
            value: Some(board.value).filter(|value| !value.is_nan()),
        })
    }

    /// The board that they fall on.
    pub fn afterstate(&self) -> Afterstate {
        self.after
    }

    /// The visits that one evaluated leaf adds.
    #[inline(always)]
    pub fn step(&self) -> f32 {
        self.step as f32
    }

    /// A spawn, drawn as the game draws it.
    #[inline(always)]
    pub fn drawn(&self, rng: &mut Rng) -> usize {
        // The whole part of the draw chooses the cell, and what is left of it the tile.
        let draw = f64::from(rng.random::<f32>()) * f64::from(self.cells().len() as u8);
        let cell = draw as u8;
        let is_four = draw - f64::from(cell) >= f64::from(self.context.tile_chances[0]);
        2 * usize::from(cell) + usize::from(is_four)
    }

    /// The spawn of highest probability over its visits plus a [step](Self::step), the first of
    /// any that tie. Following it keeps the visits in proportion to the probabilities.
    #[inline(always)]
    pub fn most_overdue(&self) -> usize {
        // With the index in the low bits, one minimum finds the least visited 2, and one the 4.
        let (mut least, order) = ([u64::MAX; 2], 2 * u64::from(self.context.tie_break & 15));
        for (cell, pair) in self.cells().iter().enumerate() {
            let key =
                |tile: usize| u64::from(pair[tile].visits) << 8 | (2 * cell + tile) as u64 ^ order;
            least = [least[0].min(key(0)), least[1].min(key(1))];
        }
        let [two, four] = least.map(|key| ((key >> 8) as u32 + self.step) as f32);
        (least[usize::from(self.context.odds_of_two * four < two)] & 0xFF ^ order) as usize
    }

    /// The evaluator's own value of the afterstate, and the number of samples behind that.
    pub fn own_value(&self) -> Option<(f32, f32)> {
        (self.own_samples > 0).then_some((self.own_value, self.own_samples as f32))
    }

    /// See [`Moves::ask`](super::Moves::ask).
    pub fn ask<Q: Clone + 'static, A: Clone + 'static>(
        &self,
        batched: &Batched<Q, A>,
        question: Q,
    ) -> Option<A> {
        self.company.ask(batched, question)
    }

    /// The afterstate's value so far, moved toward what the last descent left on its spawn by that
    /// descent's share of the visits.
    #[inline(always)]
    pub fn running_mean(&self) -> Option<f32> {
        Some(self.running_mean).filter(|mean| !mean.is_nan())
    }

    /// The mean of the values, weighted by visits. The evaluator's own samples of the afterstate
    /// count as visits too.
    #[inline(always)]
    pub fn mean_by_visits(&self) -> Option<f32> {
        // Which spawns have a value is hard to predict, so this takes no branch.
        let mut sums = f32x4::ZERO;
        for [two, four] in self.cells() {
            let values = f32x4::from([two.value, four.value, two.value, four.value]);
            let visits = [two.visits, four.visits].map(|count| count.cast_signed() as f32);
            let terms = [visits[0] * two.value, visits[1] * four.value, visits[0], visits[1]];
            sums += !values.is_nan() & f32x4::from(terms);
        }
        let ([a, b, c, d], (own, samples)) =
            (sums.to_array(), self.own_value().unwrap_or_default());
        let (total, weight) = (a + b + samples * own, c + d + samples);
        (weight > 0.0).then(|| total / weight)
    }

    /// The mean of the values, weighted by probability. The evaluator's own value of the
    /// afterstate stands in for the spawns that have none.
    #[inline(always)]
    pub fn mean_by_probability(&self) -> Option<f32> {
        let (mut totals, mut known) = ([0.0; 2], [0.0; 2]);
        for pair in self.cells() {
            for (tile, board) in pair.iter().enumerate() {
                let is_known = !board.value.is_nan();
                totals[tile] += if is_known { board.value } else { 0.0 };
                known[tile] += if is_known { 1.0 } else { 0.0 };
            }
        }
        let [of_two, of_four] = self.context.tile_chances;
        let weighed = |[twos, fours]: [f32; 2]| of_two * twos + of_four * fours;
        let (total, cells) = (weighed(totals), self.cells().len() as f32);
        match self.own_samples {
            0 => (known != [0.0; 2]).then(|| total / weighed(known)),
            _ => Some((total + self.own_value * weighed(known.map(|count| cells - count))) / cells),
        }
    }

    /// The same, where every spawn has a value.
    #[inline(always)]
    pub(super) fn exact_mean(&self) -> f32 {
        let [of_two, of_four] = self.context.tile_chances;
        let of_cell = |[two, four]: &[BoardNode; 2]| of_two * two.value + of_four * four.value;
        self.cells().iter().map(of_cell).sum::<f32>() * self.cell_share()
    }

    #[inline(always)]
    fn cells(&self) -> &[[BoardNode; 2]] {
        self.boards.as_chunks().0
    }

    #[inline(always)]
    fn cell_share(&self) -> f32 {
        2.0 / f32::from(self.boards.len() as u8)
    }
}
