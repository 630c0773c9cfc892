//! The trait that every way of choosing a move implements.

use engine::Move;

use super::error::AgentError;
use super::tree_view::TreeNode;
use super::turn::Turn;

/// A way to choose moves. One value plays one game at a time, on one thread.
pub trait Agent: Send {
    /// Chooses a legal move.
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError>;

    /// Forgets the last game. What is kept across games would make results depend on the thread.
    fn start_game(&mut self, _start: &GameStart) -> Result<(), AgentError> {
        Ok(())
    }

    /// The most visited `max_nodes` nodes of the tree behind the last choice, if there is one.
    fn tree(&self, _max_nodes: usize) -> Option<TreeNode> {
        None
    }
}

/// What an agent is told before a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameStart {
    /// The game's number.
    pub game: u64,
    /// A seed for an agent with a generator of its own. It says nothing about the spawns.
    pub seed: u64,
}

/// A chosen move, and what the agent knows about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move to play.
    pub direction: Move,
    /// The agent's view of each move, in numbered order.
    pub estimates: [Option<Estimate>; 4],
    /// The size of the search, for agents that grow a tree.
    pub tree: Option<TreeStats>,
    /// What the search backed up to the board, if that may differ from its move's value.
    pub board_value: Option<f64>,
    /// The search's target for training a policy: a share for each move, in numbered order.
    pub policy: Option<[f32; 4]>,
}

/// An agent's view of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The move's reward plus the value of its afterstate.
    pub value: f64,
    /// How many simulations that rests on.
    pub visits: u64,
}

/// How large a search grew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeStats {
    /// The most moves looked ahead.
    pub depth: u32,
    /// The number of nodes.
    pub nodes: u64,
    /// Whether the tree stopped growing at its cap.
    pub capped: bool,
}

impl Decision {
    /// A move with nothing said about it.
    pub fn new(direction: Move) -> Self {
        Self { direction, estimates: [None; 4], tree: None, board_value: None, policy: None }
    }

    /// The agent's value of the position, if it has one.
    pub fn value(&self) -> Option<f64> {
        self.board_value.or(self.estimates[self.direction as usize].map(|it| it.value))
    }

    /// The move of highest value among `(move, value, visits)`; the first wins a tie.
    ///
    /// # Errors
    /// If there is no move.
    pub fn best_of(moves: impl IntoIterator<Item = (Move, f64, u64)>) -> Result<Self, AgentError> {
        let mut best: Option<(Move, f64)> = None;
        let mut estimates = [None; 4];
        for (direction, value, visits) in moves {
            estimates[direction as usize] = Some(Estimate { value, visits });
            if best.is_none_or(|(_, best)| value > best) {
                best = Some((direction, value));
            }
        }
        let (direction, _) = best.ok_or("no move was valued")?;
        Ok(Self { estimates, ..Self::new(direction) })
    }

    #[inline]
    pub(crate) fn add_to_values(&mut self, offset: f64) {
        self.estimates.iter_mut().flatten().for_each(|estimate| estimate.value += offset);
        self.board_value = self.board_value.map(|value| value + offset);
    }
}
