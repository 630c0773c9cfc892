//! Playing many games from given afterstates, as fast as the machine allows.

mod backend;
mod lanes;
mod policy;
mod queue;
mod single;
mod vector;

use std::num::NonZeroU32;

use rand::Rng as _;

pub use backend::Backend;
pub use policy::Policy;

use crate::{Afterstate, Rng, Rules, Size};
use backend::Instructions;
use lanes::{Fours, Job, Lanes, Start};
use queue::{Order, Queue};

/// A lane step costs about three table steps and runs until the longest game ends, so smaller
/// batches go one game at a time.
const MIN_LANE_BATCH: usize = 5;

/// How one rollout went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rollout {
    /// The index of the afterstate it began at.
    pub start: usize,
    /// The number of moves played.
    pub moves: u32,
    /// The sum of their rewards.
    pub score: u32,
    /// Where the depth limit cut it off, or `None` if the game ended.
    pub cut_at: Option<Afterstate>,
}

/// Plays rollouts: 16, 32 or 64 at a time in vector lanes on 4x4, and otherwise one at a time on
/// the row tables. The results depend on the arguments alone, never on the [`Backend`].
///
/// ```
/// use engine::{Afterstate, Rollouts, Size, agent_rng};
///
/// let start = Afterstate::from_bits(0x1);
/// let mut rollouts = Rollouts::new(Size::STANDARD);
/// let games = rollouts.play(&[start], 1000, &mut agent_rng(1, 0));
/// let moves: u32 = games.iter().map(|game| game.moves).sum();
/// assert!((112_000..125_000).contains(&moves));
/// ```
#[derive(Clone, Debug)]
pub struct Rollouts {
    rules: Rules,
    policy: Policy,
    depth: Option<NonZeroU32>,
    instructions: Instructions,
    lanes: Box<Lanes>,
    queue: Queue,
    /// The games of the last start that was played one at a time.
    singles: Vec<Rollout>,
    /// The games of the last call to `play`.
    played: Vec<Rollout>,
}

impl Rollouts {
    /// The most games that the vector path plays at once, which it does with AVX-512.
    pub const LANES: usize = vector::MAX_WIDTH;

    /// Uniformly random rollouts to the end of the game, on the best backend.
    pub fn new(rules: impl Into<Rules>) -> Self {
        let instructions = Backend::Auto.instructions();
        let (lanes, queue) = (Box::new(Lanes::new()), Queue::new());
        let (singles, played) = (Vec::new(), Vec::new());
        Self {
            rules: rules.into(),
            policy: Policy::Uniform,
            depth: None,
            lanes,
            queue,
            instructions,
            singles,
            played,
        }
    }

    /// Sets the instruction set, and empties the queue.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.clear();
        Self { instructions: backend.instructions(), ..self }
    }

    /// Sets how moves are chosen, and empties the queue.
    #[must_use]
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.clear();
        Self { policy, ..self }
    }

    /// Cuts each rollout off after this many moves, and empties the queue.
    #[must_use]
    pub fn with_depth(mut self, depth: Option<NonZeroU32>) -> Self {
        self.clear();
        Self { depth, ..self }
    }

    /// Plays `repeats` rollouts from each start, in place of any that were queued. They are
    /// returned start by start.
    pub fn play(&mut self, starts: &[Afterstate], repeats: u32, rng: &mut Rng) -> &[Rollout] {
        self.play_until(starts, repeats, rng, &mut || false).unwrap_or_default()
    }

    /// Like [`Rollouts::play`], but asks `should_stop` every few microseconds.
    ///
    /// A stopped batch gives `None`: short games finish first, so a part of it would be biased.
    pub fn play_until(
        &mut self,
        starts: &[Afterstate],
        repeats: u32,
        rng: &mut Rng,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> Option<&[Rollout]> {
        self.clear();
        self.enqueue(starts, repeats, rng);
        let mut played = std::mem::take(&mut self.played);
        played.clear();
        for _ in starts {
            played.extend_from_slice(self.finish_next(should_stop)?);
        }
        self.played = played;
        Some(&self.played)
    }

    /// Asks for `repeats` rollouts from each start, to be collected by [`Rollouts::finish_next`].
    /// The games are settled here, by draws from `rng`, whenever they come to be played.
    pub fn enqueue(&mut self, starts: &[Afterstate], repeats: u32, rng: &mut Rng) {
        let is_few = starts.len().saturating_mul(repeats as usize) < MIN_LANE_BATCH;
        let suits_lanes = !is_few && self.rules.size == Size::STANDARD;
        for (index, &after) in starts.iter().enumerate() {
            let is_single = !(suits_lanes && Start::is_playable(after));
            self.queue.push(Order { after, index, repeats, seed: rng.next_u64(), is_single });
        }
    }

    /// Plays until all rollouts of the oldest queued start have ended, and returns those. Lanes
    /// that fall idle meanwhile go on to later starts, so a queue that is kept stocked never waits.
    ///
    /// It gives `None` if the queue is empty, or once `should_stop` says so. To stop without
    /// favouring short games, decide between calls, and not through `should_stop`.
    ///
    /// ```
    /// use engine::{Afterstate, Rollouts, Size, agent_rng};
    ///
    /// let mut rollouts = Rollouts::new(Size::STANDARD);
    /// rollouts.enqueue(&[0x1, 0x21].map(Afterstate::from_bits), 10, &mut agent_rng(1, 0));
    /// for start in 0..2 {
    ///     let games = rollouts.finish_next(&mut || false).expect("two are queued");
    ///     assert!(games.len() == 10 && games.iter().all(|game| game.start == start));
    /// }
    /// ```
    pub fn finish_next(&mut self, should_stop: &mut dyn FnMut() -> bool) -> Option<&[Rollout]> {
        let order = self.queue.oldest()?;
        let count = order.repeats as usize;
        if order.is_single {
            let mut games = single::play(self.rules, self.policy, self.depth, *order);
            self.singles.clear();
            while self.singles.len() < count {
                if should_stop() {
                    return None;
                }
                self.singles.extend(games.next());
            }
            self.queue.take(0);
            return Some(&self.singles);
        }
        let (lanes, queue) = (&mut *self.lanes, &mut self.queue);
        let (policy, depth, fours) = (self.policy, self.depth, Fours::new(self.rules.four_chance));
        let job = Job { lanes, queue, policy, depth, fours, count, should_stop };
        self.instructions.run(job).then(|| self.queue.take(count))
    }

    /// Drops every queued rollout, begun or not.
    pub fn clear(&mut self) {
        self.queue.clear();
        self.lanes.clear();
    }
}
