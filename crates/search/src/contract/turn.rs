//! What an agent sees when it is its move.

use engine::{Board, Policy, Rng, Rules, Size, Slide, Slides, Symmetry, WideBoard};

use super::batching::{Batched, Company};
use super::budget::{Budget, Meter};
use super::error::{AgentError, Stopped};
use super::meaning::Meaning;

/// What an agent is asked, apart from the means to answer.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub(crate) board: Board,
    pub(crate) true_board: WideBoard,
    pub(crate) rules: Rules,
    pub(crate) orientation: Symmetry,
    pub(crate) meaning: Meaning,
    pub(crate) is_analysis: bool,
}

/// The board, the budget and the agent's own generator. The game's spawn stream is out of reach.
pub struct Turn<'a> {
    pub(crate) question: Question,
    pub(crate) rng: &'a mut Rng,
    pub(crate) meter: &'a mut Meter,
    /// See [`Turn::stop_after`].
    pub(crate) salvaged: Option<usize>,
    /// The other games of this thread, if it plays several at once.
    pub(crate) company: &'a Company<'a>,
}

impl Turn<'_> {
    /// The position to move in. At least one move is legal.
    #[inline]
    pub fn board(&self) -> Board {
        self.question.board
    }

    /// The game's real tiles. They differ from [`Turn::board`] when that is downgraded.
    pub fn true_board(&self) -> WideBoard {
        self.question.true_board
    }

    /// The symmetry that takes the large tiles of the game's first position to the top left. It is
    /// the identity in a game from the opening. An evaluator that favours a corner should judge
    /// boards as if they were turned by it.
    #[inline]
    pub fn orientation(&self) -> Symmetry {
        self.question.orientation
    }

    /// What a slide adds to the value of its afterstate: its points, unless the evaluator's
    /// [`Meaning`] says otherwise.
    #[inline]
    pub fn reward(&self, slide: Slide) -> f32 {
        self.question.meaning.reward(slide.reward)
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.question.rules.size
    }

    /// The game that the agent believes in, which is the true one unless it was given a `model`.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.question.rules
    }

    /// The legal slides.
    #[inline]
    pub fn slides(&self) -> Slides {
        self.question.board.slides(self.question.rules.size)
    }

    /// The agent's generator, seeded for each game. Results repeat only if all draws come from it.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// The limits for this move.
    pub fn budget(&self) -> Budget {
        self.meter.budget()
    }

    /// Whether the budget is used up, or the run is cancelled.
    pub fn is_spent(&self) -> bool {
        self.meter.progress() >= 1.0
    }

    /// Whether the run is cancelled. An agent that waits should ask this several times a second.
    pub fn is_cancelled(&self) -> bool {
        self.meter.is_cancelled()
    }

    /// For an evaluator that cannot go on: `return Err(turn.fail("why"))`. The search ends, and
    /// asking for the move gives this error, whatever the agent makes of it.
    pub fn fail(&mut self, cause: impl Into<AgentError>) -> Stopped {
        self.meter.failure.get_or_insert_with(|| cause.into());
        Stopped
    }

    /// Adds work to the meter. [`Turn::evaluate`] counts its own.
    #[inline]
    pub fn count(&mut self, simulations: u64, steps: u64) {
        self.meter.simulations += simulations;
        self.meter.steps += steps;
    }

    /// Adds walks from the root. Unless this is called, each simulation counts as one.
    pub fn count_descents(&mut self, descents: u64) {
        *self.meter.descents.get_or_insert(0) += descents;
    }

    /// For an evaluator that is out of time, but has valued the first `count` of its batch.
    pub(crate) fn stop_after(&mut self, count: usize) -> Stopped {
        self.salvaged = Some(count);
        Stopped
    }

    /// Asks a function that serves many games. The time that goes to the others is off the clock.
    pub(crate) fn ask<Q: Clone + 'static, A: Clone + 'static>(
        &mut self,
        batched: &Batched<Q, A>,
        questions: &[Q],
        answers: &mut Vec<A>,
    ) -> Result<(), Stopped> {
        let outcome = batched.ask(self.company, questions, answers);
        self.meter.excuse(self.company.take_waited());
        outcome.map_err(|cause| self.fail(cause))
    }

    /// Does `work`, past the deadline if it is the first of the move: every legal move needs a value.
    pub(crate) fn finishing_first<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.meter.is_unhurried = self.meter.simulations == 0;
        let result = work(self);
        (self.meter.is_unhurried, self.meter.has_looked) = (false, true);
        result
    }

    /// Guided play gathers the large tiles at the top, so boards are turned to have them there.
    pub(crate) fn orientation_for(&self, policy: Policy) -> Symmetry {
        if policy == Policy::Uniform { Symmetry::IDENTITY } else { self.question.orientation }
    }

    /// The only legal move, unless someone wants to see its value.
    pub(crate) fn forced_move(&self) -> Option<engine::Move> {
        let mut legal = self.question.board.legal_moves(self.question.rules.size);
        if legal.len() == 1 && !self.question.is_analysis { legal.next() } else { None }
    }
}
