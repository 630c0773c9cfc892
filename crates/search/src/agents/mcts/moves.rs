//! What a rule sees of a board's moves.

use std::cell::OnceCell;

use engine::{Afterstate, Move};
use wide::{f32x4, i32x4};

use super::context::Context;
use super::node::{Directions, MoveSet};
use crate::agents::four_moves::{
    each, larger, largest, normalised, places_of_largest, softmax, sum,
};
use crate::contract::batching::{Batched, Company};

/// Four numbers that a [`Selection`](super::Selection) keeps on a move. They start at 0, and stay
/// with the move when its subtree is reused or shared.
pub type Notes = [f32; 4];

/// The legal moves of one board in the tree.
///
/// A move's *worth* is its reward plus the value of its afterstate. Its *visits* count the
/// simulations through it, including those that still wait for the evaluator. Values count from a
/// lost game, which is 0 here whatever the evaluator calls it.
pub struct Moves<'a> {
    set: &'a MoveSet,
    notes: Option<&'a [Notes; 4]>,
    depth: u32,
    context: &'a Context,
    company: &'a Company<'a>,
    priors: OnceCell<[f32; 4]>,
}

impl<'a> Moves<'a> {
    #[inline(always)]
    pub(super) fn new(
        set: &'a MoveSet,
        notes: Option<&'a [Notes; 4]>,
        depth: u32,
        context: &'a Context,
        company: &'a Company<'a>,
    ) -> Self {
        Self { set, notes, depth, context, company, priors: OnceCell::new() }
    }

    /// The moves, in numbered order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Candidate<'_>> + Clone {
        self.set.legal.map(|direction| Candidate { moves: self, direction })
    }

    /// The number of moves between the root and this board.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// What [`Candidate::scaled_worth`] divides by, as the `scaling` setting says. It is infinite
    /// while there is nothing to go by.
    #[inline]
    pub fn scale(&self) -> f32 {
        self.frame().1.recip()
    }

    /// The scale that the root had before any search. A backup that adds a share of the scale to
    /// its value must use this one, or it would feed on itself.
    #[inline]
    pub fn steady_scale(&self) -> f32 {
        self.context.steady_unit.recip()
    }

    /// What an evaluator of boards said of this one. It counts as one more visit.
    #[inline]
    pub fn own_value(&self) -> Option<f32> {
        Some(self.set.own_value).filter(|value| !value.is_nan())
    }

    /// The mean of all returns from this board, with its [own value](Self::own_value).
    #[inline]
    pub fn mean_return(&self) -> f32 {
        let (worths, visits) = (f32x4::from(self.set.worth), f32x4::from(self.visits()));
        let of_known = |terms: f32x4| sum((!worths.is_nan() & terms).to_array());
        let (own, weight) = self.own_value().map_or((0.0, 0.0), |own| (own, 1.0));
        (own + of_known(visits * worths)) / (weight + of_known(visits))
    }

    /// Puts a question to a function that serves many games. `None` if that failed: its error then
    /// ends the run, whatever the rule returns.
    pub fn ask<Q: Clone + 'static, A: Clone + 'static>(
        &self,
        batched: &Batched<Q, A>,
        question: Q,
    ) -> Option<A> {
        self.company.ask(batched, question)
    }

    /// The `values` of the legal directions, and `otherwise` for the rest.
    #[inline]
    pub fn if_legal(&self, values: [f32; 4], otherwise: f32) -> [f32; 4] {
        each(|it| if self.set.legal.contains(Move::ALL[it]) { values[it] } else { otherwise })
    }

    /// The worth that is scaled to 0, and one over the scale.
    #[inline(always)]
    fn frame(&self) -> (f32, f32) {
        if self.context.scales_by_siblings { self.own_frame() } else { (0.0, self.context.unit) }
    }

    /// From the least to the greatest of the board's value and its moves' worths, as in mctx.
    #[inline(never)]
    fn own_frame(&self) -> (f32, f32) {
        let value = self.own_value().map_or(f32::NAN, |_| self.mean_return());
        let low = -larger(largest(self.set.worth.map(|worth| -worth)), -value);
        let high = larger(self.best_worth(), value);
        if low.is_finite() { (low, larger(1e-8, high - low).recip()) } else { (0.0, 0.0) }
    }

    /// The sum of the moves' visits.
    #[inline]
    pub fn total_visits(&self) -> f32 {
        self.total_count() as i64 as f32
    }

    /// The same as a whole number, which can index a table.
    #[inline]
    pub fn total_count(&self) -> u64 {
        self.set.visits.into_iter().map(u64::from).sum()
    }

    /// The first move that has no visits.
    #[inline]
    pub fn untried(&self) -> Option<Move> {
        self.set.untried().next()
    }

    /// The move of highest `score`. The first wins a tie.
    #[inline]
    pub fn best_by(&self, mut score: impl FnMut(Candidate<'_>) -> f32) -> Move {
        let mut scores = [f32::NAN; 4];
        self.iter().for_each(|candidate| scores[candidate.direction as usize] = score(candidate));
        self.best_of(scores)
    }

    /// The same, from a score for each direction. Those of illegal moves are passed over. A rule
    /// that computes all four at once takes no branches, and is about twice as fast.
    #[inline]
    pub fn best_of(&self, scores: [f32; 4]) -> Move {
        let legal = self.set.legal;
        let best = Directions(places_of_largest(scores, legal.0)).next();
        best.or_else(|| legal.clone().next()).unwrap_or(Move::Up)
    }

    /// Each direction's [scaled worth](Candidate::scaled_worth).
    #[inline]
    pub fn scaled_worths(&self) -> [f32; 4] {
        let (worths, (floor, unit)) = (f32x4::from(self.set.worth), self.frame());
        let untried =
            if self.context.is_hopeful { larger(floor, self.best_worth()) } else { floor };
        ((worths.is_nan().select(f32x4::splat(untried), worths) - floor) * unit).to_array()
    }

    /// Whether the `untried` setting counts a move without a worth as the best.
    #[inline]
    pub fn is_hopeful(&self) -> bool {
        self.context.is_hopeful
    }

    /// The highest worth, or minus infinity if no move has one.
    #[inline]
    pub fn best_worth(&self) -> f32 {
        largest(self.set.worth)
    }

    /// Each direction's worth, for arithmetic on all four at once. It is NaN for a move that is
    /// illegal or not yet evaluated.
    #[inline]
    pub fn worths(&self) -> [f32; 4] {
        self.set.worth
    }

    /// Each direction's visits, which are 0 for an illegal move.
    #[inline]
    pub fn visits(&self) -> [f32; 4] {
        // By way of a signed number, the conversion is one instruction.
        i32x4::from(self.set.visits.map(u32::cast_signed)).round_float().to_array()
    }

    /// Each direction's [prior](Candidate::prior), which is 0 for an illegal move.
    pub fn priors(&self) -> [f32; 4] {
        *self.priors.get_or_init(|| {
            let Context { temperature, noise_share, noise, .. } = *self.context;
            let given = self.if_legal(self.set.prior, 0.0);
            let priors = if sum(given) > 0.0 {
                normalised(given)
            } else if temperature == 0.0 || sum(self.if_legal(self.set.own_worth, 0.0)).is_nan() {
                normalised(self.if_legal([1.0; 4], 0.0))
            } else {
                let (best, (_, unit)) = (largest(self.set.own_worth), self.frame());
                softmax(self.set.own_worth.map(|worth| (worth - best) * unit / temperature))
            };
            let share = if self.depth == 0 { noise_share } else { 0.0 };
            each(|index| (1.0 - share) * priors[index] + share * noise[index])
        })
    }
}

