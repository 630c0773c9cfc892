//! The way back up a descent's path: with its values, or without them if it was given up.

use engine::Move;

use super::flight::{Descent, Ending, Flight, Leaves, Step};
use super::moves::Visit;
use super::node::{UNKNOWN, UNOPENED};
use super::settings::Expansion;
use super::spawns::Spawns;
use super::state::Search;
use crate::agents::four_moves::with_lane;
use crate::contract::batching::Company;
use crate::contract::error::AgentError;

/// What a descent brings up from the end of some steps.
#[derive(Clone, Copy)]
struct Found {
    /// The rewards on its way down, plus the value at its end.
    outcome: f32,
    /// The new value of the board that it passed.
    value: f32,
}

impl Search {
    /// Writes the values of evaluated descents into the tree. They share their first steps, which
    /// are gone over once.
    #[inline(always)]
    pub(super) fn back_up(
        &mut self,
        flight: &Flight,
        siblings: &[Descent],
        company: &Company<'_>,
    ) -> Result<(), AgentError> {
        let trunk = siblings.last().map_or(0, |descent| descent.trunk);
        let (mut total, mut visits) = (Found { outcome: 0.0, value: 0.0 }, 0);
        for descent in siblings {
            let steps = &flight.steps[descent.steps.clone()];
            let value = self.take_values(flight, descent, steps, company);
            let ends_at_move =
                matches!(descent.ending, Ending::Move) || self.settings.values_boards;
            self.depth = self.depth.max(steps.len() + usize::from(!ends_at_move));
            let (found, weight) = (Found { outcome: value, value }, descent.visits);
            let found = self.ascend(flight, &steps[trunk..], trunk, (found, weight), company)?;
            total.outcome += found.outcome * weight as f32;
            total.value += found.value * weight as f32;
            visits += weight;
        }
        if trunk > 0 {
            let steps = &flight.steps[siblings[0].steps.start..][..trunk];
            let [outcome, value] = [total.outcome, total.value].map(|it| it / visits as f32);
            self.ascend(flight, steps, 0, (Found { outcome, value }, visits), company)?;
        }
        Ok(())
    }

    /// Recomputes each node on some steps from its children, which stays right when they are
    /// shared. Returns what was found at the first step, given that below the last, and its visits.
    #[inline(always)]
    fn ascend(
        &mut self,
        flight: &Flight,
        steps: &[Step],
        first_depth: usize,
        (mut found, visits): (Found, u32),
        company: &Company<'_>,
    ) -> Result<Found, AgentError> {
        for (depth, &step) in (first_depth..first_depth + steps.len()).zip(steps).rev() {
            let (set, direction, index) =
                (step.set as usize, step.direction, step.direction as usize);
            let mut spawns = self.tree.spawns(set, direction, flight.samples, company);
            if self.settings.expansion != Expansion::Spawns {
                let share = visits as f32 / self.tree.nodes.sets[set].visits[index] as f32;
                let so_far = spawns.running_mean().unwrap_or(found.value);
                spawns.running_mean = so_far + share * (found.value - so_far);
            }
            let worth = self.worth_of(set, direction, &spawns);
            let moves = &mut self.tree.nodes.sets[set];
            let outcome = moves.reward[index] + self.tree.context.discount * found.outcome;
            // A mean of several returns varies that many times less than one return.
            let samples = flight.samples as f32;
            let surprise = (outcome - moves.worth[index]).powi(2) * samples;
            if !surprise.is_nan() {
                moves.variance[index] +=
                    (surprise - moves.variance[index]) * samples / moves.visits[index] as f32;
            }
            moves.worth = with_lane(moves.worth, index, worth);
            self.bounds.include(worth);
            self.rules.selection.observe(Visit {
                direction,
                afterstate: moves.after[index],
                depth: depth as u32,
                outcome,
                scaled_outcome: outcome * self.tree.context.unit,
                visits,
                all_notes: &mut self.tree.nodes.notes,
                set,
            })?;
            found = Found { outcome, value: self.revalue(step.board as usize, depth, company) };
            if !(worth + found.value).is_finite() {
                return Err("its backup or chance rule gave a value that is not finite".into());
            }
        }
        Ok(found)
    }

    /// Removes every trace of a descent. Later ones must have been abandoned first.
    pub(super) fn abandon(&mut self, flight: &Flight, descent: &Descent, company: &Company<'_>) {
        let nodes = &mut self.tree.nodes;
        let remove = |visits: &mut u32| *visits = visits.saturating_sub(descent.visits);
        if let Ending::Board { board, moves, opened } = descent.ending {
            let board = &mut nodes.boards[board as usize];
            remove(&mut board.visits);
            moves.for_each(|direction| {
                nodes.sets[board.moves as usize].visits[direction as usize] = 0
            });
            if opened {
                board.moves = UNOPENED;
                board.samples *= u32::from(!self.settings.values_boards);
            }
        }
        for (depth, &step) in flight.steps[descent.steps.clone()].iter().enumerate().rev() {
            let (board, set, index) =
                (step.board as usize, step.set as usize, step.direction as usize);
            remove(&mut self.tree.nodes.boards[board].visits);
            remove(&mut self.tree.nodes.sets[set].visits[index]);
            self.close(step);
            // With overlapping flights, these visits have been weights in the last one's backups.
            if self.settings.overlap && !step.opened_moves {
                let spawns = self.tree.spawns(set, step.direction, flight.samples, company);
                self.tree.nodes.sets[set].worth[index] =
                    self.worth_of(set, step.direction, &spawns);
                self.revalue(board, depth, company);
            }
        }
        self.tree.nodes.cut_back(descent.mark);
    }

