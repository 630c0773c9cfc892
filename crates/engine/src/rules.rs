//! What can differ from one game of 2048 to another.

use std::{fmt, str::FromStr};

use crate::error::ParseError;
use crate::size::Size;

/// The rules of a game. Whatever takes them also takes a [`Size`], for the real game on that board.
///
/// ```
/// use engine::{Game, Rules, Size};
///
/// let rules = Rules::from(Size::STANDARD).with_four_chance("1".parse()?);
/// assert_eq!(Game::new(rules, 1, 0).board().tile_sum(), 8);
/// assert_eq!(rules.to_string(), "4x4 with four_chance = 1");
/// # Ok::<(), engine::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// The size of the board.
    pub size: Size,
    /// The chance that a spawn is a 4.
    pub four_chance: FourChance,
    /// The tile that no longer merges.
    pub largest_tile: LargestTile,
}

impl Rules {
    /// The real game.
    pub const STANDARD: Self = Self {
        size: Size::STANDARD,
        four_chance: FourChance::STANDARD,
        largest_tile: LargestTile::Tile65536,
    };

    /// The same rules with another chance of a 4.
    #[must_use]
    pub const fn with_four_chance(self, four_chance: FourChance) -> Self {
        Self { four_chance, ..self }
    }

    /// The same rules with another largest tile.
    #[must_use]
    pub const fn with_largest_tile(self, largest_tile: LargestTile) -> Self {
        Self { largest_tile, ..self }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl From<Size> for Rules {
    #[inline(always)]
    fn from(size: Size) -> Self {
        Self { size, ..Self::STANDARD }
    }
}

/// The size, and whatever else differs from the real game.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.size)?;
        let mut joint = "with";
        if self.four_chance != Self::STANDARD.four_chance {
            write!(f, " with four_chance = {}", self.four_chance)?;
            joint = "and";
        }
        if self.largest_tile != Self::STANDARD.largest_tile {
            write!(f, " {joint} largest_tile = {}", self.largest_tile)?;
        }
        Ok(())
    }
}

/// The chance that a spawn is a 4, from 0 to 1. It displays as the shortest text that reads back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourChance {
    /// Those of an `f64`, which sort as the chances do.
    bits: u64,
}

impl FourChance {
    /// One in ten, as in the real game.
    pub const STANDARD: Self = Self::new(0.1).unwrap();

    /// `None` unless `chance` is from 0 to 1.
    pub const fn new(chance: f64) -> Option<Self> {
        // Without its sign, -0 equals 0.
        if 0.0 <= chance && chance <= 1.0 {
            Some(Self { bits: chance.abs().to_bits() })
        } else {
            None
        }
    }

    /// The chance.
    #[inline(always)]
    pub const fn get(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// The chance of a 2, and that of a 4.
    #[inline(always)]
    pub const fn of_tiles(self) -> [f64; 2] {
        [1.0 - self.get(), self.get()]
    }
}

impl Default for FourChance {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Debug for FourChance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.get(), f)
    }
}

impl fmt::Display for FourChance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl FromStr for FourChance {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let chance = text.trim().parse().ok().and_then(Self::new);
        let cause = "cannot be the chance of a 4: use a number from 0 to 1, such as 0.1";
        chance.ok_or_else(|| ParseError::found(text, cause))
    }
}

/// The largest tile of a game. Two of them do not merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LargestTile {
    /// The most that a [`Board`](crate::Board) holds.
    Tile32768,
    /// Two 32768s merge, and the true tiles are a [`WideBoard`](crate::WideBoard).
    Tile65536,
}

impl LargestTile {
    /// `None` unless `tile` is 32768 or 65536.
    pub const fn new(tile: u32) -> Option<Self> {
        match tile {
            32768 => Some(Self::Tile32768),
            65536 => Some(Self::Tile65536),
            _ => None,
        }
    }

    /// The tile's value.
    pub const fn tile(self) -> u32 {
        match self {
            Self::Tile32768 => 32768,
            Self::Tile65536 => 65536,
        }
    }
}

impl fmt::Display for LargestTile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tile().fmt(f)
    }
}

impl FromStr for LargestTile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let known = text.trim().parse().ok().and_then(Self::new);
        known.ok_or_else(|| {
            ParseError::found(text, "cannot be the largest tile: use 32768 or 65536")
        })
    }
}
