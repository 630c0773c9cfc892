//! Rollouts in which each move weighs less than the one before.

use std::num::NonZeroU32;

use engine::{Policy, Rollouts};

use super::objective::Objective;
use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::turn::Turn;

/// Moves that weigh less than this are not played.
const LEAST_WEIGHT: f64 = 1e-7;

/// The lanes keep only a game's total, so these games are played a move at a time.
pub(super) struct Discounted {
    pub(super) steps: Rollouts,
    pub(super) policy: Policy,
    pub(super) objective: Objective,
    pub(super) discount: f64,
    pub(super) depth: Option<NonZeroU32>,
    pub(super) finish: Box<dyn Evaluator>,
}

impl Evaluator for Discounted {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        let (samples, size) = (batch.samples as usize, turn.size());
        let upright = turn.orientation_for(self.policy);
        let mut sources = Vec::from_iter((0..samples * batch.values.len()).map(|it| it / samples));
        let start = |&source: &usize| upright.afterstate(batch.afterstates[source], size);
        let mut places = Vec::from_iter(sources.iter().map(start));
        // For each afterstate: the score, the moves and the value of the places where games were cut.
        let (mut totals, mut weight) = (vec![[0.0; 3]; batch.values.len()], 1.0 / samples as f64);
        let mut moves_left = self.depth.map_or(u32::MAX, NonZeroU32::get);
        while moves_left > 0 && !places.is_empty() && weight * samples as f64 >= LEAST_WEIGHT {
            let games = self.steps.play(&places, 1, turn.rng);
            for (game, &source) in games.iter().zip(&sources) {
                totals[source][0] += weight * f64::from(game.score);
                totals[source][1] += weight * f64::from(game.moves);
            }
            let going_on = games.iter().zip(&sources);
            (places, sources) = going_on.filter_map(|(it, &from)| Some((it.cut_at?, from))).unzip();
            turn.count(0, places.len() as u64);
            (weight, moves_left) = (weight * self.discount, moves_left - 1);
        }
        places.iter_mut().for_each(|place| *place = upright.inverse().afterstate(*place, size));
        let mut values = vec![0.0; places.len()];
        let mut cuts = Batch::new(&places, 1, &mut values);
        self.finish.evaluate(cuts.reborrow(), turn)?;
        turn.check(&cuts, places.len())?;
        for (&source, value) in sources.iter().zip(values) {
            totals[source][2] += weight * f64::from(value);
        }
        for (value, [score, moves, finish]) in batch.values.iter_mut().zip(totals) {
            *value = self.objective.value(score, moves, 1) + finish as f32;
        }
        Ok(())
    }
}
