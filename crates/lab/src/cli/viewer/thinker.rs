//! An agent on a thread of its own, so that keys work while it thinks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::Scope;

use engine::Game;
use search::Decision;

use crate::base::error::Result;
use crate::library::{Advisor, Question};

/// Takes one question at a time. Dropping it ends the search and the thread.
pub(super) struct Thinker {
    questions: Sender<(Game, Question)>,
    /// The flag that the advisor's searches obey. While busy, it means the answer is not wanted.
    cancel: Arc<AtomicBool>,
    is_busy: bool,
}

impl Thinker {
    /// Whatever reaches `deliver` must be brought back to [`Thinker::accept`].
    pub(super) fn spawn<'scope>(
        scope: &'scope Scope<'scope, '_>,
        mut advisor: Advisor,
        deliver: impl Fn(Result<Decision>) + Send + 'scope,
    ) -> Self {
        let ((questions, asked), cancel) = (mpsc::channel(), advisor.setup.cancel.clone());
        scope.spawn(move || {
            asked
                .iter()
                .for_each(|(game, question)| deliver(advisor.ask(&game, question).map(|it| it.0)));
        });
        Self { questions, cancel, is_busy: false }
    }

    /// Does nothing while an earlier question is open.
    pub(super) fn ask(&mut self, game: &Game, question: Question) {
        if !self.is_busy {
            self.is_busy = self.questions.send((game.clone(), question)).is_ok();
        }
    }

    /// Cuts the open question short, because the board has changed.
    pub(super) fn forget(&self) {
        self.cancel.fetch_or(self.is_busy, Ordering::Relaxed);
    }

    /// The answer, unless its question was forgotten.
    pub(super) fn accept(&mut self, answer: Result<Decision>) -> Result<Option<Decision>> {
        self.is_busy = false;
        if self.cancel.swap(false, Ordering::Relaxed) { Ok(None) } else { answer.map(Some) }
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.forget();
    }
}
