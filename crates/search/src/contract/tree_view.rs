//! A copy of the top of a search tree, to look at.

use engine::{Board, Move};

/// A node of a search tree. Boards and afterstates alternate from the root down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeNode {
    /// What led here from the parent.
    pub step: TreeStep,
    /// The tiles; after a move, before the spawn.
    pub board: Board,
    /// The expected future score from here, without the reward on the way in.
    pub value: f64,
    /// The simulations that passed through.
    pub visits: u64,
    /// The children that are shown.
    pub children: Vec<TreeNode>,
    /// How many more children were cut.
    pub hidden_children: usize,
}

impl TreeNode {
    pub(crate) fn add_to_values(&mut self, offset: f64) {
        self.value += offset;
        self.children.iter_mut().for_each(|child| child.add_to_values(offset));
    }
}

/// An edge of a search tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TreeStep {
    /// The node is the root.
    Root,
    /// The player slid.
    #[non_exhaustive]
    Move {
        /// The direction.
        direction: Move,
        /// What the move adds to the value of its afterstate.
        reward: f64,
        /// Its prior, if the search uses priors.
        prior: Option<f64>,
    },
    /// A tile spawned.
    #[non_exhaustive]
    Spawn {
        /// The chance of this tile on this cell.
        probability: f64,
    },
}
