//! The one search loop: descend, evaluate a flight of leaves, and back the values up.

use fearless_simd::{Level, dispatch};

use super::flight::{Descent, Flight, Leaves};
use super::node::UNKNOWN;
use super::scaling::Bounds;
use super::settings::{Expansion, Settings};
use super::state::Search;
use super::tree::ROOT;
use crate::contract::error::AgentError;
use crate::contract::evaluator::{Batch, Order};
use crate::contract::recipe::Valuer;
use crate::contract::turn::Turn;

/// About how many leaves `expand = "spawns"` evaluates at once.
const LEAVES_OF_AN_EXPANSION: u64 = 32;
/// The most of the budget in a flight that overlaps. Two are chosen with no results from either.
const LARGEST_OVERLAPPING_SHARE: f32 = 0.125;

/// The flight with the evaluator, and under `overlap` the one after it.
pub(super) type Flights = [Flight; 2];

impl Search {
    /// Spends the budget on the tree. Being stopped is no failure: the search so far decides.
    pub(super) fn run(
        &mut self,
        turn: &mut Turn,
        [current, upcoming]: &mut Flights,
    ) -> Result<(), AgentError> {
        (self.depth, self.bounds, turn.meter.descents) = (1, Bounds::EMPTY, Some(0));
        upcoming.start(0);
        self.tree.context.steady_unit = 0.0;
        let looks = self.settings.root_first || self.settings.values_boards;
        if looks && !turn.finishing_first(|turn| self.evaluate_root(turn, current, upcoming))? {
            return Ok(());
        }
        self.rescale();
        self.rules.root.start(&self.tree.moves(ROOT, 0, turn.company), turn.rng);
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
            if current.descents.is_empty() && !self.fill(current, turn, upcoming)? {
                return Ok(());
            }
            if self.settings.overlap {
                upcoming.is_announced = self.fill(upcoming, turn, current)?;
            }
            if !self.land(current, upcoming, turn)? {
                return Ok(());
            }
        }
    }

    /// The root, or else each of its moves, gets a value however small the budget. That is no descent.
    fn evaluate_root(
        &mut self,
        turn: &mut Turn,
        flight: &mut Flight,
        none: &Flight,
    ) -> Result<bool, AgentError> {
        let each = turn.meter.allowance(1.0) / self.tree.nodes.sets[ROOT].legal.len() as u64;
        flight.start(each.clamp(1, self.settings.rollouts.into()) as u32);
        self.tree.context.unit = 0.0;
        self.glance_at_root(flight);
        let is_whole = flight.descents.is_empty() || self.land(flight, none, turn)?;
        self.tree.nodes.sets[ROOT].worth.into_iter().for_each(|worth| self.bounds.include(worth));
        turn.meter.descents = Some(0);
        Ok(is_whole)
    }

    #[inline(always)]
    fn rescale(&mut self) {
        let (scaling, root) = (self.settings.scaling, &self.tree.nodes.sets[ROOT]);
        self.tree.context.unit = scaling.unit(root.worth, self.bounds);
        if self.tree.context.steady_unit == 0.0 {
            self.tree.context.steady_unit = scaling.steady_unit(root);
        }
    }

    /// Starts as many descents as the settings and the budget allow, after the flight that is
    /// `under_way`. False if that is none.
    #[inline(always)]
    fn fill(
        &mut self,
        flight: &mut Flight,
        turn: &mut Turn,
        under_way: &Flight,
    ) -> Result<bool, AgentError> {
        let Settings { expansion, leaves, siblings, rollouts, overlap, .. } = self.settings;
        if self.settings.has_company {
            turn.meter.excuse(turn.company.take_waited());
        }
        let grant = turn.meter.grant(overlap);
        let (earlier, under_way) = (under_way.descents.len() as u64, under_way.simulations);
        // Some move gets a value, however small the budget.
        let least = u64::from(!self.tree.nodes.sets[ROOT].is_any_known());
        let allowance = grant.simulations.max(least).saturating_sub(under_way);
        let each = if expansion == Expansion::Spawns {
            allowance / LEAVES_OF_AN_EXPANSION
        } else {
            allowance
        };
        flight.start(each.clamp(1, rollouts.into()) as u32);
        self.rescale();
        let most = if overlap { LARGEST_OVERLAPPING_SHARE } else { f32::INFINITY };
        let full_at = grant.progress_after(under_way, earlier) + most;
        let (mut walks, mut trunk, mut siblings_left) = (0, 0, 0);
        while walks < leaves || siblings_left > 0 {
            let left = allowance.saturating_sub(flight.simulations).min(u32::MAX.into()) as u32;
            let descents = earlier + flight.descents.len() as u64;
            let progress = grant.progress_after(under_way + flight.simulations, descents);
            let shared = if siblings_left > 0 { trunk } else { 0 };
            let is_ahead = under_way + flight.simulations > 0;
            if left < flight.samples
                || descents >= grant.descents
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
            upcoming
                .descents
                .iter()
                .rev()
                .for_each(|descent| self.abandon(upcoming, descent, turn.company));
            lost.iter().rev().for_each(|descent| self.abandon(flight, descent, turn.company));
        }
        turn.meter.descents = turn.meter.descents.map(|done| done + landed.len() as u64);
        for siblings in landed.chunk_by(|_, next| next.trunk > 0) {
            turn.count(siblings.iter().map(Descent::unevaluated_simulations).sum(), 0);
            self.back_up(flight, siblings, turn.company)?;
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
        let Leaves { count, afters, values, priors, boards, appraisals } = &mut flight.leaves;
        match &mut self.valuer {
            Valuer::Afterstates(evaluator) => {
                if self.settings.uses_priors {
                    priors.clear();
                    priors.resize(*count, UNKNOWN);
                }
                let batch = Batch::new(&afters[..*count], flight.samples, &mut values[..*count]);
                let batch = Batch { priors, upcoming, is_announced: flight.is_announced, ..batch };
                turn.evaluate_batch(&mut **evaluator, batch)
            }
            Valuer::Boards(valuer) => {
                valuer.appraise(boards, appraisals, turn).map_err(|_| 0_usize)?;
                turn.count(*count as u64, 0);
                values.clear();
                values.extend(appraisals.iter().map(|&(value, _)| value));
                Ok(())
            }
        }
    }
}
