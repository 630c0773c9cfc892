//! The depth-first search below the root.

use std::hint::select_unpredictable;

use engine::{Afterstate, Board, Fan, Symmetry};
use fearless_simd::{Level, dispatch};

use super::table::Transpositions;
use crate::agents::fan_values::{Glances, rewarded, worths};
use crate::agents::four_moves::largest;
use crate::contract::error::Stopped;
use crate::contract::evaluator::Evaluator;
use crate::contract::turn::Turn;

/// Four moves for two tiles on each of 16 cells.
const MOST_LEAVES: usize = 128;
/// Reading the clock costs as much as several cheap leaves.
const STEPS_BETWEEN_CLOCK_CHECKS: u64 = 96;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) cutoff: f32,
    pub(super) four_reduction: u32,
    pub(super) width: usize,
    pub(super) rollouts: u32,
    pub(super) table_entries: usize,
}

pub(super) struct Search {
    settings: Settings,
    evaluator: Box<dyn Evaluator>,
    table: Transpositions,
    /// That in which the table's values were found.
    orientation: Symmetry,
    /// How many nodes the cutoff has ended early. A value that rests on one is not stored.
    cuts: u64,
    next_check: u64,
    /// The afterstates one move below a chance node, which are evaluated as one batch.
    fan: Box<Fan>,
    values: Box<[f32; MOST_LEAVES + Glances::OVERRUN]>,
}

impl Search {
    pub(super) fn new(settings: Settings, evaluator: Box<dyn Evaluator>) -> Self {
        Self {
            settings,
            evaluator,
            table: Transpositions::new(settings.table_entries),
            orientation: Symmetry::default(),
            cuts: 0,
            next_check: 0,
            fan: Box::default(),
            values: Box::new([0.0; _]),
        }
    }

    pub(super) fn forget(&mut self) {
        self.table.clear();
    }

    /// An afterstate's value, looking `depth` more moves ahead.
    pub(super) fn value(
        &mut self,
        turn: &mut Turn,
        after: Afterstate,
        depth: u32,
    ) -> Result<f32, Stopped> {
        self.next_check = 0;
        if std::mem::replace(&mut self.orientation, turn.orientation()) != turn.orientation() {
            self.forget();
        }
        if depth > 0 {
            return self.chance(turn, after, depth, 1.0);
        }
        let mut value = [0.0];
        turn.count(0, 1);
        turn.evaluate(&mut *self.evaluator, &[after], self.settings.rollouts, &mut value)?;
        Ok(value[0])
    }

    #[inline]
    fn chance(
        &mut self,
        turn: &mut Turn,
        after: Afterstate,
        depth: u32,
        reach: f32,
    ) -> Result<f32, Stopped> {
        let is_cut = reach < self.settings.cutoff && depth > 1;
        self.cuts += u64::from(is_cut);
        let depth = if is_cut { 1 } else { depth };
        match self.table.get(after, depth) {
            Some(value) => Ok(value),
            None => self.search_chance(turn, after, depth, reach),
        }
    }

    fn search_chance(
        &mut self,
        turn: &mut Turn,
        after: Afterstate,
        depth: u32,
        reach: f32,
    ) -> Result<f32, Stopped> {
        if !turn.meter.is_timed() || turn.meter.steps >= self.next_check {
            self.next_check = turn.meter.steps + STEPS_BETWEEN_CLOCK_CHECKS;
            if turn.is_spent() {
                return Err(Stopped);
            }
        }
        let (mut value, cuts) = (0.0, self.cuts);
        if depth == 1 {
            value = dispatch!(Level::new(), _ => self.last_chance(turn, after))?;
        } else {
            let outcomes = after.outcomes(turn.rules()).enumerate();
            for (index, outcome) in outcomes.filter(|(_, outcome)| outcome.probability > 0.0) {
                let reduction = (index as u32 & 1) * self.settings.four_reduction;
                let (depth, probability) =
                    (depth.saturating_sub(reduction), outcome.probability as f32);
                value += probability
                    * self.best(turn, outcome.board, depth.max(1), reach * probability)?;
            }
        }
        if self.cuts == cuts {
            self.table.insert(after, depth, value);
        }
        Ok(value)
    }

    /// A board's value, looking `depth` moves ahead. A finished game is worth 0.
    #[inline]
    fn best(
        &mut self,
        turn: &mut Turn,
        board: Board,
        depth: u32,
        reach: f32,
    ) -> Result<f32, Stopped> {
        let slides = board.slides(turn.size());
        let count = slides.len();
        turn.count(0, count as u64);
        let (mut afters, mut rewards, mut values) =
            ([Afterstate::default(); 4], [0.0; 4], [0.0; 4]);
        for (index, slide) in slides.enumerate() {
            (afters[index], rewards[index]) = (slide.after, turn.reward(slide));
        }
        let is_narrowed = count > self.settings.width;
        if depth == 1 || is_narrowed {
            let samples = self.settings.rollouts;
            turn.evaluate(&mut *self.evaluator, &afters[..count], samples, &mut values[..count])?;
        }
        let glance = |index: usize| rewards[index] + values[index];
        let mut best = if count == 0 { 0.0 } else { f32::NEG_INFINITY };
        for index in 0..count {
            if depth == 1 {
                best = best.max(glance(index));
            } else if !is_narrowed
                || (0..count).filter(|&other| glance(other) > glance(index)).count()
                    < self.settings.width
            {
                best =
                    best.max(rewards[index] + self.chance(turn, afters[index], depth - 1, reach)?);
            }
        }
        Ok(best)
    }

    /// An afterstate's value, looking one move ahead. Most of the time is spent here.
    #[inline(always)]
    fn last_chance(&mut self, turn: &mut Turn, after: Afterstate) -> Result<f32, Stopped> {
        self.fan.spread(after, turn.size());
        let leaves = self.fan.afterstates();
        turn.count(0, leaves.len() as u64);
        let values = &mut self.values[..leaves.len()];
        turn.evaluate(&mut *self.evaluator, leaves, self.settings.rollouts, values)?;
        let mut glances = Glances::from(0);
        let mut best = |points: [f32; 4]| {
            let values = glances.places(points).among(&self.values[..]);
            let best = largest(worths(rewarded(points, &turn.question.meaning), values));
            select_unpredictable(best == f32::NEG_INFINITY, 0.0, best)
        };
        let cells = self.fan.rewards().as_chunks::<2>().0;
        let [of_two, of_four] = turn.rules().four_chance.of_tiles().map(|chance| chance as f32);
        let of_cell = |&[two, four]: &[_; 2]| of_two * best(two) + of_four * best(four);
        let total: f32 = cells.iter().map(of_cell).sum();
        Ok(total / cells.len() as f32)
    }
}
