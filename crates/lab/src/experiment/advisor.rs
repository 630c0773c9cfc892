//! An agent that is ready to be asked about positions.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use engine::Game;
use search::endgame::Chances;
use search::{Blueprint, Decision, Player, Seat, Setup, TreeNode, Unit, Work};

use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::base::watch::Watch;
use crate::experiment::resources::check_memory;

/// What an agent is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Its next move in a game that it is playing, just as in an experiment.
    Move,
    /// Its view of the position alone, whatever it was asked before.
    Values,
}

/// An agent with whatever it needs loaded, trained or solved. It searches on the calling thread.
pub struct Advisor {
    /// Safe to print.
    pub(crate) name: String,
    pub(crate) blueprint: Arc<Blueprint>,
    /// What was loaded for it.
    pub(crate) setup: Setup,
    /// At least one. There are more once it has searched several positions at a time.
    pub(crate) copies: Vec<Player>,
    pub(crate) watch: Watch,
    seed: u64,
    is_in_game: bool,
}

impl Advisor {
    pub(crate) fn new(
        name: &str,
        blueprint: Arc<Blueprint>,
        setup: Setup,
        watch: &Watch,
    ) -> Result<Self> {
        let (name, copies, watch) = (escape::terminal(name), Vec::new(), watch.clone());
        let mut advisor =
            Self { name, blueprint, setup, seed: 1, copies, watch, is_in_game: false };
        advisor.multiply(1).map(|()| advisor)
    }

    /// Searches each position afresh, as the first of the game that has its place as its number.
    /// An evaluator that gathers leaves gets those of many at once. A finished game has no answer.
    pub fn analyze(&mut self, games: &[Game], seed: u64) -> Result<Vec<Option<(Decision, Work)>>> {
        self.multiply(games.len())?;
        let answers = vec![Cell::new(None); games.len()];
        let due = RefCell::new(games.iter().enumerate().filter(|(_, game)| !game.is_over()));
        let failure = RefCell::new(None);
        let is_going = || failure.borrow().is_none() && !self.watch.is_cancelled();
        let next = || due.borrow_mut().next().filter(|_| is_going());
        let count = games.len().min(self.copies.len());
        let played = search::play_together(&mut self.copies[..count], |seat: &mut Seat| {
            while let Some((number, game)) = next() {
                match seat.start_game(seed, number as u64).and_then(|()| seat.analyze(game)) {
                    Ok(answer) => answers[number].set(Some(answer)),
                    Err(cause) => _ = failure.borrow_mut().get_or_insert((cause, game)),
                }
            }
        });
        self.watch.check()?;
        played.map_err(Error::failed)?;
        match failure.into_inner() {
            Some((cause, game)) => Err(Error::failed(cause).at(self.place(game))),
            None => Ok(answers.iter().map(Cell::get).collect()),
        }
    }

    /// Sets the seed of [`Advisor::ask`].
    pub(crate) fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Some move must be legal.
    pub(crate) fn ask(&mut self, position: &Game, question: Question) -> Result<Decision> {
        if question == Question::Values || !self.is_in_game {
            self.start_game(0)?;
        }
        let answer = match question {
            Question::Move => self.copies[0].choose(position),
            Question::Values => self.copies[0].analyze(position),
        };
        self.is_in_game = answer.is_ok();
        self.watch.check()?;
        answer.map(|it| it.0).map_err(|cause| Error::failed(cause).at(self.place(position)))
    }

    /// Puts it where it was before the first move of an experiment's game of this number.
    pub(crate) fn start_game(&mut self, number: u64) -> Result<()> {
        let started = self.copies[0].start_game(self.seed, number);
        self.is_in_game = started.is_ok();
        started.map_err(|cause| Error::failed(cause).at(format!("agent `{}`", self.name)))
    }

    /// What its values measure.
    pub fn unit(&self) -> Unit {
        self.copies[0].meaning().unit
    }

    /// The exact chances in a position, if it has endgame tables that cover it.
    pub(crate) fn chances(&self, position: &Game) -> Option<Chances> {
        self.copies[0].chances(position)
    }

    /// The top of the tree behind its last answer about a single position.
    pub fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        self.copies[0].tree(max_nodes)
    }

    /// Makes the copies that it takes to search so many positions.
    pub(crate) fn multiply(&mut self, positions: usize) -> Result<()> {
        let wanted = positions.min(self.blueprint.games_in_flight(1));
        let missing @ 1.. = wanted.saturating_sub(self.copies.len()) else { return Ok(()) };
        let place = format!("agent `{}`", self.name);
        check_memory(self.blueprint.memory_bytes().saturating_mul(missing as u64), &place)
            .map_err(|error| error.with_help("give it a smaller tree or table"))?;
        for _ in 0..missing {
            let copy = self.blueprint.player(&self.setup);
            self.copies.push(copy.map_err(|cause| Error::input(cause).at(&place))?);
        }
        Ok(())
    }

    fn place(&self, position: &Game) -> String {
        format!("agent `{}`, board {}", self.name, position.true_board())
    }
}
