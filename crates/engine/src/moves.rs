//! The four directions.

use std::{fmt, str::FromStr};

use crate::error::ParseError;

/// A direction to slide in. `as usize` gives its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Move 0.
    Up,
    /// Move 1.
    Right,
    /// Move 2.
    Down,
    /// Move 3.
    Left,
}

impl Move {
    /// Every move, in numbered order.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The name that files and messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Right => "right",
            Self::Down => "down",
            Self::Left => "left",
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = Self::ALL.into_iter().find(|direction| direction.name() == text);
        named.ok_or_else(|| ParseError::found(text, "is not a move: use up, right, down or left"))
    }
}
