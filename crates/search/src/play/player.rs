//! An agent together with its generator and its meter, ready to be asked for moves.

use std::sync::Arc;

use engine::{Board, Game, Rng, Rules, Symmetry, WideBoard, agent_rng};
use rand::Rng as _;

use super::orientation::upright;
use super::thrift::Thrift;
use crate::contract::agent::{Agent, Decision, GameStart};
use crate::contract::batching::Company;
use crate::contract::budget::{Meter, Work};
use crate::contract::error::AgentError;
use crate::contract::meaning::Meaning;
use crate::contract::tree_view::TreeNode;
use crate::contract::turn::{Question, Turn};
use crate::values::endgame::{Chances, Tables};

/// What a player is asked about: a [`Board`], or a [`Game`], which may hold a 65536.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    board: Board,
    true_board: WideBoard,
}

impl From<Board> for Position {
    #[inline]
    fn from(board: Board) -> Self {
        Self { board, true_board: board.into() }
    }
}

impl From<&Game> for Position {
    #[inline]
    fn from(game: &Game) -> Self {
        Self { board: game.board(), true_board: game.true_board() }
    }
}

/// Asks an agent for moves, meters its work, and checks its answers.
pub struct Player {
    pub(super) agent: Box<dyn Agent>,
    pub(super) tables: Option<Arc<Tables>>,
    pub(super) model: Rules,
    pub(super) rng: Rng,
    pub(super) meter: Meter,
    pub(super) thrift: Thrift,
    pub(super) meaning: Meaning,
    /// Settled by the first position of a game.
    pub(super) orientation: Option<Symmetry>,
}

impl Player {
    /// Resets the agent and seeds its generator for game number `game` of an experiment.
    pub fn start_game(&mut self, seed: u64, game: u64) -> Result<(), AgentError> {
        self.rng = agent_rng(seed, game);
        self.meter.start_game();
        self.orientation = None;
        self.agent.start_game(&GameStart { game, seed: self.rng.next_u64() })
    }

    /// The agent's move. A forced move, or one from endgame tables, may come without search or
    /// estimates.
    ///
    /// # Errors
    /// If the game is over, the agent fails, or its move is illegal.
    #[inline]
    pub fn choose(&mut self, at: impl Into<Position>) -> Result<(Decision, Work), AgentError> {
        self.ask(at.into(), false, &Company::default())
    }

    /// Like [`Player::choose`], but every position is searched, and it need not follow from the
    /// last. Where endgame tables apply, the move is still theirs.
    pub fn analyze(&mut self, at: impl Into<Position>) -> Result<(Decision, Work), AgentError> {
        self.ask(at.into(), true, &Company::default())
    }

    /// The proven chances in a game's position, if the agent has endgame tables that cover it.
    pub fn chances(&self, game: &Game) -> Option<Chances> {
        self.tables.as_ref()?.chances(game.true_board())
    }

    /// How the values in its decisions are to be read.
    pub fn meaning(&self) -> Meaning {
        self.meaning
    }

    /// See [`Agent::tree`].
    pub fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        let mut root = self.agent.tree(max_nodes)?;
        root.add_to_values(self.meaning.lost.into());
        Some(root)
    }

    #[inline(always)]
    pub(super) fn ask(
        &mut self,
        Position { board, true_board }: Position,
        is_analysis: bool,
        company: &Company<'_>,
    ) -> Result<(Decision, Work), AgentError> {
        let legal = board.legal_mask(self.model.size);
        if legal == 0 {
            return Err("the game is over".into());
        }
        if is_analysis {
            self.orientation = None;
        }
        let orientation = *self.orientation.get_or_insert_with(|| upright(board, self.model.size));
        self.meter.start_move(self.thrift.share(true_board, self.model.size));
        let advice = self.tables.as_ref().and_then(|tables| tables.advice(true_board));
        if let Some(direction) = advice.filter(|_| !is_analysis) {
            return Ok((Decision::new(direction), self.meter.end_move()));
        }
        let (meaning, rules, board) = (self.meaning, self.model, self.meaning.view(board));
        let question = Question { board, true_board, rules, orientation, meaning, is_analysis };
        let (rng, meter) = (&mut self.rng, &mut self.meter);
        let mut outcome =
            self.agent.choose(&mut Turn { question, rng, meter, salvaged: None, company });
        self.meter.excuse(company.take_waited());
        let work = self.meter.end_move();
        if let Some(failure) = self.meter.failure.take().or(company.failure.take()) {
            return Err(failure);
        }
        // A decision is large, so it is completed where it lies.
        if let Ok(decision) = &mut outcome {
            decision.add_to_values(self.meaning.lost.into());
            decision.direction = advice.unwrap_or(decision.direction);
            if legal >> decision.direction as u8 & 1 == 0 {
                return Err(format!("it chose {}, which is illegal", decision.direction).into());
            }
        }
        outcome.map(|decision| (decision, work))
    }
}
