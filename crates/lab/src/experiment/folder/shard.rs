//! One part of an experiment that is split over processes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::limits;

/// Plays, for every agent, the games whose number leaves `index` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Its share of the game numbers below `games`.
    pub(crate) fn games(self, games: u64) -> impl Iterator<Item = u64> + Send + use<> {
        (self.index..games).step_by(self.count as usize)
    }

    pub(crate) fn game_count(self, games: u64) -> u64 {
        games.saturating_sub(self.index).div_ceil(self.count)
    }

    /// Refuses a split that would leave some shard without a game.
    pub(crate) fn check_fits(self, games: u64) -> Result<()> {
        if self.count > games {
            let message = format!("{} shards are too many for {games} games an agent", self.count);
            return Err(Error::input(message));
        }
        Ok(())
    }

    /// The usual folder of a shard, inside that of the whole.
    pub(crate) fn folder_name(index: impl fmt::Display) -> String {
        format!("shard-{index}")
    }

    pub(super) fn is_valid(self) -> bool {
        self.index < self.count && self.count <= limits::SHARDS
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard.filter(|shard| shard.is_valid()).ok_or_else(|| {
            format!("write I/N, with I from 0 to N-1 and N at most {}, as in 0/8", limits::SHARDS)
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
