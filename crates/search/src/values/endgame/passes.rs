//! Solving a course in passes of growing size.

use engine::agent_rng;

use super::forward::Plan;
use super::guide::LANES;
use super::hints::LAYERS_A_STATION;
use super::tables::{GROWTH, Tables, WIDEST};
use super::{backward, forward};
use crate::values::solver::{Progress, SolveError, step};

/// The first pass keeps about this many afterstates a layer.
const FIRST_ROOM: u64 = 60;
/// Passes with less room than this trust the guide, or they would keep their first poor habits.
const CAUTIOUS_ROOM: u64 = 300;
const CAUTION: f32 = 1.1;
/// The mass of a station's hints, against 1 for the starts. In the last passes they make way for play.
const HINT_MASS: f32 = 0.06;
const LATE_HINT_MASS: f32 = 0.006;
const LATE_PASSES: usize = 2;
const POSITIONS_A_HINT: usize = 300;
/// A layout looks poor until it has been solved, so even the poorest hint gets some mass.
const LEAST_PROMISE: f32 = 0.2;
/// This share of a stretch's room is spread evenly over its layers, and the rest by their claims.
const EVEN_SHARE: f64 = 0.15;
/// Progress is told in so many steps.
const STEPS: u64 = 1000;

impl Tables {
    /// Whether they have made all of their passes.
    pub fn is_finished(&self) -> bool {
        self.passes_done >= self.budgets().len()
    }

    /// Makes the next pass, if any, on the current rayon pool. `report` returns whether to go on.
    /// The result depends neither on the threads, nor on storing the tables between passes.
    /// The last two passes are made together, since the widest is too large to be worth storing.
    ///
    /// # Errors
    /// If it is cancelled, which leaves no tables.
    pub fn improved(mut self, report: &dyn Fn(Progress) -> bool) -> Result<Self, SolveError> {
        let (budgets, pass) = (self.budgets(), self.passes_done);
        let Some(&budget) = budgets.get(pass) else { return Ok(self) };
        // Progress is counted in afterstates, since the last passes take most of the time.
        let (before, total) =
            (budgets[..pass].iter().sum::<u64>(), budgets.iter().sum::<u64>().max(1));
        let (mut steps, all_steps) = (0, 2 * self.course.layers().len() as u64);
        let mut next_layer = || {
            steps += 1;
            let done = before + budget * (steps - 1) / all_steps;
            step(report, "valuing endgames", (done * STEPS / total) as usize, STEPS as usize)
        };
        let (rooms, is_late) = (self.rooms(budget), pass + LATE_PASSES >= budgets.len());
        let sources = self.sources(&rooms, if is_late { LATE_HINT_MASS } else { HINT_MASS });
        let plan = Plan { sources, rooms, samples: !is_late };
        let chosen = forward::choose(&mut self, plan, &mut next_layer)?;
        self.count_passes(pass + 1);
        backward::value(&mut self, chosen, &mut next_layer)?;
        if is_late { self.improved(report) } else { Ok(self) }
    }

    /// Makes all passes that are left.
    pub fn finished(mut self, report: &dyn Fn(Progress) -> bool) -> Result<Self, SolveError> {
        while !self.is_finished() {
            self = self.improved(report)?;
        }
        Ok(self)
    }

    pub(super) fn count_passes(&mut self, done: usize) {
        self.passes_done = done;
        let widest = self.budgets().into_iter().take(done).max().unwrap_or(0);
        let is_wide = widest > CAUTIOUS_ROOM * self.course.layers().len() as u64;
        self.caution = if is_wide || self.is_finished() { CAUTION } else { 1.0 };
    }

    /// The budget of each pass.
    fn budgets(&self) -> Vec<u64> {
        let least = FIRST_ROOM * self.course.layers().len() as u64;
        let smaller = |&it: &u64| Some((it as f64 / GROWTH) as u64).filter(|&it| it >= least);
        let mut budgets =
            Vec::from_iter(std::iter::successors(Some(WIDEST * self.budget), smaller));
        budgets.reverse();
        budgets.push(self.budget);
        budgets
    }

    /// Shares a budget out among the stretches, and within each by its layers' claims.
    fn rooms(&self, budget: u64) -> Vec<usize> {
        let (course, layers) = (&self.course, &self.layers[self.course.layers()]);
        let claims = Vec::from_iter(course.layers().enumerate().map(|(place, number)| {
            let near = &layers[place.saturating_sub(2)..(place + 3).min(layers.len())];
            (
                course.stretch_of(number),
                near.iter().map(|it| f64::from(it.claim)).sum::<f64>() + 1e-30,
            )
        }));
        let all_shares: f64 = course.shares.iter().copied().map(f64::from).sum();
        let stretches = claims.chunk_by(|a, b| a.0 == b.0).zip(course.shares);
        let rooms = stretches.flat_map(|(claims, &share)| {
            let room = budget as f64 * f64::from(share) / all_shares;
            let total: f64 = claims.iter().map(|&(_, claim)| claim).sum();
            claims.iter().map(move |&(_, claim)| {
                let share = (1.0 - EVEN_SHARE) * claim / total + EVEN_SHARE / claims.len() as f64;
                (room * share) as usize
            })
        });
        rooms.collect()
    }

    /// The keys that the next pass starts from, with their mass. Hints that look poor get less.
    fn sources(&self, rooms: &[usize], hint_mass: f32) -> Vec<(u64, f32)> {
        let (course, starts) = (&self.course, self.course.starts());
        let mut sources =
            Vec::from_iter(starts.iter().map(|&key| (key, 1.0 / starts.len() as f32)));
        let rng = &mut agent_rng(1, self.passes_done as u64);
        for station in course.stations() {
            let count =
                LAYERS_A_STATION * rooms[station - course.layers().start] / POSITIONS_A_HINT;
            let (hints, guide) =
                (course.hints(station, count.max(8), rng), course.guide_of(station));
            let regret = |key| self.guides[guide].regrets(&[key; LANES], course.layer_of(key))[0];
            let promises =
                Vec::from_iter(hints.iter().map(|&key| LEAST_PROMISE + 1.0 / (1.0 + regret(key))));
            let scale = hint_mass / promises.iter().sum::<f32>();
            sources.extend(hints.into_iter().zip(promises).map(|(key, it)| (key, it * scale)));
        }
        sources
    }
}
