//! An agent that is ready to be asked about positions.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Arc;

use engine::Game;
use search::endgame::Chances;
use search::{AgentError, Blueprint, Decision, Meaning, Parameter, Player, Seat, Setup};
use search::{TreeNode, Value, Work};

use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::base::watch::Watch;
use crate::experiment::resources::check_memory;

/// What an agent is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Its next move in a game that it is playing, just as in an experiment.
    Move,
    /// Its decision in a game that has just started, just as in a study.
    Study,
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
    /// The number of games that it [follows](Self::follow).
    followed: usize,
}

/// Positions that seats take in turn, and what they make of them.
struct Batch<'a> {
    games: &'a [Game],
    taken: Cell<usize>,
    answers: Vec<Cell<Option<(Decision, Work)>>>,
    failure: RefCell<Option<(AgentError, &'a Game)>>,
}

impl<'a> Batch<'a> {
    fn new(games: &'a [Game]) -> Self {
        let answers = vec![Cell::new(None); games.len()];
        Self { games, taken: Cell::new(0), answers, failure: RefCell::new(None) }
    }

    /// With a `seed`, the seat starts a new game. False once there is nothing more to do.
    fn answer_next(&self, seat: &mut Seat, seed: Option<u64>, watch: &Watch) -> bool {
        let number = self.taken.replace(self.taken.get() + 1);
        let is_going = self.failure.borrow().is_none() && !watch.is_cancelled();
        let Some(game) = self.games.get(number).filter(|_| is_going) else { return false };
        let started = seed.map_or(Ok(()), |seed| seat.start_game(seed, number as u64));
        match started.and_then(|()| (!game.is_over()).then(|| seat.analyze(game)).transpose()) {
            Ok(answer) => self.answers[number].set(answer),
            Err(cause) => _ = self.failure.borrow_mut().get_or_insert((cause, game)),
        }
        true
    }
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
            Self { name, blueprint, setup, seed: 1, copies, watch, is_in_game: false, followed: 0 };
        advisor.multiply(1).map(|()| advisor)
    }

    /// Searches each position afresh, as the first of the game that has its place as its number.
    /// An evaluator that gathers leaves gets those of many at once. A finished game has no answer.
    pub fn analyze(&mut self, games: &[Game], seed: u64) -> Result<Vec<Option<(Decision, Work)>>> {
        self.multiply(games.len())?;
        let (batch, count) =
            (Batch::new(games), games.len().min(self.blueprint.games_in_flight(1)));
        let played = search::play_together(&mut self.copies[..count], |seat| {
            while batch.answer_next(seat, Some(seed), &self.watch) {}
        });
        self.followed = 0;
        self.answers(batch, played)
    }

    /// Like [`Advisor::analyze`], but each place is one game from call to call, so its search keeps
    /// what lies below the new position. The games start anew, from `seed`, if their number changes.
    pub fn follow(&mut self, games: &[Game], seed: u64) -> Result<Vec<Option<(Decision, Work)>>> {
        let is_off = |it: &Parameter| it.path == "reuse" && it.value == Some(Value::Flag(false));
        if self.blueprint.parameters().iter().any(is_off) {
            let refusal = Error::input("it starts each search with a new tree");
            return Err(refusal
                .at(format!("agent `{}`", self.name))
                .with_help("set `reuse = true`"));
        }
        self.add_copies(games.len())?;
        let start = Some(seed).filter(|_| std::mem::take(&mut self.followed) != games.len());
        let batch = Batch::new(games);
        // Seats begin in order, so each takes the position of its own place.
        let mut groups = self.copies[..games.len()].chunks_mut(self.blueprint.games_in_flight(1));
        let played = groups.try_for_each(|copies| {
            search::play_together(copies, |seat| _ = batch.answer_next(seat, start, &self.watch))
        });
        self.answers(batch, played).inspect(|_| self.followed = games.len())
    }

    fn answers(
        &self,
        batch: Batch,
        played: io::Result<()>,
    ) -> Result<Vec<Option<(Decision, Work)>>> {
        self.watch.check()?;
        played.map_err(Error::failed)?;
        match batch.failure.into_inner() {
            Some((cause, game)) => Err(Error::failed(cause).at(self.place(game))),
            None => Ok(batch.answers.iter().map(Cell::get).collect()),
        }
    }

    /// Sets the seed of [`Advisor::ask`].
    pub(crate) fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Some move must be legal.
    pub(crate) fn ask(&mut self, position: &Game, question: Question) -> Result<(Decision, Work)> {
        if question == Question::Values || !self.is_in_game {
            self.start_game(0)?;
        }
        let answer = match question {
            Question::Move => self.copies[0].choose(position),
            Question::Study | Question::Values => self.copies[0].analyze(position),
        };
        self.is_in_game = answer.is_ok();
        self.watch.check()?;
        answer.map_err(|cause| Error::failed(cause).at(self.place(position)))
    }

    /// Puts it where it was before the first move of an experiment's game of this number.
    pub(crate) fn start_game(&mut self, number: u64) -> Result<()> {
        let started = self.copies[0].start_game(self.seed, number);
        self.is_in_game = started.is_ok();
        started.map_err(|cause| Error::failed(cause).at(format!("agent `{}`", self.name)))
    }

    /// How its values are to be read.
    pub fn meaning(&self) -> Meaning {
        self.copies[0].meaning()
    }

    /// The proven chances in a position, if it has endgame tables that cover it.
    pub(crate) fn chances(&self, position: &Game) -> Option<Chances> {
        self.copies[0].chances(position)
    }

    /// The top of the tree behind its last answer about a single position.
    pub fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        self.copies[0].tree(max_nodes)
    }

    /// Makes the copies that it takes to search so many positions.
    pub(crate) fn multiply(&mut self, positions: usize) -> Result<()> {
        self.add_copies(positions.min(self.blueprint.games_in_flight(1)))
    }

    fn add_copies(&mut self, wanted: usize) -> Result<()> {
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
