//! Playing many games from given afterstates, as fast as the machine allows.

mod backend;
mod draws;
mod lanes;
mod policy;
mod queue;
mod single;
mod start;
mod style;
#[cfg(test)]
mod tests;
mod vector;

use std::num::NonZeroU32;

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::SplitMix64;

pub use backend::Backend;
pub use policy::Policy;
pub use style::Rollout;

use crate::afterstate::Afterstate;
use crate::rng::Rng;
use crate::rules::Rules;
use backend::Instructions;
use draws::Fours;
use lanes::{Job, Lanes};
use queue::{Order, Queue};
use single::Single;
use start::Start;
use style::Style;

/// A lane step costs about six table steps and runs until the longest game ends, so fewer rollouts
/// than this go one game at a time.
const MIN_LANE_BATCH: usize = 8;

/// Plays rollouts: 16, 32 or 64 at a time in vector lanes, or one at a time when few are asked for.
///
/// A rollout depends on its start and its seed alone. It is the same game on every [`Backend`], in
/// any lane, beside any others, and by itself.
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
    style: Style,
    instructions: Instructions,
    lanes: Box<Lanes>,
    queue: Queue,
    /// The games of the last start that was played one at a time.
    singles: Vec<Rollout>,
    /// The games of the last call to `play`.
    played: Vec<Rollout>,
}

impl Rollouts {
    /// Uniformly random rollouts to the end of the game, on the best backend.
    pub fn new(rules: impl Into<Rules>) -> Self {
        let Rules { size, four_chance, .. } = rules.into();
        Self {
            style: Style {
                size,
                fours: Fours::new(four_chance),
                policy: Policy::Uniform,
                depth: None,
            },
            instructions: Backend::Auto.instructions(),
            lanes: Box::new(Lanes::new(size)),
            queue: Queue::new(),
            singles: Vec::new(),
            played: Vec::new(),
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
        self.style.policy = policy;
        self
    }

    /// Cuts each rollout off after this many moves, and empties the queue.
    #[must_use]
    pub fn with_depth(mut self, depth: Option<NonZeroU32>) -> Self {
        self.clear();
        self.style.depth = depth;
        self
    }

    /// Plays `repeats` rollouts from each start, in place of any that were queued. They are
    /// returned start by start.
    pub fn play(&mut self, starts: &[Afterstate], repeats: u32, rng: &mut Rng) -> &[Rollout] {
        self.clear();
        self.enqueue(starts, repeats, rng);
        let mut played = std::mem::take(&mut self.played);
        played.clear();
        while let Some(games) = self.finish_next(&mut || false) {
            played.extend_from_slice(games);
        }
        self.played = played;
        &self.played
    }

    /// Asks for `repeats` rollouts from each start, to be collected by [`Rollouts::finish_next`].
    /// The games are settled here, by one draw from `rng` for each start.
    pub fn enqueue(&mut self, starts: &[Afterstate], repeats: u32, rng: &mut Rng) {
        for &after in starts {
            self.enqueue_seeded(after, repeats, rng.next_u64());
        }
    }

    /// The same for one start, with its draw given. Searches can so share one set of lanes, and
    /// each still gets the games that it would get alone.
    pub fn enqueue_seeded(&mut self, after: Afterstate, repeats: u32, seed: u64) {
        let is_single = !Start::suits_lanes(after, self.style.size);
        self.queue.push(Order { after, repeats, seed, is_single });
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
    /// for _ in 0..2 {
    ///     assert_eq!(rollouts.finish_next(&mut || false).expect("two are queued").len(), 10);
    /// }
    /// ```
    pub fn finish_next(&mut self, should_stop: &mut dyn FnMut() -> bool) -> Option<&[Rollout]> {
        let Order { after, repeats, seed, is_single } = *self.queue.oldest()?;
        let (style, count) = (&self.style, repeats as usize);
        if is_single || self.queue.holds_fewer_than(MIN_LANE_BATCH) {
            let (start, mut seeds) =
                (&Start::new(after, style.size), SplitMix64::seed_from_u64(seed));
            self.singles.clear();
            while self.singles.len() < count {
                if should_stop() {
                    return None;
                }
                self.singles.push(self.instructions.run(Single {
                    style,
                    start,
                    seed: seeds.next_u64(),
                }));
            }
            self.queue.take(0);
            return Some(&self.singles);
        }
        let job = Job { lanes: &mut self.lanes, queue: &mut self.queue, style, count, should_stop };
        self.instructions.run(job).then(|| self.queue.take(count))
    }

    /// Drops every queued rollout, begun or not.
    pub fn clear(&mut self) {
        self.queue.clear();
        self.lanes.clear();
    }
}
