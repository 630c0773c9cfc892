//! One call that answers many games at once.
//!
//! Each game runs as a coroutine. A game that needs a [`Batched`] function leaves its questions at
//! the [`Desk`] and is suspended. Once every game waits, the function is called with all of the
//! questions, and the games carry on with their answers. Any agent can be suspended in this way,
//! however deep in a recursion it is, and plays the same moves as it would alone.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use corosensei::Yielder;

use super::error::AgentError;

type Function<Q, A> = dyn FnMut(&[Q], &mut Vec<A>) -> Result<(), AgentError> + Send;

/// A function whose every call is costly, so that one call answers the questions of many games.
/// A rule of MCTS gets one from [`Params::batched`](crate::Params::batched).
pub struct Batched<Q, A> {
    kinship: Kinship,
    function: Arc<Mutex<Function<Q, A>>>,
}

/// Marks the copies of a [`Batched`] function that can answer for one another. Of those that play
/// together, only one is ever called.
#[derive(Clone, Default)]
pub(crate) struct Kinship(Arc<()>);

impl<Q, A> Clone for Batched<Q, A> {
    fn clone(&self) -> Self {
        Self { kinship: self.kinship.clone(), function: self.function.clone() }
    }
}

impl<Q: Clone + 'static, A: Clone + 'static> Batched<Q, A> {
    pub(crate) fn new(
        kinship: &Kinship,
        function: impl FnMut(&[Q], &mut Vec<A>) -> Result<(), AgentError> + Send + 'static,
    ) -> Self {
        Self { kinship: kinship.clone(), function: Arc::new(Mutex::new(function)) }
    }

    /// Replaces `answers` with those to `questions`. A game in company first waits for the others.
    pub(crate) fn ask(
        &self,
        company: &Company<'_>,
        questions: &[Q],
        answers: &mut Vec<A>,
    ) -> Result<(), AgentError> {
        answers.clear();
        let Some((desk, yielder)) = company.others.filter(|_| !questions.is_empty()) else {
            return self.call(questions, answers);
        };
        let (number, first) = desk.leave(self, questions);
        let suspended = desk.pass_on();
        yielder.suspend(());
        let queues = &mut desk.queues.borrow_mut();
        let queue = Queue::<Q, A>::of(&mut *queues[number].1);
        if let Err(failure) = &mut queue.outcome {
            return Err(failure.take().unwrap_or("the call that served this game failed".into()));
        }
        answers.extend_from_slice(&queue.answers[first..][..questions.len()]);
        let share = queue.time_each * questions.len() as u32;
        let away = desk.switched.get().map_or(Duration::ZERO, |resumed| resumed - suspended);
        company.waited.update(|waited| waited + away.saturating_sub(share));
        Ok(())
    }

    fn call(&self, questions: &[Q], answers: &mut Vec<A>) -> Result<(), AgentError> {
        if questions.is_empty() {
            return Ok(());
        }
        self.function.lock().unwrap_or_else(PoisonError::into_inner)(questions, answers)?;
        match (answers.len(), questions.len()) {
            (given, asked) if given == asked => Ok(()),
            (given, asked) => {
                Err(format!("a call gave {given} answers to {asked} questions").into())
            }
        }
    }
}

/// One game's way to the others that its thread plays.
#[derive(Default)]
pub(crate) struct Company<'a> {
    /// `None` for a game that is played alone.
    others: Option<(&'a Desk, &'a Yielder<(), ()>)>,
    waited: Cell<Duration>,
    /// Why a rule's question went unanswered.
    pub(crate) failure: Cell<Option<AgentError>>,
}

impl<'a> Company<'a> {
    pub(crate) fn new(desk: &'a Desk, yielder: &'a Yielder<(), ()>) -> Self {
        Self { others: Some((desk, yielder)), ..Self::default() }
    }

    pub(crate) fn has_others(&self) -> bool {
        self.others.is_some()
    }

    /// One question of a rule. `None` if the call failed, which is then the error of the move.
    pub(crate) fn ask<Q: Clone + 'static, A: Clone + 'static>(
        &self,
        batched: &Batched<Q, A>,
        question: Q,
    ) -> Option<A> {
        let mut answers = Vec::new();
        if let Err(cause) = batched.ask(self, &[question], &mut answers) {
            self.failure.set(self.failure.take().or(Some(cause)));
            return None;
        }
        answers.pop()
    }

    /// The time that has gone to other games since this was last asked. A game is charged only its
    /// share of each call.
    pub(crate) fn take_waited(&self) -> Duration {
        self.waited.take()
    }
}

/// A queue for each function that the games have asked.
#[derive(Default)]
pub(crate) struct Desk {
    queues: RefCell<Vec<(Kinship, Box<dyn Pending>)>>,
    /// When the game that is running took over. One look at the clock serves it and the last one.
    switched: Cell<Option<Instant>>,
}

impl Desk {
    /// Calls each function once, with all that has been asked of it.
    pub(crate) fn answer_all(&self) {
        self.queues.borrow_mut().iter_mut().for_each(|(_, queue)| queue.answer());
        self.pass_on();
    }

    /// Notes that whatever was running has stopped now.
    pub(crate) fn pass_on(&self) -> Instant {
        let now = Instant::now();
        self.switched.set(Some(now));
        now
    }

    /// Returns the number of the queue, and the place in it.
    fn leave<Q: Clone + 'static, A: Clone + 'static>(
        &self,
        batched: &Batched<Q, A>,
        questions: &[Q],
    ) -> (usize, usize) {
        let mut queues = self.queues.borrow_mut();
        let known = queues.iter().position(|(it, _)| Arc::ptr_eq(&it.0, &batched.kinship.0));
        let number = known.unwrap_or_else(|| {
            let (asked, answers, time_each) = Default::default();
            let batched = batched.clone();
            let kinship = batched.kinship.clone();
            let queue = Queue { batched, asked, answers, time_each, outcome: Ok(()) };
            queues.push((kinship, Box::new(queue)));
            queues.len() - 1
        });
        let asked = &mut Queue::<Q, A>::of(&mut *queues[number].1).asked;
        asked.extend_from_slice(questions);
        (number, asked.len() - questions.len())
    }
}

trait Pending: Any {
    fn answer(&mut self);
}

struct Queue<Q, A> {
    batched: Batched<Q, A>,
    /// The questions of this round, and the answers to those of the last.
    asked: Vec<Q>,
    answers: Vec<A>,
    time_each: Duration,
    /// The first game to resume takes the cause of a failure.
    outcome: Result<(), Option<AgentError>>,
}

impl<Q: 'static, A: 'static> Queue<Q, A> {
    fn of(queue: &mut dyn Any) -> &mut Self {
        queue.downcast_mut().expect("a kinship marks copies of one function")
    }
}

impl<Q: Clone + 'static, A: Clone + 'static> Pending for Queue<Q, A> {
    fn answer(&mut self) {
        let started = Instant::now();
        self.answers.clear();
        self.outcome = self.batched.call(&self.asked, &mut self.answers).map_err(Some);
        self.time_each = started.elapsed() / self.asked.len().max(1) as u32;
        self.asked.clear();
    }
}
