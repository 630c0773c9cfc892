//! The keys that say which game is played, when it ends, when a comparison ends, and what is kept of a move.

use std::fmt;

use engine::{FourChance, Game, LargestTile, Rules};
use search::suggest;
use serde::{Deserialize, Serialize};

use super::Variant;
use super::document::Node;
use crate::base::error::Result;

/// Where a game ends early, and counts as a success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    TileSum(u64),
    Tile(u64),
    /// Counted from the start position.
    Moves(u64),
}

/// Ends each comparison once it is decided, or known to within the margin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stop {
    /// As a share of the baseline's mean.
    pub(crate) margin: f64,
    /// The variant that the others are tested against, if it is not the first.
    pub(crate) baseline: Option<String>,
}

/// What is kept of each move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Record {
    #[default]
    Moves,
    /// The values and visits of all four directions too.
    Decisions,
}

impl Goal {
    pub(crate) fn is_reached(self, game: &Game) -> bool {
        match self {
            Self::TileSum(sum) => u64::from(game.true_board().tile_sum()) >= sum,
            Self::Tile(tile) => u64::from(game.true_board().max_tile()) >= tile,
            Self::Moves(moves) => game.moves() >= moves,
        }
    }

    pub(super) fn read(node: &Node, largest_tile: LargestTile) -> Result<Self> {
        let largest_tile = u64::from(largest_tile.tile());
        node.allow_only("goal", &["tile_sum", "tile", "moves"])?;
        let [(key, value)] = &node.table("goal")?[..] else {
            return Err(node.place.refuse("`goal` takes one of `tile_sum`, `tile` and `moves`"));
        };
        match key.as_str() {
            // An opening position can hold two 4s, and a game must have a move to make.
            "tile_sum" => value.integer("goal.tile_sum", 10..=16 * largest_tile).map(Self::TileSum),
            "moves" => value.integer("goal.moves", 1..=u32::MAX.into()).map(Self::Moves),
            _ => match value.integer("goal.tile", 8..=largest_tile)? {
                tile if tile.is_power_of_two() => Ok(Self::Tile(tile)),
                _ => Err(value.must_be("goal.tile", "a power of two, such as 2048")),
            },
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TileSum(sum) => write!(f, "a tile sum of {sum}"),
            Self::Tile(tile) => write!(f, "the tile {tile}"),
            Self::Moves(moves) => write!(f, "move {moves}"),
        }
    }
}

impl Stop {
    pub(super) fn read(node: &Node, variants: &[Variant]) -> Result<Self> {
        node.allow_only("stop", &["margin", "baseline"])?;
        let agent = Variant::agent_in_any_game;
        if variants.iter().all(|variant| agent(variant) == agent(&variants[0])) {
            return Err(node
                .place
                .refuse("`stop` ends comparisons, so it needs two agents or more"));
        }
        let given = node.required("stop", "margin")?;
        let margin = given.number("stop.margin")?;
        if !(0.0..1.0).contains(&margin) {
            return Err(given.must_be("stop.margin", "a share from 0 to below 1, as 0.02 for 2%"));
        }
        let baseline = node.get("baseline").map(|baseline| {
            let name = baseline.text("stop.baseline")?;
            let names = || variants.iter().map(|variant| variant.name.as_str());
            // A table stands for its first variant.
            if let Some(found) = variants.iter().find(|it| it.names().iter().any(|own| own == name))
            {
                return Ok(found.name.clone());
            }
            let advice = suggest(name, names());
            Err(baseline.place.refuse(format!("no agent is named `{name}`; {advice}")))
        });
        Ok(Self { margin, baseline: baseline.transpose()? })
    }
}

impl Record {
    pub(super) fn read(node: &Node) -> Result<Self> {
        match node.text("record")? {
            "moves" => Ok(Self::Moves),
            "decisions" => Ok(Self::Decisions),
            _ => Err(node.must_be("record", r#""moves" or "decisions""#)),
        }
    }
}

/// The game that a config plays.
pub(super) fn read(document: &Node) -> Result<Rules> {
    let mut rules = Rules::STANDARD;
    if let Some(node) = document.get("size") {
        rules.size = node.parsed("size")?;
    }
    if let Some(node) = document.get("four_chance") {
        let chance = node.number("four_chance").ok().and_then(FourChance::new);
        rules.four_chance =
            chance.ok_or_else(|| node.must_be("four_chance", "a number from 0 to 1"))?;
    }
    if let Some(node) = document.get("largest_tile") {
        let tile = node.integer("largest_tile", 0..=u32::MAX.into()).ok();
        let tile = tile.and_then(|tile| LargestTile::new(tile as u32));
        rules.largest_tile = tile.ok_or_else(|| node.must_be("largest_tile", "32768 or 65536"))?;
    }
    Ok(rules)
}
