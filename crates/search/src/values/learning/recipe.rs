//! Everything that decides what training produces.

use std::{fmt, str::FromStr};

use super::{LearnError, Patterns};
use crate::contract::meaning::{Meaning, Unit};
use crate::contract::params::suggest;
use crate::values::endgame::TableSet;

const MAX_EPISODES: u64 = 1_000_000_000;
const MAX_MOVES: u64 = 1_000_000_000_000_000;
const MAX_RATE: f64 = 8.0;
const MAX_RESTARTS: u32 = 100;

/// How a weight follows the error `δ` of an afterstate's value. Each game is learned once it is
/// over, from its last afterstate to its first (Matsuzaki, 2017).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// `td`: `w += αδ` (Szubert and Jaśkowski, 2014). Its λ is 0 unless the recipe gives one.
    TemporalDifference,
    /// `tc`: `w += αδ·|Σδ|/Σ|δ|`, with the sums kept for each weight, so that a weight slows down
    /// once its errors cancel (Beal and Smith, 1999; Jaśkowski, 2018). Its λ is ½ unless the
    /// recipe gives one. It takes three times the memory.
    TemporalCoherence,
}

const METHODS: [(&str, Method); 2] =
    [("td", Method::TemporalDifference), ("tc", Method::TemporalCoherence)];

/// What a move earns, and so what the network learns to predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reward {
    /// `score`: the points of its merges. A value is the score still to come.
    Score,
    /// `constant`: the same for every move. A value grows with the number of moves still to come,
    /// which means the same on a downgraded board as on the true one.
    Constant,
}

const REWARDS: [(&str, Reward); 2] = [("score", Reward::Score), ("constant", Reward::Constant)];

/// What to train. On one thread, equal recipes give equal weights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The network's shape.
    pub patterns: Patterns,
    /// The number of games to learn from. It has no effect if `moves` is given.
    pub episodes: u64,
    /// The number of moves to learn from, restarts included. Games under way are played out.
    pub moves: Option<u64>,
    /// The update rule.
    pub method: Method,
    /// The learning rate, shared among the weights of one value. `None` is the method's default.
    pub rate: Option<f64>,
    /// The share of the budget, at its end, over which the rate falls evenly to zero.
    pub cooling: f64,
    /// How much of a target comes from the next target, rather than from the next value. `None`
    /// is the method's default.
    pub lambda: Option<f64>,
    /// What a move earns.
    pub reward: Reward,
    /// From this tile up, the network sees [downgraded](engine::Board::downgraded) boards.
    pub downgrade: Option<u32>,
    /// How often a finished game is taken up again, from the middle of the stretch just played.
    pub restarts: u32,
    /// Whether a target takes the next value as it is after its own update, rather than before.
    pub corrected: bool,
    /// Whether the lines and squares within the patterns learn too, in tables of their own. They
    /// are added into the patterns' tables at the end, so the network keeps its shape.
    pub redundant: bool,
    /// The exact tables that play wherever they apply, so that the network learns to lead into
    /// them. The trainer must be [given](super::Trainer::use_endgames) them. With tables,
    /// downgrading [keeps a gap](engine::Board::downgraded_keeping_gap).
    pub endgame: Option<TableSet>,
    /// Decides the spawns, which differ from those of an experiment with the same seed.
    pub seed: u64,
}

impl Recipe {
    /// The plain recipe: temporal coherence learning of the score, from whole games as they are.
    pub fn new(patterns: Patterns, episodes: u64) -> Self {
        Self {
            patterns,
            episodes,
            moves: None,
            method: Method::TemporalCoherence,
            rate: None,
            cooling: 0.0,
            lambda: None,
            reward: Reward::Score,
            downgrade: None,
            restarts: 0,
            corrected: false,
            redundant: false,
            endgame: None,
            seed: 1,
        }
    }

    /// The recommended recipe, which learns far more from each move than the plain one.
    pub fn for_moves(patterns: Patterns, moves: u64) -> Self {
        Self {
            moves: Some(moves),
            cooling: 0.2,
            reward: Reward::Constant,
            downgrade: Some(4096),
            restarts: 2,
            corrected: true,
            redundant: true,
            ..Self::new(patterns, MAX_EPISODES)
        }
    }

    /// How the values of its network are to be read.
    pub fn meaning(&self) -> Meaning {
        let meaning = match self.reward.of_every_move() {
            Some(move_reward) => {
                Meaning { point_reward: 0.0, move_reward, ..Meaning::of(Unit::Lifetime) }
            }
            None => Meaning::of(Unit::Score),
        };
        Meaning { downgrade: self.downgrade, keeps_gap: self.endgame.is_some(), ..meaning }
    }

