//! The way back up a descent's path: with its values, or without them if it was given up.

use engine::Move;

use super::flight::{Descent, Ending, Flight, Leaves, Step};
use super::moves::Visit;
use super::node::{UNKNOWN, UNOPENED};
use super::search::Search;
use super::settings::Expansion;
use crate::agents::four_moves::with_lane;
use crate::contract::error::AgentError;

const NOT_FINITE: &str = "its backup or chance rule gave a value that is not finite. The softmax \
    backup does so if `tau` is too large for its `scaling`, since its bonus then feeds the scale";

impl Search {
    /// Writes the values of evaluated descents into the tree. They share their first steps, which
    /// are gone over once.
    #[inline(always)]
    pub(super) fn back_up(
        &mut self,
        flight: &Flight,
        siblings: &[Descent],
    ) -> Result<(), AgentError> {
        let trunk = siblings.last().map_or(0, |descent| descent.trunk);
        let (mut total, mut visits) = (0.0, 0);
        for descent in siblings {
            let steps = &flight.steps[descent.steps.clone()];
            let future = self.take_values(flight, descent, steps);
            let is_below_move = !matches!(descent.ending, Ending::Move);
            self.depth = self.depth.max(steps.len() + usize::from(is_below_move));
            let found = self.ascend(flight, &steps[trunk..], trunk, future, descent.visits)?;
            (total, visits) = (total + found * descent.visits as f32, visits + descent.visits);
        }
        if trunk > 0 {
            let steps = &flight.steps[siblings[0].steps.start..][..trunk];
            self.ascend(flight, steps, 0, total / visits as f32, visits)?;
        }
        Ok(())
    }

    /// Recomputes each node on some steps from its children, which stays right when they are
    /// shared. Returns the outcome at the first step, given the `future` below the last.
    #[inline(always)]
    fn ascend(
        &mut self,
        flight: &Flight,
        steps: &[Step],
        first_depth: usize,
        mut future: f32,
        visits: u32,
    ) -> Result<f32, AgentError> {
        for (depth, &step) in (first_depth..first_depth + steps.len()).zip(steps).rev() {
            let (set, direction, index) =
                (step.set as usize, step.direction, step.direction as usize);
            let worth = self.worth_of(set, direction, flight.samples);
            let moves = &mut self.tree.nodes.sets[set];
            let outcome = moves.reward[index] + future;
            // A mean of several returns varies that many times less than one return.
            let samples = flight.samples as f32;
            let surprise = (outcome - moves.worth[index]).powi(2) * samples;
            if !surprise.is_nan() {
                moves.variance[index] +=
                    (surprise - moves.variance[index]) * samples / moves.visits[index] as f32;
            }
            (moves.worth, future) = (with_lane(moves.worth, index, worth), outcome);
            self.bounds.include(worth);
            self.rules.selection.observe(Visit {
                direction,
                afterstate: moves.after[index],
                depth: depth as u32,
                outcome,
                scaled_outcome: outcome * self.context.unit,
                visits,
                all_notes: &mut self.tree.nodes.notes,
                set,
            })?;
            let value = self.revalue(step.board as usize, depth);
            if !(worth + value).is_finite() {
                return Err(NOT_FINITE.into());
            }
        }
        Ok(future)
    }

    /// Removes every trace of a descent. Later ones must have been abandoned first.
    pub(super) fn abandon(&mut self, flight: &Flight, descent: &Descent) {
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
                self.tree.nodes.sets[set].worth[index] =
                    self.worth_of(set, step.direction, flight.samples);
                self.revalue(board, depth);
            }
        }
        self.tree.nodes.cut_back(descent.mark);
    }

    /// Puts the evaluator's answers where the descent ended. Returns what it found below its last
    /// move.
    #[inline(always)]
    fn take_values(&mut self, flight: &Flight, descent: &Descent, steps: &[Step]) -> f32 {
        let first = descent.leaves.start;
        let mut take = |set: usize, direction: Move, leaf: usize| {
            let set = &mut self.tree.nodes.sets[set];
            set.add_samples(direction, flight.leaves.values[leaf], flight.samples);
            set.prior[direction as usize] = *flight.leaves.priors.get(leaf).unwrap_or(&UNKNOWN);
        };
        match (descent.ending, steps.last()) {
            (Ending::Board { board, moves, .. }, _) => {
                let set = self.tree.nodes.boards[board as usize].moves as usize;
                moves.zip(first..).for_each(|(direction, leaf)| take(set, direction, leaf));
                self.revalue(board as usize, steps.len())
            }
            (Ending::Move, Some(last)) => {
                take(last.set as usize, last.direction, first);
                flight.leaves.values[first]
            }
            (ending, Some(&last)) => {
                if let Ending::Spawns = ending {
                    self.take_glances(&flight.leaves, first, last, steps.len());
                }
                self.tree.spawns(last.set as usize, last.direction, flight.samples).exact_mean()
            }
            (_, None) => unreachable!("only a glance at the root has no steps"),
        }
    }

    /// Completes the glances of the boards below a move, from the leaves at `first` on.
    #[inline(always)]
    fn take_glances(&mut self, leaves: &Leaves, first: usize, step: Step, depth: usize) {
        let (moves, size) = (&self.tree.nodes.sets[step.set as usize], self.tree.size);
        let (after, spawns) = (moves.after[step.direction as usize], moves.spawns(step.direction));
        let boards = &mut self.tree.nodes.boards[spawns.clone()];
        self.rules.backup.value_spawns(boards, leaves, first, depth as u32, &self.context);

        // Only a move set has a place for priors. Where there is no room, values stand in for them.
        if leaves.priors.get(first).is_some_and(|prior| !prior.is_nan())
            && self.tree.has_room(4 * spawns.len())
        {
            let mut priors = leaves.priors[first..].iter();
            for (board, outcome) in spawns.zip(after.outcomes(size)) {
                let set = self.tree.open_moves(board, outcome.board, &self.context.meaning);
                let set = &mut self.tree.nodes.sets[set];
                set.legal
                    .zip(priors.by_ref())
                    .for_each(|(direction, &prior)| set.prior[direction as usize] = prior);
            }
        }
    }

    /// A move's worth by its spawns, or else by the evaluator alone.
    #[inline(always)]
    fn worth_of(&self, set: usize, direction: Move, samples: u32) -> f32 {
        let (moves, spawns) =
            (&self.tree.nodes.sets[set], self.tree.spawns(set, direction, samples));
        let value = match self.settings.expansion {
            _ if spawns.boards.is_empty() => return moves.own_worth[direction as usize],
            Expansion::Spawns => Some(spawns.exact_mean()),
            _ => self.rules.chance.value(&spawns),
        };
        moves.reward[direction as usize] + value.unwrap_or(UNKNOWN)
    }

    /// Values an opened board by its moves. A finished game is worth 0.
    #[inline(always)]
    fn revalue(&mut self, board: usize, depth: usize) -> f32 {
        let set = self.tree.nodes.boards[board].moves as usize;
        let value = match &self.tree.nodes.sets[set] {
            moves if moves.is_any_known() => {
                self.rules.backup.value(&self.tree.moves(set, depth, &self.context))
            }
            moves if moves.legal.len() == 0 => 0.0,
            _ => UNKNOWN,
        };
        self.tree.nodes.boards[board].value = value;
        value
    }
}
