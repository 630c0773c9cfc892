//! How the values in an agent's recorded decisions are to be read.

use search::{Blueprint, Meaning, Setup};
use serde::{Deserialize, Serialize};

/// A move is worth `lost + reward + discount × (its afterstate's value − lost)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Valuation {
    pub(super) unit: String,
    pub(super) lost: f32,
    pub(super) discount: f32,
    point_reward: f32,
    move_reward: f32,
    downgrade: Option<u32>,
    keeps_gap: bool,
}

impl Valuation {
    /// `None` for an agent that cannot be built.
    pub(crate) fn of(agent: &Blueprint, setup: &Setup) -> Option<Self> {
        let Meaning { unit, lost, point_reward, move_reward, downgrade, keeps_gap, .. } =
            agent.meaning(setup).ok()?;
        // `never` is a tile that no board has.
        let downgrade = downgrade.filter(|tile| tile.is_power_of_two());
        let (unit, discount) = (unit.name().to_owned(), agent.discount());
        Some(Self { unit, lost, discount, point_reward, move_reward, downgrade, keeps_gap })
    }

    /// As far as it gives the boards and the rewards that the search saw.
    pub(super) fn meaning(&self) -> Meaning {
        let mut meaning = Meaning::default();
        (meaning.point_reward, meaning.move_reward) = (self.point_reward, self.move_reward);
        (meaning.downgrade, meaning.keeps_gap) = (self.downgrade, self.keeps_gap);
        meaning
    }
}
