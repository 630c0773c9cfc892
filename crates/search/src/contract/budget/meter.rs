//! The meter, which sizes batches to fit what is left of a budget.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::limits::{Budget, Work};
use crate::contract::error::AgentError;

/// How long before its time is up a search ends, to leave room for its last step and for interrupts.
/// It grows on a machine that often stalls for longer, until under 1% of moves end a tenth late.
#[derive(Clone, Copy)]
struct SpareTime {
    budget: Duration,
    spare: Duration,
}

impl SpareTime {
    const LEAST: Duration = Duration::from_micros(8);
    const MOST: Duration = Duration::from_micros(25);
    /// These balance when one move in 200 is late.
    const GROWTH: Duration = Duration::from_micros(2);
    const DECAY: Duration = Duration::from_nanos(10);

    fn new(budget: Duration) -> Self {
        Self { budget, spare: Self::LEAST.min(budget / 12) }
    }

    fn deadline(self) -> Duration {
        self.budget - self.spare
    }

    fn learn(&mut self, time_taken: Duration) {
        self.spare = if time_taken.saturating_sub(self.budget) > self.budget / 10 {
            (self.spare + Self::GROWTH).min(Self::MOST).min(self.budget / 4)
        } else {
            self.spare.saturating_sub(Self::DECAY).max(Self::new(self.budget).spare)
        };
    }
}

/// What a search may start now.
pub(crate) struct Grant {
    pub(crate) simulations: u64,
    pub(crate) descents: u64,
    /// The share of the budget that is used, and what each one more adds: by simulations, which
    /// also forecast steps and time, and by descents.
    by_simulations: [f64; 2],
    by_descents: [f64; 2],
}

impl Grant {
    /// The share of the budget that will be used after so many more simulations and descents.
    #[inline]
    pub(crate) fn progress_after(&self, simulations: u64, descents: u64) -> f32 {
        let after = |[used, each]: [f64; 2], more: u64| used + each * more as i64 as f64;
        after(self.by_simulations, simulations).max(after(self.by_descents, descents)) as f32
    }
}

pub(crate) struct Meter {
    whole: Budget,
    /// How much of the whole budget this move gets.
    pub(crate) share: f64,
    /// What this move may use: its budget, less the spare time and what is `owed`.
    limits: Budget,
    /// It describes the machine, so it outlasts a game.
    spare_time: Option<SpareTime>,
    /// By how much earlier moves overran a counted budget. Later ones make up for it.
    owed: Work,
    pub(crate) cancel: Arc<AtomicBool>,
    /// Why the evaluator failed. That ends the search, as cancelling does.
    pub(crate) failure: Option<AgentError>,
    /// `None` unless the agent counts them apart from its simulations.
    pub(crate) descents: Option<u64>,
    pub(crate) simulations: u64,
    pub(crate) steps: u64,
    /// Holds off the deadline, for the first look at the moves.
    pub(crate) is_unhurried: bool,
    /// Whether that look is over. It takes no simulations if the moves were valued last turn.
    pub(crate) has_looked: bool,
    pub(crate) started: Instant,
    /// Work on this move that other meters held to the budget.
    elsewhere: Work,
    /// The last searched move, which prices the first batch of this one.
    previous: Work,
}

