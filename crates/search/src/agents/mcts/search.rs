//! The one search loop: descend, evaluate a flight of leaves, and back the values up.

use engine::Fan;
use fearless_simd::{Level, dispatch};

use super::flight::{Descent, Flight, Leaves};
use super::moves::Context;
use super::node::UNKNOWN;
use super::scaling::Bounds;
use super::settings::Expansion;
use super::settings::{RuleSet, Settings};
use super::tree::{ROOT, Tree};
use crate::contract::error::AgentError;
use crate::contract::evaluator::Order;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::turn::Turn;

/// About how many leaves `expand = "spawns"` evaluates at once.
const LEAVES_OF_AN_EXPANSION: u64 = 32;
/// The most of the budget in a flight that overlaps. Two are chosen with no results from either.
const LARGEST_OVERLAPPING_SHARE: f32 = 0.125;

pub(super) struct Search {
    pub(super) settings: Settings,
    pub(super) rules: RuleSet,
    pub(super) evaluator: Box<dyn Evaluator>,
    pub(super) tree: Tree,
    /// The room in which `expand = "spawns"` makes its leaves.
    pub(super) fan: Box<Fan>,
    pub(super) context: Context,
    pub(super) bounds: Bounds,
    /// The longest path of this move's search.
    pub(super) depth: usize,
}

/// The flight with the evaluator, and under `overlap` the one after it.
pub(super) type Flights = [Flight; 2];

impl Search {
    /// Spends the budget on the tree. Being stopped is no failure: the search so far decides.
    pub(super) fn run(
        &mut self,
        turn: &mut Turn,
        [current, upcoming]: &mut Flights,
    ) -> Result<(), AgentError> {
        (self.depth, self.bounds) = (1, Bounds::EMPTY);
        upcoming.start(0);
        if !turn.finishing_first(|turn| self.evaluate_root(turn, current, upcoming))? {
            return Ok(());
        }
        self.rescale();
        self.rules.root.start(&self.tree.moves(ROOT, 0, &self.context), turn.rng);
        // The loop is inlined whole, so that it is compiled for each set of instructions.
        dispatch!(Level::new(), _ => self.fly_until_spent(turn, current, upcoming))
    }

    #[inline(always)]
    fn fly_until_spent<'a>(
        &mut self,
        turn: &mut Turn,
        mut current: &'a mut Flight,
        mut upcoming: &'a mut Flight,
    ) -> Result<(), AgentError> {
        loop {
            std::mem::swap(&mut current, &mut upcoming);
            upcoming.start(0);
            if current.descents.is_empty() && !self.fill(current, turn, 0)? {
                return Ok(());
            }
            if self.settings.overlap {
                upcoming.is_announced = self.fill(upcoming, turn, current.simulations)?;
            }
            if !self.land(current, upcoming, turn)? {
                return Ok(());
            }
        }
    }

    /// Every root move gets a value, however small the budget.
    fn evaluate_root(
        &mut self,
        turn: &mut Turn,
        flight: &mut Flight,
        none: &Flight,
    ) -> Result<bool, AgentError> {
        let each = turn.meter.allowance(1.0) / self.tree.nodes.sets[ROOT].legal.len() as u64;
        flight.start(each.clamp(1, self.settings.rollouts.into()) as u32);
        self.context.unit = 0.0;
        self.glance_at_root(flight);
        let is_whole = flight.descents.is_empty() || self.land(flight, none, turn)?;
        self.tree.nodes.sets[ROOT].worth.into_iter().for_each(|worth| self.bounds.include(worth));
        Ok(is_whole)
    }

    #[inline(always)]
    fn rescale(&mut self) {
        self.context.unit = self.settings.scaling.unit(&self.tree.nodes.sets[ROOT], self.bounds);
    }

    /// Starts as many descents as the settings and the budget allow, after the simulations that are
    /// `under_way`. False if that is none.
    #[inline(always)]
    fn fill(
        &mut self,
        flight: &mut Flight,
        turn: &mut Turn,
        under_way: u64,
    ) -> Result<bool, AgentError> {
        let Settings { expansion, leaves, siblings, rollouts, overlap, .. } = self.settings;
        let grant = turn.meter.grant(overlap);
        let allowance = grant.simulations.saturating_sub(under_way);
        let each = if expansion == Expansion::Spawns {
            allowance / LEAVES_OF_AN_EXPANSION
        } else {
            allowance
        };
        flight.start(each.clamp(1, rollouts.into()) as u32);
        self.rescale();
        let most = if overlap { LARGEST_OVERLAPPING_SHARE } else { f32::INFINITY };
        let full_at = grant.progress_after(under_way) + most;
        let (mut walks, mut trunk, mut siblings_left) = (0, 0, 0);
        while walks < leaves || siblings_left > 0 {
            let left = allowance.saturating_sub(flight.simulations).min(u32::MAX.into()) as u32;
            let progress = grant.progress_after(under_way + flight.simulations);
            let shared = if siblings_left > 0 { trunk } else { 0 };
            let is_ahead = under_way + flight.simulations > 0;
            if left < flight.samples
                || progress > full_at
                || is_ahead && self.rules.root.needs_results(progress)
                || !self.descend(
                    flight,
                    turn,
                    (progress, (left / flight.samples).into()),
                    shared,
                )?
            {
                break;
            }
            if siblings_left > 0 {
                siblings_left -= 1;
            } else {
                walks += 1;
                let closed = if siblings { self.closed_siblings(flight) } else { None };
                (trunk, siblings_left) = closed.unwrap_or_default();
            }
        }
        Ok(!flight.descents.is_empty())
    }

    /// Has a flight evaluated, and backs it up. False if the evaluator stopped first: then the
    /// descents that it did not reach are taken back, as if they had never begun.
    #[inline(always)]
    fn land(
        &mut self,
        flight: &mut Flight,
        upcoming: &Flight,
        turn: &mut Turn,
    ) -> Result<bool, AgentError> {
        let outcome = self.evaluate(flight, upcoming.order(), turn);
        let mut landed = &flight.descents[..];
        if let Err(valued) = outcome {
            let is_reached = |it: &Descent| it.leaves.start < valued && it.leaves.end <= valued;
            let lost;
            (landed, lost) = landed.split_at(landed.partition_point(is_reached));
            upcoming.descents.iter().rev().for_each(|descent| self.abandon(upcoming, descent));
            lost.iter().rev().for_each(|descent| self.abandon(flight, descent));
        }
        for siblings in landed.chunk_by(|_, next| next.trunk > 0) {
            turn.count(siblings.iter().map(Descent::unevaluated_simulations).sum(), 0);
            self.back_up(flight, siblings)?;
        }
        Ok(outcome.is_ok())
    }

    #[inline(always)]
    fn evaluate(
        &mut self,
        flight: &mut Flight,
        upcoming: Order<'_>,
        turn: &mut Turn,
    ) -> Result<(), usize> {
        let Leaves { count, afters, values, priors } = &mut flight.leaves;
        if self.settings.uses_priors {
            priors.clear();
            priors.resize(*count, UNKNOWN);
        }
        let batch = Batch::new(&afters[..*count], flight.samples, &mut values[..*count]);
        let batch = Batch { priors, upcoming, is_announced: flight.is_announced, ..batch };
        turn.evaluate_batch(&mut *self.evaluator, batch)
    }
}
