//! The two kinds of node. They alternate: a board has a set of moves, and a move has boards.

use std::ops::Range;

use engine::{Afterstate, Move, Slides};
use wide::{f32x4, u32x4};

use crate::agents::four_moves::known;
use crate::contract::meaning::Meaning;

/// The value of what has not been evaluated yet, and of an illegal move.
pub(super) const UNKNOWN: f32 = f32::NAN;
/// In place of an index: the move set has not been made.
pub(super) const UNOPENED: u32 = u32::MAX;

/// A decision node: a board, reached by a spawn.
///
/// Most boards of an expansion are never descended into. They keep only the evaluator's glance at
/// each move, and get a [`MoveSet`] when a descent first passes through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardNode {
    /// Each move's reward plus the evaluator's value, if `samples` is not 0.
    pub(super) glances: [f32; 4],
    /// The evaluations behind each glance, or 1 while an evaluator of boards has it.
    pub(super) samples: u32,
    pub(super) value: f32,
    pub(super) visits: u32,
    /// The index of its move set.
    pub(super) moves: u32,
}

impl BoardNode {
    pub(super) const UNSEEN: Self =
        Self { glances: [UNKNOWN; 4], samples: 0, value: UNKNOWN, visits: 0, moves: UNOPENED };

    /// Whether its glances are with the evaluator.
    #[inline(always)]
    pub(super) fn is_awaited(&self) -> bool {
        self.samples > 0 && self.value.is_nan()
    }
}

/// The chance nodes below one board, by direction: each move, and the afterstate that it gives.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveSet {
    pub(super) after: [Afterstate; 4],
    pub(super) reward: [f32; 4],
    /// The reward plus the afterstate's value, from the evaluator and the search below.
    pub(super) worth: [f32; 4],
    /// The same from the evaluator's own samples of the afterstate, and their number.
    pub(super) own_worth: [f32; 4],
    pub(super) own_samples: [u32; 4],
    /// The mean squared difference between a simulation's return and the worth.
    pub(super) variance: [f32; 4],
    /// Simulations are counted as they start, so that the leaves of one batch spread out.
    pub(super) visits: [u32; 4],
    /// The evaluator's weights, where it gave any.
    pub(super) prior: [f32; 4],
    /// The index of the first spawn among the boards, and how many there are.
    pub(super) first_spawn: [u32; 4],
    pub(super) spawn_count: [u8; 4],
    pub(super) legal: Directions,
    /// What an evaluator of boards said of the board itself.
    pub(super) own_value: f32,
}

impl MoveSet {
    const EMPTY: Self = Self {
        after: [Afterstate::from_bits(0); 4],
        reward: [0.0; 4],
        worth: [UNKNOWN; 4],
        own_worth: [UNKNOWN; 4],
        own_samples: [0; 4],
        variance: [0.0; 4],
        visits: [0; 4],
        prior: [UNKNOWN; 4],
        first_spawn: [0; 4],
        spawn_count: [0; 4],
        legal: Directions(0),
        own_value: UNKNOWN,
    };

    #[inline(always)]
    pub(super) fn new(slides: Slides, meaning: &Meaning) -> Self {
        let all = slides.all();
        Self {
            after: all.map(|(after, _)| after),
            reward: all.map(|(_, points)| meaning.reward(points)),
            legal: Directions(slides.legal_mask()),
            ..Self::EMPTY
        }
    }

    /// As much of a glanced board's moves as a rule can see.
    #[inline(always)]
    pub(super) fn of_glances(board: &BoardNode, after: [Afterstate; 4]) -> Self {
        Self { after, legal: Directions(known(board.glances)), ..Self::EMPTY }.with_glances(board)
    }

    /// With what the evaluator has said of the moves of `board`, if anything.
    #[inline(always)]
    pub(super) fn with_glances(self, board: &BoardNode) -> Self {
        let is_known = !f32x4::from(board.glances).is_nan();
        let visits = (is_known.to_bits() & u32x4::splat(board.samples)).to_array();
        Self { worth: board.glances, own_worth: board.glances, own_samples: visits, visits, ..self }
    }

    #[inline(always)]
    pub(super) fn is_any_known(&self) -> bool {
        known(self.worth) != 0
    }

    /// The legal moves that no descent has taken.
    #[inline(always)]
    pub(super) fn untried(&self) -> Directions {
        let is_untried = u32x4::from(self.visits).simd_eq(u32x4::splat(0));
        Directions(self.legal.0 & is_untried.to_bitmask() as u8)
    }

    /// The places of a move's spawns among the boards. Empty until they are opened.
    #[inline(always)]
    pub(super) fn spawns(&self, direction: Move) -> Range<usize> {
        let count = usize::from(self.spawn_count[direction as usize]);
        let first = self.first_spawn[direction as usize] as usize;
        first..first + count
    }

    #[inline(always)]
    pub(super) fn set_spawns(&mut self, direction: Move, spawns: Range<usize>) {
        self.first_spawn[direction as usize] = spawns.start as u32;
        self.spawn_count[direction as usize] = spawns.len() as u8;
    }

    /// Takes in the mean of `samples` more evaluations of a move's afterstate, discounted.
    #[inline(always)]
    pub(super) fn add_samples(&mut self, direction: Move, value: f32, samples: u32) {
        let index = direction as usize;
        let (worth, old) = (self.reward[index] + value, self.own_worth[index]);
        self.own_samples[index] = self.own_samples[index].saturating_add(samples);
        let weight = samples as f32 / self.own_samples[index] as f32;
        self.own_worth[index] = if old.is_nan() { worth } else { old + (worth - old) * weight };
        if self.worth[index].is_nan() {
            self.worth[index] = worth;
        }
    }
}

/// Some of the four moves, as an iterator in numbered order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Directions(pub(super) u8);

impl Directions {
    #[inline(always)]
    pub(super) fn contains(self, direction: Move) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// The first `count` of them.
    #[inline(always)]
    pub(super) fn first(self, count: usize) -> Self {
        Self(self.take(count).map(|direction| 1 << direction as u8).sum())
    }
}

impl Iterator for Directions {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        // Unlike an index into `Move::ALL`, this compiles to nothing.
        let direction = match self.0.trailing_zeros() {
            0 => Move::Up,
            1 => Move::Right,
            2 => Move::Down,
            3 => Move::Left,
            _ => return None,
        };
        self.0 &= self.0 - 1;
        Some(direction)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        // A nibble for each set holds its size: not every CPU can count bits.
        let count = (0x4332_3221_3221_2110_u64 >> (4 * (self.0 & 15)) & 15) as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Directions {}
