//! Values for the places where rollouts were cut.

use engine::Afterstate;

use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::turn::Turn;

/// How many places may wait. Under a time budget they are few, since valuing them takes time too.
const MAX_WAITING: usize = 1 << 16;
const MAX_WAITING_WHEN_TIMED: usize = 64;

pub(super) struct Finish {
    evaluator: Box<dyn Evaluator>,
    /// The places that wait for a value, and for each the number of the afterstate it came from.
    cuts: Vec<Afterstate>,
    sources: Vec<usize>,
    values: Vec<f32>,
}

impl Finish {
    pub(super) fn new(evaluator: Box<dyn Evaluator>) -> Self {
        Self { evaluator, cuts: Vec::new(), sources: Vec::new(), values: Vec::new() }
    }

    pub(super) fn note(&mut self, source: usize, cuts: impl Iterator<Item = Afterstate>) {
        self.cuts.extend(cuts);
        self.sources.resize(self.cuts.len(), source);
    }

    pub(super) fn is_due(&self, turn: &Turn) -> bool {
        let is_timed = turn.meter.is_timed();
        self.cuts.len() >= if is_timed { MAX_WAITING_WHEN_TIMED } else { MAX_WAITING }
    }

    /// Adds the values of the waiting places to the `means` of their sources. If it is stopped,
    /// the means before the first of those sources stand.
    pub(super) fn add_to(
        &mut self,
        means: &mut [f32],
        samples: u32,
        turn: &mut Turn,
    ) -> Result<(), Stopped> {
        let Some(&first) = self.sources.first() else { return Ok(()) };
        self.values.resize(self.cuts.len(), 0.0);
        let mut batch = Batch::new(&self.cuts, 1, &mut self.values);
        let outcome = self.evaluator.evaluate(batch.reborrow(), turn);
        let outcome = outcome.and_then(|()| turn.check(&batch, self.cuts.len()));
        self.cuts.clear();
        let mut values = self.values.iter().copied().map(f64::from);
        for same in self.sources.chunk_by(usize::eq) {
            let total: f64 = values.by_ref().take(same.len()).sum();
            means[same[0]] += (total / f64::from(samples)) as f32;
        }
        self.sources.clear();
        outcome.map_err(|Stopped| turn.stop_after(first))
    }
}
