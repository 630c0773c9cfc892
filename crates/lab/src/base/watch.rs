//! How long work reports to its caller, and how the caller stops it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::error::{Error, Result};
use super::threads::lock;

/// Hears what the lab would otherwise print. Messages may hold users' text, unescaped.
pub trait Observer: Send + Sync {
    /// Tells what the lab is about to do, or has found done.
    fn note(&self, _message: &str) {}

    /// Tells of something that may make the results mean less than they seem to.
    fn warn(&self, _message: &str) {}

    /// Tells how far the current stage has come. It may be called several times a second.
    fn progress(&self, _progress: &Progress<'_>) {}

    /// Tells that the stage whose progress was reported has ended, whether or not it succeeded.
    fn stage_ended(&self) {}
}

/// How far one stage of the work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is counted, such as `games`.
    pub unit: &'static str,
    /// How many are done, including those of an earlier run.
    pub done: u64,
    /// How many there are in all.
    pub total: u64,
    /// A few words on the state of the work, or none.
    pub remark: &'a str,
}

/// An observer and a cancel flag. Clones share both. The default reports to nobody.
#[derive(Clone, Default)]
pub struct Watch {
    observer: Option<Arc<dyn Observer>>,
    cancelled: Arc<AtomicBool>,
    halts: Arc<Mutex<Vec<Weak<AtomicBool>>>>,
}

impl Watch {
    /// A watch that reports to `observer`.
    pub fn new(observer: impl Observer + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..Self::default() }
    }

    /// Asks the work to stop, from any thread. It saves what is finished and returns an error of
    /// the kind [`Cancelled`](super::error::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.set(true);
    }

    /// Takes a cancellation back, once the work has stopped.
    pub fn reset(&self) {
        self.set(false);
    }

    /// Whether [`Watch::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// For a signal handler, which can call nothing. Searches stop only at [`Watch::cancel`].
    pub(crate) fn cancel_flag(&self) -> &Arc<AtomicBool> {
        &self.cancelled
    }

    /// A new flag for the searches of one piece of work to poll. Cancelling sets it, and the work
    /// may set it itself, which ends no other work.
    pub(crate) fn new_halt_flag(&self) -> Arc<AtomicBool> {
        let mut halts = lock(&self.halts);
        let halt = Arc::new(AtomicBool::new(self.is_cancelled()));
        halts.retain(|halt| halt.strong_count() > 0);
        halts.push(Arc::downgrade(&halt));
        halt
    }

    /// An error if the caller has cancelled the work.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub(crate) fn note(&self, message: impl AsRef<str>) {
        self.tell(|observer| observer.note(message.as_ref()));
    }

    pub(crate) fn warn(&self, message: impl AsRef<str>) {
        self.tell(|observer| observer.warn(message.as_ref()));
    }

    /// Starts a stage, which ends when the counter is dropped.
    pub(crate) fn counter(&self, done: u64, total: u64, unit: &'static str) -> Counter<'_> {
        let counter = Counter { watch: self, unit, done, total };
        counter.remark("");
        counter
    }

    fn set(&self, is_cancelled: bool) {
        self.cancelled.store(is_cancelled, Ordering::SeqCst);
        for halt in lock(&self.halts).iter().filter_map(Weak::upgrade) {
            halt.store(is_cancelled, Ordering::SeqCst);
        }
    }

    fn tell(&self, tell: impl FnOnce(&dyn Observer)) {
        if let Some(observer) = &self.observer {
            tell(&**observer);
        }
    }
}

/// Reports the progress of one stage.
pub(crate) struct Counter<'a> {
    watch: &'a Watch,
    unit: &'static str,
    done: u64,
    total: u64,
}

impl Counter<'_> {
    pub(crate) fn advance(&mut self, count: u64) {
        self.advance_with(count, "");
    }

    pub(crate) fn advance_with(&mut self, count: u64, remark: &str) {
        self.done += count;
        self.remark(remark);
    }

    pub(crate) fn remark(&self, remark: &str) {
        self.report(self.done, self.total, remark);
    }

    /// For work that keeps its own count, or learns its total on the way.
    pub(crate) fn report(&self, done: u64, total: u64, remark: &str) {
        let progress = Progress { unit: self.unit, done, total, remark };
        self.watch.tell(|observer| observer.progress(&progress));
    }
}

impl Drop for Counter<'_> {
    fn drop(&mut self) {
        self.watch.tell(|observer| observer.stage_ended());
    }
}