/// One legal move among its siblings.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    moves: &'a Moves<'a>,
    direction: Move,
}

impl Candidate<'_> {
    /// Which way it slides.
    #[inline]
    pub fn direction(self) -> Move {
        self.direction
    }

    /// The board after the slide.
    #[inline]
    pub fn afterstate(self) -> Afterstate {
        self.of(&self.moves.set.after)
    }

    /// The simulations through it, including those under way.
    #[inline]
    pub fn visits(self) -> f32 {
        self.of(&self.moves.set.visits) as f32
    }

    /// Its reward plus the value of its afterstate, once that has been evaluated.
    #[inline]
    pub fn worth(self) -> Option<f32> {
        Some(self.of(&self.moves.set.worth)).filter(|worth| !worth.is_nan())
    }

    /// Its worth by the evaluator alone, without the search below it.
    #[inline]
    pub fn own_worth(self) -> Option<f32> {
        Some(self.of(&self.moves.set.own_worth)).filter(|worth| !worth.is_nan())
    }

    /// Its worth over the [scale](Moves::scale). A move without a worth counts as the `untried`
    /// setting says.
    #[inline]
    pub fn scaled_worth(self) -> f32 {
        self.of(&self.moves.scaled_worths())
    }

    /// The variance of the returns of its simulations, in scaled units.
    #[inline]
    pub fn scaled_variance(self) -> f32 {
        let (_, unit) = self.moves.frame();
        self.of(&self.moves.set.variance) * unit * unit
    }

    /// How much the evaluator favours it. The priors of a board's moves add up to 1.
    ///
    /// They are the evaluator's own, if it gives any and a rule says that it uses them. Otherwise
    /// they are a softmax of the scaled [own worths](Self::own_worth), or equal while one of those
    /// is missing and under `expand = "move"`. At the root they include any `root_noise`.
    pub fn prior(self) -> f32 {
        self.of(&self.moves.priors())
    }

    /// What the selection rule has [noted](Visit::notes) on it.
    #[inline]
    pub fn notes(self) -> Notes {
        self.moves.notes.map_or([0.0; 4], |notes| self.of(notes))
    }

    #[inline(always)]
    fn of<T: Copy>(self, values: &[T; 4]) -> T {
        values[self.direction as usize]
    }
}

/// How one descent turned out, at one of its moves.
pub struct Visit<'a> {
    /// The move.
    pub direction: Move,
    /// The board after it.
    pub afterstate: Afterstate,
    /// The number of moves between the root and the board that it was made on.
    pub depth: u32,
    /// The rewards from this move down, plus the value found at the end.
    pub outcome: f32,
    /// The same over the [scale](Moves::scale).
    pub scaled_outcome: f32,
    /// The visits that the descent added, which is how many simulations the outcome stands for.
    pub visits: u32,
    pub(super) all_notes: &'a mut Vec<[Notes; 4]>,
    pub(super) set: usize,
}

impl Visit<'_> {
    /// The rule's own statistics of this move. They take no memory until a rule first asks.
    pub fn notes(&mut self) -> &mut Notes {
        if self.all_notes.len() <= self.set {
            self.all_notes.resize(self.set + 1, Default::default());
        }
        &mut self.all_notes[self.set][self.direction as usize]
    }
}
