//! The sets of tables that can be asked for by name.

use engine::FourChance;

use super::course::Course;
use super::tables::Tables;
use crate::values::solver::{Bytes, SolveError};

/// A named budget of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableSet {
    /// A 32 beside six large tiles. It builds in a moment, and is for trying things out.
    Tiny,
    /// The stretches with four to seven tiles from 512 up.
    Small,
    /// The same stretches, with more positions.
    Large,
}

/// A block of two rows, which grows by a column at a time.
const BLOCK: &[u8] = &[0, 1, 4, 5, 2, 6, 3, 7, 11, 10];

const TRIAL: Course =
    Course { large: 6, goal: 5, from: 0, shares: &[1], formation: BLOCK, start: None };

/// A stretch's share follows how often games meet it, and how much more room lessens its risk.
const LATE_GAME: Course = Course {
    large: 3,
    goal: 10,
    from: 512,
    shares: &[8, 7, 25, 13, 35, 5, 7],
    formation: BLOCK,
    start: None,
};

impl TableSet {
    /// Every set, from the smallest up.
    pub const ALL: &[Self] = &[Self::Tiny, Self::Small, Self::Large];

    /// The name that configs use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::Large => "large",
        }
    }

    /// The set with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|set| set.name() == name)
    }

    /// Its course, and the most positions that it keeps.
    fn plan(self) -> (Course, u64) {
        match self {
            Self::Tiny => (TRIAL, 100_000),
            Self::Small => (LATE_GAME, 40_000_000),
            Self::Large => (LATE_GAME, 180_000_000),
        }
    }

    /// About how much room it takes.
    pub fn bytes(self) -> Bytes {
        let (course, budget) = self.plan();
        Tables::bytes_for(&course, budget)
    }

    /// Whether these are its tables.
    pub fn has(self, tables: &Tables) -> bool {
        ((tables.course, tables.budget), tables.four_chance) == (self.plan(), FourChance::STANDARD)
    }

    /// Its tables before their first pass.
    pub fn blank(self) -> Result<Tables, SolveError> {
        let (course, budget) = self.plan();
        Tables::new(course, budget, FourChance::STANDARD)
    }
}
