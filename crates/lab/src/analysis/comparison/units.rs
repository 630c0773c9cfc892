//! What an agent's intervals and tests count as independent.

use std::collections::HashSet;

use crate::analysis::reading::{Agent, Games, Measure};
use crate::base::metric::Metric;
use crate::base::stats::{Moments, Observations, Proportion};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) enum Unit {
    Game,
    /// All games from one start position.
    Position,
    /// All games of one training, or of one seed in another program's log.
    Seed,
}

impl Unit {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Position => "position",
            Self::Seed => "seed",
        }
    }

    /// It follows from how the games came about, and never from their results.
    pub(super) fn of(agent: &Agent, games: &Games) -> Self {
        let trainings = (0..games.count()).map(|game| Self::Seed.key(games, game));
        // Where every game has a seed of its own, the seeds group nothing.
        let is_grouped = (2..games.count()).contains(&HashSet::<_>::from_iter(trainings).len());
        if is_grouped || agent.has_running_means {
            Self::Seed
        } else if games.has(Measure::Start) {
            Self::Position
        } else {
            Self::Game
        }
    }

    /// What the games of one unit have in common.
    pub(super) fn key(self, games: &Games, game: usize) -> Option<u64> {
        match self {
            Self::Game => None,
            Self::Position => games.get(game, Measure::Start).map(|start| start as u64),
            Self::Seed => Some(games.get(game, Measure::Training).unwrap_or(0.0) as u64),
        }
    }

    /// The moments of the units' means.
    pub(super) fn moments(self, games: &Games, values: impl Values) -> Option<Moments> {
        Some(Observations::of(values.map(|(game, value)| (self.key(games, game), value)))?.moments)
    }

    /// The share of ones among values of 0 and 1.
    pub(super) fn share(self, games: &Games, values: impl Values) -> Option<Proportion> {
        let mut trials = 0;
        let rates = self.moments(games, values.inspect(|_| trials += 1))?;
        Some(Proportion::of_groups(rates, trials))
    }
}

/// Values of some of an agent's games, each with the position of its game.
pub(super) trait Values: Iterator<Item = (usize, f64)> {}

impl<I: Iterator<Item = (usize, f64)>> Values for I {}

pub(super) fn values(games: &Games, measure: Measure) -> impl Values {
    (0..games.count()).filter_map(move |game| Some((game, games.get(game, measure)?)))
}

pub(super) fn measure(metric: Metric) -> Measure {
    match metric {
        Metric::Score => Measure::Score,
        Metric::Regret => Measure::Regret,
        Metric::Success => Measure::Success,
    }
}
