//! The tables inside a search, which steer it toward them.
//!
//! A table's value is a share of what the best position is worth, and the evaluator says what that
//! is. So a kept leaf gains a part of its own value, in proportion to the table's. It must not take
//! the table's value outright: the best leaf off the tables owes much to the evaluator's errors, so
//! a deep search would prefer it, and put off its way in until it is trapped.

use std::sync::Arc;

use engine::{Afterstate, WideBoard};

use super::course::{LEAST_STAND_IN, Tiles};
use super::keys::key;
use super::tables::Tables;
use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::turn::Turn;

/// The most that a leaf gains, as a share of its value.
const BONUS: f32 = 0.005;

pub(crate) struct Probe {
    evaluator: Box<dyn Evaluator>,
    tables: Arc<Tables>,
    /// The position that is being searched.
    root: Option<WideBoard>,
    /// The true exponent for each one that the evaluator sees, if the tables may be near.
    exponents: Option<[u8; 16]>,
}

impl Probe {
    pub(crate) fn new(evaluator: Box<dyn Evaluator>, tables: Arc<Tables>) -> Self {
        Self { evaluator, tables, root: None, exponents: None }
    }

    fn turn_to(&mut self, turn: &Turn) {
        let (seen, real) =
            (WideBoard::from(turn.board()).exponents(), turn.true_board().exponents());
        let mut exponents = [0; 16];
        for exponent in 1..16 {
            let cell = seen.as_flattened().iter().position(|&it| usize::from(it) == exponent);
            let merged = (exponents[exponent - 1] + 1).min(16);
            exponents[exponent] = cell.map_or(merged, |cell| real.as_flattened()[cell]);
        }
        let least = LEAST_STAND_IN.min(self.tables.course.goal);
        let large = real.as_flattened().iter().filter(|&&it| u32::from(it) >= least).count();
        self.exponents = (large >= self.tables.course.large as usize).then_some(exponents);
        self.root = Some(turn.true_board());
    }

    fn value(&self, after: Afterstate, exponents: &[u8; 16]) -> Option<f32> {
        let tiles = Tiles::of(|cell| exponents[(after.bits() >> (4 * cell) & 0xF) as usize]);
        self.tables.course.views(&tiles).find_map(|(masked, number)| {
            let entry = self.tables.layers[number].find(key(masked.bits()))?;
            Some(entry.value.min(1.0))
        })
    }
}

impl Evaluator for Probe {
    fn evaluate(&mut self, mut batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        self.evaluator.evaluate(batch.reborrow(), turn)?;
        if self.root != Some(turn.true_board()) {
            self.turn_to(turn);
        }
        let Some(exponents) = self.exponents else { return Ok(()) };
        for (value, &after) in batch.values.iter_mut().zip(batch.afterstates) {
            *value *= 1.0 + BONUS * self.value(after, &exponents).unwrap_or(0.0);
        }
        Ok(())
    }
}
