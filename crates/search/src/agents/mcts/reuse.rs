//! Keeping the part of the tree that the game has moved into.

use engine::{Board, Move};

use super::node::{BoardNode, UNOPENED};
use super::tree::{ROOT, Tree};

/// In the `visits` of an old board: its run has been copied, and `moves` says where to.
const COPIED: u32 = u32::MAX;

impl Tree {
    /// Makes `board` the root. If it is one move and a spawn from the old root, the tree below it
    /// is kept.
    pub(super) fn set_root(&mut self, board: Board) {
        let root = self.find_grandchild(board).unwrap_or(BoardNode::UNSEEN);
        // A tree that keeps nothing stays in the memory that the caches hold.
        if root.moves != UNOPENED {
            std::mem::swap(&mut self.nodes, &mut self.spare);
        }
        self.nodes.clear();
        (self.root_board, self.capped) = (board, false);
        self.nodes.boards.push(root);
        if root.moves == UNOPENED {
            self.open_moves(ROOT, board);
        } else {
            self.copy_from_spare();
        }
    }

    fn find_grandchild(&self, board: Board) -> Option<BoardNode> {
        let moves = self.nodes.sets.get(ROOT)?;
        let reached_by = |direction: Move| {
            let outcomes = moves.after[direction as usize].outcomes(self.size);
            let mut spawns = outcomes.zip(&self.nodes.boards[moves.spawns(direction)]);
            spawns.find(|(outcome, _)| outcome.board == board).map(|(_, &node)| node)
        };
        moves.legal.filter_map(reached_by).max_by_key(|node| node.visits)
    }

    /// Copies what the root reaches, breadth first, with the new arena as the queue.
    fn copy_from_spare(&mut self) {
        let mut board = ROOT;
        while let Some(node) = self.nodes.boards.get_mut(board) {
            board += 1;
            if node.moves == UNOPENED {
                continue;
            }
            let (old, set) = (node.moves as usize, self.nodes.sets.len());
            node.moves = set as u32;
            self.nodes.sets.push(self.spare.sets[old]);
            if let Some(&notes) = self.spare.notes.get(old) {
                self.nodes.notes.resize(set, Default::default());
                self.nodes.notes.push(notes);
            }
            for direction in Move::ALL {
                self.copy_spawns(set, direction);
            }
        }
    }

    #[inline]
    fn copy_spawns(&mut self, set: usize, direction: Move) {
        let old = &mut self.spare.boards[self.nodes.sets[set].spawns(direction)];
        let Some(leader) = old.first() else { return };
        if leader.visits == COPIED {
            let first = leader.moves as usize;
            return self.nodes.sets[set].set_spawns(direction, first..first + old.len());
        }
        let first = self.nodes.boards.len();
        self.nodes.boards.extend_from_slice(old);
        (old[0].visits, old[0].moves) = (COPIED, first as u32);
        self.adopt_spawns(set, direction, first);
    }
}
