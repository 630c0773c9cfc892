//! The descents that wait for one call to the evaluator.

use std::ops::Range;

use engine::{Afterstate, Board, Move};

use super::node::Directions;
use super::tree::Mark;
use crate::agents::fan_values::Glances;
use crate::contract::evaluator::Order;
use crate::contract::policy_value::Appraisal;

/// A board on a path, and the move taken there.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) board: u32,
    pub(super) set: u32,
    pub(super) direction: Move,
    /// Whether this descent gave the board its moves, and the move its spawns.
    pub(super) opened_moves: bool,
    pub(super) opened_spawns: bool,
}

/// What a descent found at the end of its path.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// The afterstate of its last move, which is to be evaluated.
    Move,
    /// A board below its last move, some of whose `moves` are to be evaluated. A finished game has
    /// none, nor has a board that is itself to be evaluated. `opened` tells whether this descent gave the board its set.
    Board { board: u32, moves: Directions, opened: bool },
    /// New spawns of its last move, all of whose moves are to be evaluated.
    Spawns,
    /// Spawns that another move with the same afterstate has had evaluated.
    Shared,
}

#[derive(Clone)]
pub(super) struct Descent {
    /// Its places among the flight's steps and leaves.
    pub(super) steps: Range<usize>,
    pub(super) leaves: Range<usize>,
    pub(super) ending: Ending,
    /// What it added to each node on its path.
    pub(super) visits: u32,
    /// How many of its first steps it shares with the descent before it.
    pub(super) trunk: usize,
    /// The size of the tree before it.
    pub(super) mark: Mark,
}

impl Descent {
    /// A finished game needs no evaluator, but is a simulation like any other.
    #[inline(always)]
    pub(super) fn unevaluated_simulations(&self) -> u64 {
        let is_finished = matches!(self.ending, Ending::Board { .. }) && self.leaves.is_empty();
        if is_finished { self.visits.into() } else { 0 }
    }
}

#[derive(Default)]
pub(super) struct Flight {
    /// The evaluations of each leaf.
    pub(super) samples: u32,
    /// The simulations that its descents stand for.
    pub(super) simulations: u64,
    /// Whether the evaluator has been told of it in advance.
    pub(super) is_announced: bool,
    pub(super) descents: Vec<Descent>,
    /// The paths, end to end.
    pub(super) steps: Vec<Step>,
    pub(super) leaves: Leaves,
}

impl Flight {
    pub(super) fn start(&mut self, samples: u32) {
        (self.samples, self.simulations, self.is_announced) = (samples, 0, false);
        self.descents.clear();
        self.steps.clear();
        self.leaves.count = 0;
        self.leaves.boards.clear();
    }

    /// Begins a path with the first `trunk` steps of the last one, but for the last of those, which
    /// it returns.
    #[inline(always)]
    pub(super) fn repeat_trunk(&mut self, trunk: usize) -> Option<Step> {
        let fork = trunk.checked_sub(1)?;
        let first = self.descents.last()?.steps.start;
        for place in first..first + fork {
            // What the last descent opened is not this one's to take back.
            self.steps.push(Step { opened_spawns: false, ..self.steps[place] });
        }
        Some(self.steps[first + fork])
    }

    pub(super) fn order(&self) -> Order<'_> {
        Order {
            afterstates: &self.leaves.afters[..self.leaves.count - self.leaves.boards.len()],
            samples: self.samples,
        }
    }
}

/// The afterstates to evaluate, and then their values and priors. The buffers run on past the last
/// leaf, as [`Glances`] needs.
#[derive(Default)]
pub(crate) struct Leaves {
    pub(super) count: usize,
    pub(super) afters: Vec<Afterstate>,
    pub(super) values: Vec<f32>,
    pub(super) priors: Vec<f32>,
    /// In place of the afterstates, for an evaluator of boards.
    pub(super) boards: Vec<Board>,
    pub(super) appraisals: Vec<Appraisal>,
}

impl Leaves {
    #[inline(always)]
    pub(super) fn extend(&mut self, afters: &[Afterstate]) {
        let places = self.count..self.count + afters.len();
        if self.afters.len() < places.end + Glances::OVERRUN {
            self.afters.resize(places.end + Glances::OVERRUN, Afterstate::default());
            self.values.resize(self.afters.len(), 0.0);
        }
        self.count = places.end;
        self.afters[places].copy_from_slice(afters);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, after: Afterstate) {
        self.extend(&[after]);
    }

    pub(super) fn push_board(&mut self, board: Board) {
        self.boards.push(board);
        self.count += 1;
    }
}
