//! The arenas that hold the tree. They are kept between moves, so searching allocates nothing.

use std::ops::Range;

use engine::{Afterstate, Board, Move, Size};

use super::context::Context;
use super::moves::{Moves, Notes};
use super::node::{BoardNode, MoveSet, UNOPENED};
use super::spawns::Spawns;
use crate::agents::slots::slot_of;
use crate::contract::batching::Company;

/// The index of the root among the boards, and of its moves among the sets.
pub(super) const ROOT: usize = 0;
const FIRST_SHARING_SLOTS: usize = 1 << 10;
/// Visits stop here, so that they convert as signed numbers.
pub(super) const MOST_VISITS: u32 = i32::MAX as u32;

/// Nodes are only ever added at the ends, so cutting these short takes back the newest.
#[derive(Clone, Debug, Default)]
pub(super) struct Arenas {
    pub(super) boards: Vec<BoardNode>,
    pub(super) sets: Vec<MoveSet>,
    /// By set, as far as the selection rule has written any.
    pub(super) notes: Vec<[Notes; 4]>,
}

/// The lengths of the arenas at some moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    boards: u32,
    sets: u32,
}

impl Arenas {
    #[inline(always)]
    pub(super) fn mark(&self) -> Mark {
        Mark { boards: self.boards.len() as u32, sets: self.sets.len() as u32 }
    }

    pub(super) fn cut_back(&mut self, Mark { boards, sets }: Mark) {
        self.boards.truncate(boards as usize);
        self.sets.truncate(sets as usize);
        self.notes.truncate(sets as usize);
    }

    pub(super) fn clear(&mut self) {
        self.cut_back(Mark { boards: 0, sets: 0 });
    }
}

pub(super) struct Tree {
    pub(super) nodes: Arenas,
    /// The last move's nodes, while the part that is reused is copied out.
    pub(super) spare: Arenas,
    pub(super) root_board: Board,
    pub(super) size: Size,
    pub(super) context: Context,
    /// Whether a node was refused for lack of room since the root was set.
    pub(super) capped: bool,
    max_nodes: usize,
    /// By hash of its afterstate, a move whose spawns are open, as four times its set plus its
    /// direction. Empty without sharing. A slot is checked against the move that it names, so
    /// stale ones are harmless.
    opened: Vec<u32>,
}

impl Tree {
    pub(super) fn new(size: Size, max_nodes: usize, sharing: bool, context: Context) -> Self {
        Self {
            nodes: Arenas::default(),
            spare: Arenas::default(),
            root_board: Board::from_bits(0),
            size,
            context,
            capped: false,
            max_nodes,
            opened: vec![0; if sharing { FIRST_SHARING_SLOTS } else { 0 }],
        }
    }

    /// Leaves no node, and nothing else that could make one game depend on another.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.opened.truncate(FIRST_SHARING_SLOTS);
    }

    /// A set has room for four moves, and counts as four nodes.
    #[inline(always)]
    pub(super) fn node_count(&self) -> usize {
        self.nodes.boards.len() + 4 * self.nodes.sets.len()
    }

    #[inline(always)]
    pub(super) fn fits(&self, more_nodes: usize) -> bool {
        self.node_count() + more_nodes <= self.max_nodes
    }

    /// Whether `nodes` more would fit. If not, the tree counts as capped.
    #[inline(always)]
    pub(super) fn has_room(&mut self, nodes: usize) -> bool {
        let fits = self.fits(nodes);
        self.capped |= !fits;
        fits
    }

    #[inline(always)]
    pub(super) fn moves<'a>(
        &'a self,
        set: usize,
        depth: usize,
        company: &'a Company<'a>,
    ) -> Moves<'a> {
        let (notes, set) = (self.nodes.notes.get(set), &self.nodes.sets[set]);
        Moves::new(set, notes, depth as u32, &self.context, company)
    }

    #[inline(always)]
    pub(super) fn spawns<'a>(
        &'a self,
        set: usize,
        direction: Move,
        step: u32,
        company: &'a Company<'a>,
    ) -> Spawns<'a> {
        let (set, index) = (&self.nodes.sets[set], direction as usize);
        let value_in = |worth: f32| (worth - set.reward[index]) * self.context.undiscount;
        Spawns {
            boards: &self.nodes.boards[set.spawns(direction)],
            after: set.after[index],
            own_value: value_in(set.own_worth[index]),
            own_samples: set.own_samples[index],
            step,
            running_mean: value_in(set.worth[index]),
            context: &self.context,
            company,
        }
    }

    /// Gives the node at `index`, whose tiles are `board`, its set of moves, and returns that.
    #[inline(always)]
    pub(super) fn open_moves(&mut self, index: usize, board: Board) -> usize {
        let Arenas { boards, sets, .. } = &mut self.nodes;
        debug_assert_eq!(boards[index].moves, UNOPENED);
        boards[index].moves = sets.len() as u32;
        sets.push(
            MoveSet::new(board.slides(self.size), &self.context.meaning)
                .with_glances(&boards[index]),
        );
        sets.len() - 1
    }

    /// Makes the boards from `first` to the last the spawns of a move.
    #[inline(always)]
    pub(super) fn adopt_spawns(&mut self, set: usize, direction: Move, first: usize) {
        self.nodes.sets[set].set_spawns(direction, first..self.nodes.boards.len());
        // A move has about ten spawns, so this keeps most slots free.
        if self.nodes.boards.len() > self.opened.len() && !self.opened.is_empty() {
            self.grow_sharing();
        }
        self.offer_for_sharing(set, direction);
    }

    /// The spawns of some move with this afterstate, if there is one and sharing is on.
    #[inline(always)]
    pub(super) fn spawns_to_share(&self, after: Afterstate) -> Option<Range<usize>> {
        let twin = *self.opened.get(slot_of(after.bits(), self.opened.len()))? as usize;
        let (set, direction) = (self.nodes.sets.get(twin / 4)?, Move::ALL[twin % 4]);
        Some(set.spawns(direction))
            .filter(|spawns| set.after[twin % 4] == after && !spawns.is_empty())
    }

    #[inline(always)]
    fn offer_for_sharing(&mut self, set: usize, direction: Move) {
        let after = self.nodes.sets[set].after[direction as usize];
        let slot = slot_of(after.bits(), self.opened.len());
        if let Some(entry) = self.opened.get_mut(slot) {
            *entry = 4 * set as u32 + direction as u32;
        }
    }

    #[cold]
    fn grow_sharing(&mut self) {
        self.opened.resize(2 * self.opened.len(), 0);
        for set in 0..self.nodes.sets.len() {
            for direction in self.nodes.sets[set].legal {
                if !self.nodes.sets[set].spawns(direction).is_empty() {
                    self.offer_for_sharing(set, direction);
                }
            }
        }
    }
}