    /// Puts the evaluator's answers where the descent ended. Returns what it found below its last
    /// move.
    #[inline(always)]
    fn take_values(
        &mut self,
        flight: &Flight,
        descent: &Descent,
        steps: &[Step],
        company: &Company<'_>,
    ) -> f32 {
        let (first, discount) = (descent.leaves.start, self.tree.context.discount);
        let mut take = |set: usize, direction: Move, leaf: usize| {
            let set = &mut self.tree.nodes.sets[set];
            set.add_samples(direction, discount * flight.leaves.values[leaf], flight.samples);
            if let Some(&prior) = flight.leaves.priors.get(leaf) {
                set.prior[direction as usize] = prior;
            }
        };
        match (descent.ending, steps.last()) {
            (Ending::Board { board, moves, .. }, _) => {
                let node = &mut self.tree.nodes.boards[board as usize];
                let set = node.moves as usize;
                if self.settings.values_boards && !descent.leaves.is_empty() {
                    node.samples = 0;
                    let set = &mut self.tree.nodes.sets[set];
                    (set.own_value, set.prior) = flight.leaves.appraisals[first];
                } else {
                    moves.zip(first..).for_each(|(direction, leaf)| take(set, direction, leaf));
                }
                self.revalue(board as usize, steps.len(), company)
            }
            (Ending::Move, Some(last)) => {
                take(last.set as usize, last.direction, first);
                flight.leaves.values[first]
            }
            (ending, Some(&last)) => {
                if let Ending::Spawns = ending {
                    self.take_glances(&flight.leaves, first, (last, steps.len()), company);
                }
                let (set, samples) = (last.set as usize, flight.samples);
                self.tree.spawns(set, last.direction, samples, company).exact_mean()
            }
            (_, None) => unreachable!("only a glance at the root has no steps"),
        }
    }

    /// Completes the glances of the boards below a move, from the leaves at `first` on.
    #[inline(always)]
    fn take_glances(
        &mut self,
        leaves: &Leaves,
        first: usize,
        (step, depth): (Step, usize),
        company: &Company<'_>,
    ) {
        let (moves, size) = (&self.tree.nodes.sets[step.set as usize], self.tree.size);
        let (after, spawns) = (moves.after[step.direction as usize], moves.spawns(step.direction));
        let (boards, context) = (&mut self.tree.nodes.boards[spawns.clone()], &self.tree.context);
        self.rules.backup.value_spawns(boards, leaves, first, depth as u32, context, company);

        // Only a move set has a place for priors. Where there is no room, values stand in for them.
        if leaves.priors.get(first).is_some_and(|prior| !prior.is_nan())
            && self.tree.has_room(4 * spawns.len())
        {
            let mut priors = leaves.priors[first..].iter();
            for (board, outcome) in spawns.zip(after.outcomes(size)) {
                let set = self.tree.open_moves(board, outcome.board);
                let set = &mut self.tree.nodes.sets[set];
                set.legal
                    .zip(priors.by_ref())
                    .for_each(|(direction, &prior)| set.prior[direction as usize] = prior);
            }
        }
    }

    /// A move's worth by its spawns, or else by the evaluator alone.
    #[inline(always)]
    fn worth_of(&self, set: usize, direction: Move, spawns: &Spawns<'_>) -> f32 {
        let moves = &self.tree.nodes.sets[set];
        let value = match self.settings.expansion {
            _ if spawns.boards.is_empty() => return moves.own_worth[direction as usize],
            Expansion::Spawns => Some(spawns.exact_mean()),
            _ => self.rules.chance.value(spawns),
        };
        moves.reward[direction as usize] + self.tree.context.discount * value.unwrap_or(UNKNOWN)
    }

    /// Values an opened board by its moves, or else by the evaluator. A finished game is worth 0.
    #[inline(always)]
    fn revalue(&mut self, board: usize, depth: usize, company: &Company<'_>) -> f32 {
        let set = self.tree.nodes.boards[board].moves as usize;
        let value = match &self.tree.nodes.sets[set] {
            moves if moves.is_any_known() => {
                self.rules.backup.value(&self.tree.moves(set, depth, company))
            }
            moves if moves.legal.len() == 0 => 0.0,
            moves => moves.own_value,
        };
        self.tree.nodes.boards[board].value = value;
        value
    }
}
