//! The state of a game on the screen, and how keys, answers and time change it.

use std::time::{Duration, Instant};

use engine::Move;
use search::Decision;

use super::keys::{Action, Mode};
use super::thinker::Thinker;
use crate::base::error::Result;
use crate::library::{Question, Timeline};

/// In moves a second. `None` is as fast as they come.
const SPEEDS: [Option<u32>; 7] = [Some(1), Some(2), Some(5), Some(10), Some(30), Some(100), None];
const FIRST_SPEED: usize = 2;

pub(super) struct Session<'a> {
    pub(super) mode: Mode,
    pub(super) timeline: &'a mut Timeline,
    /// Whether moves play by themselves: the agent's, or in a replay the recorded ones.
    pub(super) is_running: bool,
    /// The agent's view of the current board.
    pub(super) advice: Option<Decision>,
    /// The move just tried, if it was illegal.
    pub(super) refused: Option<Move>,
    wants_hint: bool,
    speed: usize,
    moved_at: Instant,
    thinker: Thinker,
}

impl<'a> Session<'a> {
    pub(super) fn new(mode: Mode, timeline: &'a mut Timeline, thinker: Thinker) -> Self {
        Self {
            mode,
            timeline,
            is_running: mode == Mode::Watch,
            advice: None,
            refused: None,
            wants_hint: false,
            speed: FIRST_SPEED,
            moved_at: Instant::now(),
            thinker,
        }
    }

    pub(super) fn apply(&mut self, action: Action) {
        self.refused = None;
        match action {
            Action::Slide(direction) => {
                self.is_running = false;
                self.slide(direction);
            }
            Action::Step(moves) => {
                self.is_running = false;
                self.step(moves);
            }
            Action::Hint => self.wants_hint = true,
            Action::RunOrPause => self.is_running = !self.is_running,
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            Action::Quit | Action::Interrupt => {}
        }
    }

    pub(super) fn hear(&mut self, answer: Result<Decision>) -> Result<()> {
        if let Some(decision) = self.thinker.accept(answer)? {
            self.advice = Some(decision);
        }
        Ok(())
    }

    /// Plays a move that is due, and puts the next question to the agent.
    pub(super) fn advance(&mut self) {
        if self.time_to_next_move() == Some(Duration::ZERO) {
            match (self.mode, self.advice) {
                (Mode::Replay, _) | (_, None) => self.step(1),
                (_, Some(decision)) => self.slide(decision.direction),
            }
        }
        self.is_running &= match self.mode {
            Mode::Replay => self.timeline.next_move().is_some(),
            Mode::Play | Mode::Watch => !self.timeline.game().is_over(),
        };
        if let Some(question) = self.open_question() {
            self.thinker.ask(self.timeline.game(), question);
        }
    }

    /// `None` while paused, or waiting for the agent.
    pub(super) fn time_to_next_move(&self) -> Option<Duration> {
        let is_ready = self.is_running && (self.mode == Mode::Replay || self.advice.is_some());
        let pause = self.speed().map_or(Duration::ZERO, |speed| Duration::from_secs(1) / speed);
        is_ready.then(|| pause.saturating_sub(self.moved_at.elapsed()))
    }

    pub(super) fn speed(&self) -> Option<u32> {
        SPEEDS[self.speed]
    }

    /// What the agent has yet to answer about the current board.
    pub(super) fn open_question(&self) -> Option<Question> {
        if self.advice.is_some() || self.timeline.game().is_over() {
            None
        } else if self.is_running && self.mode != Mode::Replay {
            Some(Question::Move)
        } else {
            self.wants_hint.then_some(Question::Values)
        }
    }

    fn slide(&mut self, direction: Move) {
        match self.timeline.play(direction) {
            Ok(()) => self.leave_board(),
            Err(_) => self.refused = Some(direction),
        }
    }

    fn step(&mut self, moves: isize) {
        self.timeline.step(moves);
        self.leave_board();
    }

    fn leave_board(&mut self) {
        (self.advice, self.wants_hint, self.moved_at) = (None, false, Instant::now());
        self.thinker.forget();
    }
}
