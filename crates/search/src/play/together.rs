//! Running many games on one thread.

use std::io;

use corosensei::stack::DefaultStack;
use corosensei::{ScopedCoroutine, ScopedCoroutineRef, Yielder};

use super::player::{Player, Position};
use crate::contract::agent::Decision;
use crate::contract::batching::{Company, Desk};
use crate::contract::budget::Work;
use crate::contract::error::AgentError;

/// As much as a thread has on some systems. Only the part that is used takes memory.
pub(super) const STACK_BYTES: usize = 1 << 20;
/// Over all threads. A stack takes two of the 65,530 mappings that Linux allows a process.
pub(super) const MOST_STACKS: usize = 8192;

/// A player among others that play at the same time. It is asked as a [`Player`] is.
pub struct Seat<'a> {
    player: &'a mut Player,
    company: Company<'a>,
}

impl Seat<'_> {
    /// See [`Player::start_game`].
    pub fn start_game(&mut self, seed: u64, game: u64) -> Result<(), AgentError> {
        self.player.start_game(seed, game)
    }

    /// See [`Player::choose`].
    #[inline]
    pub fn choose(&mut self, at: impl Into<Position>) -> Result<(Decision, Work), AgentError> {
        self.player.ask(at.into(), false, &self.company)
    }

    /// See [`Player::analyze`].
    pub fn analyze(&mut self, at: impl Into<Position>) -> Result<(Decision, Work), AgentError> {
        self.player.ask(at.into(), true, &self.company)
    }
}

/// Runs `task` once for each of `players`, all at once on this thread, and returns when all have.
///
/// A task is suspended whenever its agent waits for a [`SharedEvaluator`](crate::SharedEvaluator),
/// so it must hold no lock while it asks for a move. Players of one [`Blueprint`](crate::Blueprint)
/// share one evaluator, and a single player is simply run.
///
/// # Errors
/// If there is no memory for the tasks' stacks.
pub fn play_together(players: &mut [Player], task: impl Fn(&mut Seat<'_>)) -> io::Result<()> {
    if let [player] = players {
        task(&mut Seat { player, company: Company::default() });
        return Ok(());
    }
    start_each(players, &task, &Desk::default(), Vec::new())
}

type Task<'a> = ScopedCoroutineRef<'a, (), (), (), DefaultStack>;

/// A coroutine that borrows must live in a scope of its own, so this recurses for each player.
fn start_each(
    players: &mut [Player],
    task: &dyn Fn(&mut Seat<'_>),
    desk: &Desk,
    mut started: Vec<Task<'_>>,
) -> io::Result<()> {
    let Some((player, others)) = players.split_first_mut() else {
        while !started.is_empty() {
            started.retain_mut(|task| task.resume(()).as_yield().is_some());
            desk.answer_all();
        }
        return Ok(());
    };
    let body = |yielder: &Yielder<(), ()>, ()| {
        task(&mut Seat { player, company: Company::new(desk, yielder) });
        desk.pass_on();
    };
    ScopedCoroutine::with_stack(DefaultStack::new(STACK_BYTES)?, body).scope(|coroutine| {
        let mut started: Vec<Task<'_>> = started;
        started.push(coroutine);
        start_each(others, task, desk, started)
    })
}