    /// The learning rate in force.
    pub fn effective_rate(&self) -> f64 {
        self.rate.unwrap_or(match self.method {
            Method::TemporalDifference => 0.1,
            Method::TemporalCoherence if self.corrected => 1.0,
            Method::TemporalCoherence => 2.0,
        })
    }

    /// The rate for the episode with this number, once this many moves have been learned.
    pub(super) fn rate_at(&self, episode: u64, moves: u64) -> f64 {
        let (used, budget) = self.moves.map_or((episode, self.episodes), |budget| (moves, budget));
        let left = budget.saturating_sub(used) as f64 / budget as f64;
        self.effective_rate() * if left < self.cooling { left / self.cooling } else { 1.0 }
    }

    pub(super) fn effective_lambda(&self) -> f64 {
        self.lambda.unwrap_or(match self.method {
            Method::TemporalDifference => 0.0,
            Method::TemporalCoherence => 0.5,
        })
    }

    /// Refuses a setting that is out of range.
    pub fn check(&self) -> Result<(), LearnError> {
        let Self { episodes, cooling, restarts, .. } = *self;
        let (rate, lambda) = (self.effective_rate(), self.effective_lambda());
        let is_large_tile = |tile: &u32| tile.is_power_of_two() && (256..=32768).contains(tile);
        let cause = if self.moves.is_none() && !(1..=MAX_EPISODES).contains(&episodes) {
            format!("`episodes` must be from 1 to {MAX_EPISODES}, not {episodes}")
        } else if let Some(moves) = self.moves.filter(|moves| !(1..=MAX_MOVES).contains(moves)) {
            format!("`moves` must be from 1 to {MAX_MOVES}, not {moves}")
        } else if !(rate > 0.0 && rate <= MAX_RATE) {
            format!("`rate` must be above 0 and at most {MAX_RATE}, not {rate}")
        } else if !(0.0..=1.0).contains(&lambda) {
            format!("`lambda` must be from 0 to 1, not {lambda}")
        } else if !(0.0..=1.0).contains(&cooling) {
            format!("`cooling` must be from 0 to 1, not {cooling}")
        } else if let Some(tile) = self.downgrade.filter(|tile| !is_large_tile(tile)) {
            format!("`downgrade` must be a tile from 256 to 32768, or 0 for none, not {tile}")
        } else if restarts > MAX_RESTARTS {
            format!("`restarts` must be from 0 to {MAX_RESTARTS}, not {restarts}")
        } else {
            return Ok(());
        };
        Err(LearnError::Recipe(cause))
    }

    /// The memory that training takes, in bytes.
    pub fn training_bytes(&self) -> u64 {
        4 * self.table_lengths().iter().sum::<u64>()
    }

    /// The patterns that have a table while it trains.
    pub(super) fn training_patterns(&self) -> Patterns {
        if self.redundant { self.patterns.with_redundant() } else { self.patterns.clone() }
    }

    /// The number of weights in training, and of the error sums that the method keeps.
    pub(super) fn table_lengths(&self) -> [u64; 2] {
        let weights = self.training_patterns().weight_count();
        match self.method {
            Method::TemporalDifference => [weights, 0],
            Method::TemporalCoherence => [weights, 2 * weights],
        }
    }
}

impl Reward {
    /// What every move earns, if all earn the same. Weights files rely on this number.
    pub(crate) fn of_every_move(self) -> Option<f32> {
        (self == Self::Constant).then_some(32.0)
    }
}

pub(super) fn by_name<T: Copy>(
    what: &str,
    names: &[(&str, T)],
    text: &str,
) -> Result<T, LearnError> {
    let found = names.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let advice = suggest(text, names.iter().map(|&(name, _)| name));
        LearnError::Recipe(format!("unknown {what} {text:?}; {advice}"))
    })
}

impl FromStr for Method {
    type Err = LearnError;

    fn from_str(text: &str) -> Result<Self, LearnError> {
        by_name("method", &METHODS, text)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        METHODS.iter().filter(|(_, method)| method == self).try_for_each(|(name, _)| f.pad(name))
    }
}

impl FromStr for Reward {
    type Err = LearnError;

    fn from_str(text: &str) -> Result<Self, LearnError> {
        by_name("reward", &REWARDS, text)
    }
}

impl fmt::Display for Reward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        REWARDS.iter().filter(|(_, reward)| reward == self).try_for_each(|(name, _)| f.pad(name))
    }
}