impl Meter {
    pub(crate) fn new(budget: Budget, cancel: Arc<AtomicBool>) -> Self {
        Self {
            whole: budget,
            share: 1.0,
            limits: budget,
            spare_time: budget.time.map(SpareTime::new),
            owed: Work::default(),
            cancel,
            failure: None,
            descents: None,
            simulations: 0,
            steps: 0,
            is_unhurried: false,
            has_looked: false,
            started: Instant::now(),
            elsewhere: Work::default(),
            previous: Work::default(),
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        self.whole.times(self.share)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.whole.time.is_some()
    }

    pub(crate) fn start_game(&mut self) {
        (self.previous, self.owed) = Default::default();
    }

    pub(crate) fn start_move(&mut self, share: f64) {
        self.share = share;
        let budget = self.budget();
        self.limits.time = self.spare_time.map(|spare| spare.deadline().mul_f64(share));
        let less = |limit: Option<u64>, owed| Some(limit?.saturating_sub(owed).max(1));
        self.limits.descents = less(budget.descents, self.owed.descents);
        self.limits.simulations = less(budget.simulations, self.owed.simulations);
        self.limits.steps = less(budget.steps, self.owed.steps);
        (self.has_looked, self.descents) = (false, None);
        (self.simulations, self.steps, self.started) = (0, 0, Instant::now());
    }

    pub(crate) fn end_move(&mut self) -> Work {
        let work = self.work(self.elapsed());
        if work.simulations > 0 {
            let over = |limit: Option<u64>, used: u64| used.saturating_sub(limit.unwrap_or(used));
            let (budget, Work { descents, simulations, steps, .. }) = (self.budget(), self.owed);
            self.owed.descents = over(budget.descents, descents + work.descents);
            self.owed.simulations = over(budget.simulations, simulations + work.simulations);
            self.owed.steps = over(budget.steps, steps + work.steps);
            self.previous = work;
            self.spare_time.iter_mut().for_each(|spare| spare.learn(work.time));
        }
        self.add_from_elsewhere(work);
        Work { time: work.time, ..std::mem::take(&mut self.elsewhere) }
    }

    pub(crate) fn add_from_elsewhere(&mut self, work: Work) {
        self.elsewhere.descents += work.descents;
        self.elsewhere.simulations += work.simulations;
        self.elsewhere.steps += work.steps;
    }

    /// Takes time that went to other games off the clock.
    pub(crate) fn excuse(&mut self, time: Duration) {
        self.started += time;
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed) || self.failure.is_some()
    }

    /// Whether to drop work in flight.
    pub(crate) fn must_stop(&self) -> bool {
        self.is_cancelled() || self.time_left().is_some_and(|left| left.is_zero())
    }

    /// The largest share of any limit that is used up.
    pub(crate) fn progress(&self) -> f64 {
        if self.is_cancelled() {
            return 1.0;
        }
        let now = self.so_far();
        let by_descents = self.limits.descents.map_or(0.0, |it| now.descents as f64 / it as f64);
        self.usage(now).map(|(used, limit)| used / limit).fold(by_descents, f64::max)
    }

