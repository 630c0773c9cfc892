//! The tables inside a search, on one scale with its evaluator.
//!
//! A table's value is a share of what the best position is worth. Each move, the evaluator says
//! what that is, by its mean over the safe leaves that the tables know. Those leaves then take the
//! tables' value, with a bonus for being proven, which steers the search toward them.

use std::sync::Arc;

use engine::{Afterstate, WideBoard};

use super::course::{LEAST_STAND_IN, Tiles};
use super::keys::key;
use super::tables::Tables;
use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::turn::Turn;

/// Only leaves of this value and more set the scale.
const SAFE: f32 = 0.9;
const BONUS: f32 = 0.01;

pub(crate) struct Probe {
    evaluator: Box<dyn Evaluator>,
    tables: Arc<Tables>,
    /// The position that is being searched.
    root: Option<WideBoard>,
    /// The true exponent for each one that the evaluator sees, if the tables may be near.
    exponents: Option<[u8; 16]>,
    /// Over the safe leaves of this move: the evaluator's values, and the tables'.
    sums: [f32; 2],
    known: Vec<(usize, f32)>,
}

impl Probe {
    pub(crate) fn new(evaluator: Box<dyn Evaluator>, tables: Arc<Tables>) -> Self {
        Self { evaluator, tables, root: None, exponents: None, sums: [0.0; 2], known: Vec::new() }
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
        (self.root, self.sums) = (Some(turn.true_board()), [0.0; 2]);
    }

    fn value(&self, after: Afterstate, exponents: &[u8; 16]) -> Option<f32> {
        let tiles = Tiles::of(|cell| exponents[(after.bits() >> (4 * cell) & 0xF) as usize]);
        self.tables.course.views(&tiles).find_map(|(masked, number)| {
            let entry = self.tables.layers[number].find(key(masked.bits()))?;
            self.tables.trusts(entry.value, entry.bound, number).then_some(entry.value.min(1.0))
        })
    }
}

impl Evaluator for Probe {
    fn evaluate(&mut self, mut batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        self.evaluator.evaluate(batch.reborrow(), turn)?;
        if self.root != Some(turn.true_board()) || turn.meter.simulations == 0 {
            self.turn_to(turn);
        }
        let Some(exponents) = self.exponents else { return Ok(()) };
        self.known.clear();
        for (place, &after) in batch.afterstates.iter().enumerate() {
            if let Some(value) = self.value(after, &exponents) {
                self.known.push((place, value));
                if value >= SAFE {
                    self.sums = [self.sums[0] + batch.values[place], self.sums[1] + value];
                }
            }
        }
        if self.sums[1] > 0.0 {
            let scale = (1.0 + BONUS) * self.sums[0] / self.sums[1];
            self.known.iter().for_each(|&(place, value)| batch.values[place] = scale * value);
        }
        Ok(())
    }
}
