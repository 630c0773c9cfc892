//! One walk from the root down to the leaves that it will evaluate.

use engine::{Board, Move};

use super::flight::{Descent, Ending, Flight, Step};
use super::node::{BoardNode, Directions, UNOPENED};
use super::settings::Expansion;
use super::state::Search;
use super::tree::{MOST_VISITS, Mark, ROOT};
use crate::agents::fan_values::rewarded;
use crate::contract::error::AgentError;
use crate::contract::turn::Turn;

/// Where a walk goes from a move.
enum Onward {
    /// To a board and its set of moves, which this descent may have opened.
    Board {
        board: u32,
        set: u32,
        opened: bool,
    },
    End(Ending),
    /// It ran into a board that awaits the evaluator.
    Blocked,
}

/// Where a descent begins, in the tree and in the flight.
#[derive(Clone, Copy)]
struct Start {
    mark: Mark,
    step: usize,
    leaf: usize,
    trunk: usize,
}

impl Search {
    /// Adds a descent of at most about `room` leaves to the flight. Its first `trunk` moves are
    /// those of the one before. False if it ran into a board that awaits the evaluator, and so has
    /// left no trace.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        flight: &mut Flight,
        turn: &mut Turn,
        (progress, room): (f32, u64),
        trunk: usize,
    ) -> Result<bool, AgentError> {
        let start = self.start(flight, trunk);
        let (mut board, mut set, mut opened_moves) = (ROOT as u32, ROOT as u32, false);
        let mut direction = match flight.repeat_trunk(trunk) {
            Some(fork) => {
                (board, set) = (fork.board, fork.set);
                fork.direction
            }
            None => self.select(ROOT, 0, progress, turn)?,
        };
        loop {
            let (onward, opened_spawns) =
                match flight.steps.len() - start.step < self.settings.inner_depth {
                    true => self.pass_chance(set as usize, direction, flight, turn, room)?,
                    false => (self.end_at_move(set as usize, direction, flight, turn), false),
                };
            flight.steps.push(Step { board, set, direction, opened_moves, opened_spawns });
            match onward {
                Onward::Board { board: next, set: its_set, opened } => {
                    (board, set, opened_moves) = (next, its_set, opened);
                }
                Onward::End(ending) => {
                    self.enter(flight, ending, start);
                    return Ok(true);
                }
                Onward::Blocked => {
                    self.turn_back(flight, start);
                    return Ok(false);
                }
            }
            direction =
                self.select(set as usize, flight.steps.len() - start.step, progress, turn)?;
        }
    }

    /// If the last descent opened a board: the moves that lead to its afterstate, and how many
    /// boards with a 2 are still closed there.
    #[inline(always)]
    pub(super) fn closed_siblings(&self, flight: &Flight) -> Option<(usize, usize)> {
        let descent = flight.descents.last()?;
        let steps = &flight.steps[descent.steps.clone()];
        let opened_last = matches!(descent.ending, Ending::Board { opened: true, .. });
        let trunk = steps.iter().position(|step| step.opened_moves);
        let trunk = trunk.or(opened_last.then_some(steps.len()))?;
        let fork = steps[trunk - 1];
        let spawns = self.tree.nodes.sets[fork.set as usize].spawns(fork.direction);
        let twos = self.tree.nodes.boards[spawns].iter().step_by(2);
        Some((trunk, twos.filter(|board| board.moves == UNOPENED).count()))
    }

    #[inline(always)]
    fn start(&self, flight: &Flight, trunk: usize) -> Start {
        let (step, leaf) = (flight.steps.len(), flight.leaves.count);
        Start { mark: self.tree.nodes.mark(), step, leaf, trunk }
    }

    /// Has the root evaluated, or else those of its moves that are not yet.
    pub(super) fn glance_at_root(&mut self, flight: &mut Flight) {
        let (start, root) = (self.start(flight, 0), &self.tree.nodes.sets[ROOT]);
        let ending = match (self.settings.values_boards, root.untried()) {
            (true, _) if root.own_value.is_nan() => {
                self.end_with_board(flight, ROOT, self.tree.root_board, false)
            }
            (false, moves) if moves.len() > 0 => self.end_at_board(flight, ROOT, moves, false),
            _ => return,
        };
        self.enter(flight, ending, start);
    }

    #[inline(always)]
    fn select(
        &mut self,
        set: usize,
        depth: usize,
        progress: f32,
        turn: &mut Turn,
    ) -> Result<Move, AgentError> {
        let moves = self.tree.moves(set, depth, turn.company);
        let by_root =
            if depth == 0 { self.rules.root.select(&moves, progress, turn.rng) } else { None };
        let direction =
            by_root.map_or_else(|| self.rules.selection.select(&moves, turn.rng), Ok)?;
        match self.tree.nodes.sets[set].legal.contains(direction) {
            true => Ok(direction),
            false => Err(format!("its rule selected {direction}, which is illegal there").into()),
        }
    }

    /// Where a descent goes from a move, and whether it gave the move its spawns.
    #[inline(always)]
    fn pass_chance(
        &mut self,
        set: usize,
        direction: Move,
        flight: &mut Flight,
        turn: &mut Turn,
        room: u64,
    ) -> Result<(Onward, bool), AgentError> {
        let moves = &self.tree.nodes.sets[set];
        let (after, opens) = (moves.after[direction as usize], moves.spawns(direction).is_empty());
        if opens {
            let is_tried = moves.visits[direction as usize] > 0 || self.settings.values_boards;
            match is_tried.then(|| self.open_spawns(set, direction, flight, turn)).flatten() {
                None => return Ok((self.end_at_move(set, direction, flight, turn), false)),
                Some(ending) if self.settings.expansion == Expansion::Spawns => {
                    return Ok((Onward::End(ending), true));
                }
                Some(_) => {}
            }
        }
        let index = self.pick(set, direction, flight.samples, turn)?;
        let board = self.tree.nodes.sets[set].spawns(direction).start + index;
        let node = &self.tree.nodes.boards[board];
        if node.is_awaited() {
            return Ok((Onward::Blocked, opens));
        }
        let (mut next, opened, is_unseen) =
            (node.moves as usize, node.moves == UNOPENED, node.samples == 0);
        if opened {
            if !self.tree.has_room(4) {
                return Ok((self.end_at_move(set, direction, flight, turn), opens));
            }
            let tiles = after.outcome(self.tree.size, index);
            next = self.tree.open_moves(board, tiles);
            if self.settings.values_boards && !tiles.is_game_over(self.tree.size) {
                turn.count(0, 1);
                let ending = self.end_with_board(flight, board, tiles, true);
                return Ok((Onward::End(ending), opens));
            }
        }
        let legal = self.tree.nodes.sets[next].legal;
        if opened && is_unseen {
            turn.count(0, legal.len() as u64);
        }
        if legal.len() == 0 || opened && self.settings.expansion == Expansion::Board {
            let moves = legal.first(room.min(4) as usize);
            return Ok((Onward::End(self.end_at_board(flight, board, moves, opened)), opens));
        }
        Ok((Onward::Board { board: board as u32, set: next as u32, opened }, opens))
    }

    /// The index of the spawn to follow.
    #[inline(always)]
    fn pick(
        &mut self,
        set: usize,
        direction: Move,
        samples: u32,
        turn: &mut Turn,
    ) -> Result<usize, AgentError> {
        let spawns = self.tree.spawns(set, direction, samples, turn.company);
        let (index, count) = (self.rules.chance.pick(&spawns, turn.rng), spawns.boards.len());
        match spawns.boards.get(index) {
            None => Err(format!("its rule picked spawn {index} of {count}").into()),
            // In a full tree, a rule could ask for the same closed board for ever.
            Some(it) if !self.tree.fits(4) && it.moves == UNOPENED => Ok(spawns.drawn(turn.rng)),
            Some(_) => Ok(index),
        }
    }

    /// Gives a move its spawns, unless the tree is full.
    #[inline(always)]
    fn open_spawns(
        &mut self,
        set: usize,
        direction: Move,
        flight: &mut Flight,
        turn: &mut Turn,
    ) -> Option<Ending> {
        let after = self.tree.nodes.sets[set].after[direction as usize];
        if let Some(spawns) = self.tree.spawns_to_share(after) {
            self.tree.nodes.sets[set].set_spawns(direction, spawns);
            return Some(Ending::Shared);
        }
        let (count, first) = (after.outcomes(self.tree.size).len(), self.tree.nodes.boards.len());
        if !self.tree.has_room(count) {
            return None;
        }
        let boards = &mut self.tree.nodes.boards;
        if self.settings.expansion == Expansion::Spawns {
            let (samples, meaning) = (flight.samples, &self.tree.context.meaning);
            self.fan.spread(after, self.tree.size);
            // Each glance starts as the move's reward, and awaits the value.
            boards.extend(self.fan.rewards().iter().map(|&points| BoardNode {
                glances: rewarded(points, meaning),
                samples,
                ..BoardNode::UNSEEN
            }));
            flight.leaves.extend(self.fan.afterstates());
            turn.count(0, self.fan.afterstates().len() as u64);
        } else {
            boards.resize(first + count, BoardNode::UNSEEN);
        }
        self.tree.adopt_spawns(set, direction, first);
        Some(Ending::Spawns)
    }

    #[inline(always)]
    fn end_at_board(
        &mut self,
        flight: &mut Flight,
        board: usize,
        moves: Directions,
        opened: bool,
    ) -> Ending {
        let set = &mut self.tree.nodes.sets[self.tree.nodes.boards[board].moves as usize];
        for direction in moves {
            set.visits[direction as usize] = flight.samples;
            flight.leaves.push(set.after[direction as usize]);
        }
        Ending::Board { board: board as u32, moves, opened }
    }

    /// For an evaluator of boards, which values the node at `board` by its `tiles`.
    fn end_with_board(
        &mut self,
        flight: &mut Flight,
        board: usize,
        tiles: Board,
        opened: bool,
    ) -> Ending {
        self.tree.nodes.boards[board].samples = 1;
        flight.leaves.push_board(tiles);
        Ending::Board { board: board as u32, moves: Directions::default(), opened }
    }

    /// An evaluator of boards samples the afterstate by a spawn that the tree does not keep.
    #[inline(always)]
    fn end_at_move(
        &self,
        set: usize,
        direction: Move,
        flight: &mut Flight,
        turn: &mut Turn,
    ) -> Onward {
        let after = self.tree.nodes.sets[set].after[direction as usize];
        match self.settings.values_boards {
            true => flight.leaves.push_board(after.spawn(turn.rules(), turn.rng)),
            false => flight.leaves.push(after),
        }
        Onward::End(Ending::Move)
    }

    /// Counts a descent's visits along its path, and enters it in the flight.
    #[inline(always)]
    fn enter(&mut self, flight: &mut Flight, ending: Ending, start: Start) {
        let (steps, leaves) = (start.step..flight.steps.len(), start.leaf..flight.leaves.count);
        let (nodes, evaluations) = (&mut self.tree.nodes, leaves.len() as u32 * flight.samples);
        let add = |count: &mut u32, more: u32| *count = (*count + more).min(MOST_VISITS);
        let mut visits = flight.samples;
        if let Ending::Board { board, .. } = ending {
            visits = visits.max(evaluations);
            add(&mut nodes.boards[board as usize].visits, visits);
        }
        for step in &flight.steps[steps.clone()] {
            add(&mut nodes.boards[step.board as usize].visits, visits);
            add(&mut nodes.sets[step.set as usize].visits[step.direction as usize], visits);
        }
        let descent =
            Descent { steps, leaves, ending, visits, trunk: start.trunk, mark: start.mark };
        flight.simulations += u64::from(evaluations) + descent.unevaluated_simulations();
        flight.descents.push(descent);
    }

    #[cold]
    fn turn_back(&mut self, flight: &mut Flight, start: Start) {
        flight.steps.drain(start.step..).for_each(|step| self.close(step));
        self.tree.nodes.cut_back(start.mark);
    }

    /// Takes back what a descent opened at one step.
    pub(super) fn close(&mut self, step: Step) {
        if step.opened_spawns {
            self.tree.nodes.sets[step.set as usize].set_spawns(step.direction, 0..0);
        }
        if step.opened_moves {
            self.tree.nodes.boards[step.board as usize].moves = UNOPENED;
        }
    }
}