    /// The time until the deadline, if there is one. It is held off until the moves have had a
    /// first look or a first batch, so that the choice rests on something.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        let can_choose = !self.is_unhurried && (self.has_looked || self.simulations > 0);
        let limit = self.limits.time.filter(|_| can_choose)?;
        Some(limit.saturating_sub(self.elapsed()))
    }

    /// How many simulations to start now, to have used `share` of the budget when they end.
    ///
    /// Simulations are counted exactly. Steps and time are forecast from the work so far, and only
    /// a part of what is left is handed out, since the forecast can be wrong.
    pub(crate) fn allowance(&self, share: f64) -> u64 {
        self.allowance_within(self.limits, self.so_far(), share)
    }

    /// The same by the counted limits alone, for an evaluator that minds the deadline itself.
    pub(crate) fn counted_allowance(&self, share: f64) -> u64 {
        self.allowance_within(Budget { time: None, ..self.limits }, self.counted(), share)
    }

    /// The allowance and the progress, from one look at the clock. If the evaluator
    /// `minds_deadline` itself, the time that is left does not shrink the allowance.
    #[inline(always)]
    pub(crate) fn grant(&self, minds_deadline: bool) -> Grant {
        let now = self.so_far();
        let share_of_one = |limit: Option<u64>| limit.map_or(0.0, |it| (it as i64 as f64).recip());
        let (first, each_descent) =
            (share_of_one(self.limits.simulations), share_of_one(self.limits.descents));
        let left = |limit: Option<u64>, used| limit.map_or(u64::MAX, |it| it.saturating_sub(used));
        let descents = left(self.limits.descents, now.descents);
        let by_descents = [now.descents as i64 as f64 * each_descent, each_descent];
        if self.limits.steps.is_none() && self.limits.time.is_none() && !self.is_cancelled() {
            // Counts need no forecast, and a search asks before every descent.
            let simulations = left(self.limits.simulations, now.simulations);
            let by_simulations = [now.simulations as i64 as f64 * first, first];
            return Grant { simulations, descents, by_simulations, by_descents };
        }
        let progress = self.usage(now).map(|(used, limit)| used / limit).fold(0.0, f64::max);
        let limits = Budget { time: self.limits.time.filter(|_| !minds_deadline), ..self.limits };
        let simulations = if progress < 1.0 { self.allowance_within(limits, now, 1.0) } else { 0 };
        let progress_each =
            if now.simulations > 0 { progress / now.simulations as f64 } else { first };
        Grant { simulations, descents, by_simulations: [progress, progress_each], by_descents }
    }

    #[inline]
    fn allowance_within(&self, limits: Budget, now: Work, share: f64) -> u64 {
        const UNPRICED_BATCH: f64 = 4.0;
        /// A few simulations say little about the cost of very many.
        const MAX_GROWTH: f64 = 8.0;
        if self.is_cancelled() {
            return 0;
        }
        let (sample, caution) = if now.simulations > 0 { (now, 0.7) } else { (self.previous, 0.3) };
        let forecast = |used: f64, limit: f64, cost: f64| {
            let left = share * limit - used;
            match sample.simulations {
                _ if left <= 0.0 => 0,
                0 => UNPRICED_BATCH as u64,
                done => 1 + ((caution * left / cost.max(1.0)).min(MAX_GROWTH) * done as f64) as u64,
            }
        };
        let (nanos, unlimited) = (|time: Duration| time.as_nanos() as u64 as f64, u64::MAX);
        let as_descents = limits.descents.filter(|_| self.descents.is_none());
        let limit = limits.simulations.into_iter().chain(as_descents).min();
        let simulations = limit.map_or(unlimited, |limit| {
            ((share * limit as f64 + 0.5) as u64).saturating_sub(now.simulations)
        });
        let steps = limits.steps.map_or(unlimited, |limit| {
            forecast(now.steps as f64, limit as f64, sample.steps as f64)
        });
        let time = limits
            .time
            .map_or(unlimited, |limit| forecast(nanos(now.time), nanos(limit), nanos(sample.time)));
        simulations.min(steps).min(time)
    }

    #[inline]
    fn elapsed(&self) -> Duration {
        #[cfg(test)]
        if let Some(time) = tests::tick() {
            return time;
        }
        self.started.elapsed()
    }

    /// Reads the clock only under a time budget.
    fn so_far(&self) -> Work {
        let time = if self.is_timed() { self.elapsed() } else { Duration::ZERO };
        Work { time, ..self.counted() }
    }

    /// Simulations in a lost position make no moves, so each is charged one, or a budget of steps
    /// would never run out.
    fn counted(&self) -> Work {
        Work { steps: self.steps.max(self.simulations), ..self.work(Duration::ZERO) }
    }

    fn work(&self, time: Duration) -> Work {
        let descents = self.descents.unwrap_or(self.simulations);
        Work { descents, simulations: self.simulations, steps: self.steps, time }
    }

    /// What is used of each limit but that on descents.
    fn usage(&self, used: Work) -> impl Iterator<Item = (f64, f64)> {
        let limits = [
            self.limits.simulations.map(|limit| (used.simulations as f64, limit as f64)),
            self.limits.steps.map(|limit| (used.steps as f64, limit as f64)),
            self.limits.time.map(|limit| (used.time.as_secs_f64(), limit.as_secs_f64())),
        ];
        limits.into_iter().flatten()
    }
}
