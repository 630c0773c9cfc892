//! The sets of tables that can be asked for by name.

use super::formation::{Formation, LOCKED as X};

/// A named choice of formations and goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableSet {
    /// Six locked tiles and a goal of 32. It builds in a moment, and is for trying things out.
    Tiny,
    /// Five locked tiles with goals from 32 to 256, and six with goals from 32 to 1024.
    Small,
}

impl TableSet {
    /// Every set, from the smallest up.
    pub const ALL: &[Self] = &[Self::Tiny, Self::Small];

    /// The name that configs use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
        }
    }

    /// The set with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|set| set.name() == name)
    }

    /// About the most memory that building or holding the tables takes.
    pub const fn bytes(self) -> u64 {
        match self {
            Self::Tiny => 10_000_000,
            Self::Small => 4_000_000_000,
        }
    }

    /// In order of preference.
    pub(super) fn formations(self) -> &'static [Formation] {
        match self {
            Self::Tiny => &[SIX_32],
            Self::Small => &[
                SIX_1024, SIX_512, FIVE_256, SIX_256, FIVE_128, SIX_128, FIVE_64, SIX_64, FIVE_32,
                SIX_32,
            ],
        }
    }
}

const FIVE_32: Formation = five([4, 5, 4], [4, 4, 4, 4], 4);
const FIVE_64: Formation = five([5, 6, 5], [5, 5, 5, 4], 4);
const FIVE_128: Formation = five([6, 7, 6], [6, 6, 6, 5], 4);
const FIVE_256: Formation = five([7, 8, 7], [7, 7, 7, 6], 5);

const SIX_32: Formation = six([4, 5], [4, 4, 5, 4], 3);
const SIX_64: Formation = six([5, 6], [5, 5, 6, 4], 4);
const SIX_128: Formation = six([6, 7], [6, 6, 7, 5], 4);
const SIX_256: Formation = six([7, 8], [7, 7, 8, 6], 5);
const SIX_512: Formation = six([8, 9], [8, 8, 9, 7], 6);
const SIX_1024: Formation = six([9, 10], [9, 9, 10, 7], 5);

/// From the limits of the free cells in the top two rows, in the third row, and in the last.
const fn five([a, b, c]: [u8; 3], third: [u8; 4], last: u8) -> Formation {
    Formation::new([[X, X, X, a], [X, X, b, c], third, [last; 4]])
}

const fn six([a, b]: [u8; 2], third: [u8; 4], last: u8) -> Formation {
    Formation::new([[X, X, X, a], [X, X, X, b], third, [last; 4]])
}
