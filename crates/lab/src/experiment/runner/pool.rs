//! Worker threads that play games, while the calling thread collects them several times a second.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use search::{Seat, play_together};

use super::game::{Conditions, Failure, Tally, without_panic};
use super::players::Players;
use super::queue::{Job, Queue};
use crate::base::error::{Error, Result};
use crate::base::threads::{self, lock};
use crate::base::watch::{Counter, Watch};
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::{Bundle, GameRecord};

/// A kill loses the games that finished within this time.
const COLLECTION_INTERVAL: Duration = Duration::from_millis(250);

/// The games that one worker has finished since they were last collected, by agent.
type Outbox<'a> = Mutex<BTreeMap<&'a str, Vec<Bundle>>>;

pub(crate) struct Pool<'a> {
    pub(crate) plan: &'a Plan,
    /// Those of each arena. Their setups share one flag for cancelling.
    conditions: Vec<Conditions<'a>>,
    pub(crate) watch: &'a Watch,
    threads: rayon::ThreadPool,
    /// The agents whose tree has been reported to reach its cap.
    capped: Mutex<HashSet<String>>,
}

impl<'a> Pool<'a> {
    /// Threads that play games of the plan, under the `conditions` of each of its parts.
    pub(crate) fn new(
        plan: &'a Plan,
        conditions: Vec<Conditions<'a>>,
        threads: usize,
        watch: &'a Watch,
    ) -> Result<Self> {
        // A player with several trees has threads of its own, which count among those given.
        let widest = plan.variants.iter().map(|it| it.blueprint.threads()).fold(1, usize::max);
        let threads = threads::pool((threads / widest).max(1))?;
        Ok(Self { plan, conditions, watch, threads, capped: Mutex::default() })
    }

    pub(super) fn conditions_of(&self, variant: &Variant) -> Conditions<'a> {
        // The agents of a book or a tuning belong to no arena, and their pools have only one.
        let own = self.conditions.iter().find(|it| it.plan.arena == variant.arena);
        *own.unwrap_or(&self.conditions[0])
    }

    /// Starts the `jobs` in order, and hands every finished game to `collect`, also when a signal
    /// or an error ends the work. By the time it returns, every player has been dropped.
    pub(crate) fn play<'j>(
        &self,
        jobs: impl Iterator<Item = Job<'j>> + Send,
        counter: &mut Counter,
        mut collect: impl FnMut(&[Bundle]) -> Result<()>,
    ) -> Result<()> {
        let queue = Mutex::new(Queue::new(jobs.fuse()));
        let outboxes =
            Vec::from_iter((0..self.threads.current_num_threads()).map(|_| Outbox::default()));
        let (mut played, mut collected) = (Ok(()), Ok(()));
        self.threads.in_place_scope(|scope| {
            let (report, failures) = mpsc::channel();
            for outbox in &outboxes {
                let worker = Worker { pool: self, queue: &queue, outbox, report: report.clone() };
                scope.spawn(move |_| worker.work());
            }
            drop(report);

            loop {
                let event = failures.recv_timeout(COLLECTION_INTERVAL);
                let emptied = outboxes.iter().map(|outbox| std::mem::take(&mut *lock(outbox)));
                let bundles = Vec::from_iter(emptied.flat_map(BTreeMap::into_values).flatten());
                if collected.is_ok() {
                    collected = collect(&bundles).inspect_err(|_| self.halt());
                    counter.advance(bundles.iter().map(|bundle| bundle.games.len() as u64).sum());
                }
                match event {
                    Ok(error) if played.is_ok() => played = Err(error),
                    Err(RecvTimeoutError::Disconnected) => break,
                    _ => {}
                }
            }
        });
        // A terminal's Ctrl-C also ends external agents, which is no fault of theirs.
        self.watch.check().and(collected).and(played)
    }

    fn halt(&self) {
        self.halt_flag().store(true, Ordering::Relaxed);
    }

    fn halt_flag(&self) -> &AtomicBool {
        &self.conditions[0].setup.cancel
    }
}

/// One thread's part of the work.
struct Worker<'w, 'j, Jobs> {
    pool: &'w Pool<'w>,
    queue: &'w Mutex<Queue<'j, Jobs>>,
    outbox: &'w Outbox<'j>,
    report: Sender<Error>,
}

impl<'j, Jobs: Iterator<Item = Job<'j>>> Worker<'_, 'j, Jobs> {
    fn work(self) {
        let mut players = Players::default();
        let threads = self.pool.threads.current_num_threads();
        while !self.pool.halt_flag().load(Ordering::Relaxed) {
            let Some((variant, games)) = lock(self.queue).next_group(threads) else { break };
            let (count, setup) = (games.len(), self.pool.conditions_of(variant).setup);
            let games = RefCell::new(games.into_iter());
            // Seats that play together stay filled, so that their evaluator's batches stay large.
            let refill = || (count > 1).then(|| lock(self.queue).next_of(variant)).flatten();
            let next_game = || games.borrow_mut().next().or_else(refill);
            let outcome = match players.get(variant, count, setup) {
                Ok(players) => without_panic(|| {
                    Ok(play_together(players, |seat| self.play_on(seat, variant, next_game))?)
                })
                .map_err(|cause| Failure { place: "while playing".into(), cause }),
                Err(cause) => Err(Failure { place: "to start".into(), cause }),
            };
            outcome.unwrap_or_else(|failure| self.fail(variant, failure));
        }
    }

    fn play_on(&self, seat: &mut Seat, variant: &'j Variant, next_game: impl Fn() -> Option<u64>) {
        let conditions = self.pool.conditions_of(variant);
        let mut tally = Tally::default();
        while let Some(number) = next_game() {
            match conditions.play(variant, seat, number, &mut tally) {
                Ok(Some(record)) => self.hand_in(&variant.name, record, &tally),
                Ok(None) => return,
                Err(failure) => return self.fail(variant, failure),
            }
        }
    }

    fn hand_in(&self, name: &'j str, record: GameRecord, tally: &Tally) {
        let mut outbox = lock(self.outbox);
        let bundles = outbox.entry(name).or_default();
        let mut bundle =
            bundles.pop_if(|last| !last.is_full()).unwrap_or_else(|| Bundle::new(name));
        bundle.push(record, &tally.move_times_ns);
        bundles.push(bundle);
        drop(outbox);
        if tally.capped && lock(&self.pool.capped).insert(name.to_owned()) {
            let warning = format!(
                "the tree of `{name}` reached its cap, and stopped growing; `lab list agents` \
                 shows the parameter that raises it"
            );
            self.pool.watch.warn(warning);
        }
    }

    fn fail(&self, Variant { name, .. }: &Variant, Failure { place, cause }: Failure) {
        let error = Error::failed(format!("agent `{name}` failed {place}: {cause}"));
        let _ = self.report.send(error.caused_by(cause));
        self.pool.halt();
    }
}
