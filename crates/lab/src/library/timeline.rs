//! The positions of one game, and a place among them.

use engine::{Game, IllegalMove, Move};
use search::Decision;

use crate::base::error::{Error, Result};
use crate::base::text::human;
use crate::experiment::config::Goal;
use crate::experiment::folder::Recordings;

pub(crate) struct Timeline {
    /// Each holds its own spawn stream, so a move that is undone and played again spawns alike.
    positions: Vec<Game>,
    /// `moves[n]` leads from `positions[n]` to the next.
    moves: Vec<Move>,
    /// The number of moves before the position on show.
    place: usize,
    /// One for each move, if a run recorded them.
    decisions: Vec<Decision>,
    goal: Option<Goal>,
}

impl Timeline {
    pub(crate) fn new(start: Game) -> Self {
        Self {
            positions: vec![start],
            moves: Vec::new(),
            place: 0,
            decisions: Vec::new(),
            goal: None,
        }
    }

    /// A game of a run, at its end.
    pub(crate) fn recorded(recordings: &Recordings, agent: &str, number: u64) -> Result<Self> {
        let game = recordings.game(agent, number)?;
        let mut timeline = Self { goal: recordings.manifest.goal, ..Self::new(game.start.clone()) };
        game.steps()
            .try_for_each(|it| timeline.play(it.decision.direction))
            .map_err(Error::input)?;
        timeline.decisions.extend(game.decisions());
        Ok(timeline)
    }

    pub(crate) fn place(&self) -> usize {
        self.place
    }

    pub(crate) fn has_decisions(&self) -> bool {
        !self.decisions.is_empty()
    }

    /// The values and visits that the move from here really had.
    pub(crate) fn decision(&self) -> Option<Decision> {
        self.decisions.get(self.place).copied()
    }

    /// The game at the current place.
    pub(crate) fn game(&self) -> &Game {
        &self.positions[self.place]
    }

    pub(crate) fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// The move that was played from here, and its reward.
    pub(crate) fn next_move(&self) -> Option<(Move, u64)> {
        let direction = *self.moves.get(self.place)?;
        Some((direction, self.positions[self.place + 1].score() - self.game().score()))
    }

    /// Plays a move from here, in place of whatever followed.
    pub(crate) fn play(&mut self, direction: Move) -> Result<(), IllegalMove> {
        let mut game = self.game().clone();
        game.play(direction)?;
        self.moves.truncate(self.place);
        self.moves.push(direction);
        self.place += 1;
        self.positions.truncate(self.place);
        self.positions.push(game);
        Ok(())
    }

    /// Goes forward or back, as far as there are moves.
    pub(crate) fn step(&mut self, moves: isize) {
        self.go_to(self.place.saturating_add_signed(moves));
    }

    pub(crate) fn go_to(&mut self, place: usize) {
        self.place = place.min(self.moves.len());
    }

    /// Why the game goes no further from here, if it does not.
    pub(crate) fn ending(&self) -> Option<&'static str> {
        match self.goal {
            Some(goal) if goal.is_reached(self.game()) => Some("Goal reached"),
            _ => self.game().is_over().then_some("Game over"),
        }
    }

    /// How the game stands, in a sentence.
    pub(crate) fn outcome(&self) -> String {
        let game = self.game();
        format!(
            "{}: score {}, largest tile {}, {}.",
            self.ending().unwrap_or("Stopped"),
            human::count(game.score()),
            game.true_board().max_tile(),
            human::counted(game.moves(), "move"),
        )
    }
}
