//! The `book` key: where an experiment's start positions come from.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use engine::Rules;
use search::Registry;

use super::document::{Item, Node};
use super::networks::{self, Recipes};
use super::{Source, Variant};
use crate::base::error::Result;

const KEYS: [&str; 5] = ["agent", "tile_sum", "moves_before_loss", "positions", "seed"];

#[derive(Clone)]
pub(crate) enum BookSource {
    File(PathBuf),
    Recipe(BookRecipe),
}

/// How to collect a book from an agent's games.
#[derive(Clone)]
pub(crate) struct BookRecipe {
    pub(crate) agent: Variant,
    pub(crate) moment: Moment,
    pub(crate) positions: u64,
    pub(crate) seed: u64,
}

/// Which position of a game goes into the book.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    /// Any with a choice of moves, each as likely as the next.
    Any,
    /// The first that has at least this tile sum.
    TileSum(u64),
    /// The one so many moves before the end, if the agent survives it only now and then.
    BeforeLoss(u64),
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("with a choice of moves"),
            Self::TileSum(sum) => write!(f, "at a tile sum of {sum}"),
            Self::BeforeLoss(moves) => write!(f, "in danger, {moves} moves before a loss"),
        }
    }
}

impl BookRecipe {
    /// It is not the experiment's, so that runs on several seeds share one book.
    pub(crate) const DEFAULT_SEED: u64 = 0;
    pub(crate) const POSITIONS: RangeInclusive<u64> = 1..=1_000_000;
    pub(crate) const TILE_SUMS: RangeInclusive<u64> = 10..=131_072;
    pub(crate) const MOVES_BEFORE_LOSS: RangeInclusive<u64> = 2..=10_000;
}

impl BookSource {
    pub(super) fn read(
        node: &Node,
        source: &Source,
        rules: Rules,
        recipes: &Recipes,
        registry: &Registry,
    ) -> Result<Self> {
        match &node.item {
            Item::Text(file) => return Ok(Self::File(source.directory().join(file))),
            Item::Table(_) => node.allow_only("book", &KEYS)?,
            _ => return Err(node.must_be("book", "a file's name in quotes, or a recipe")),
        }
        let spec = node.required("book", "agent")?;
        let agent = Variant::of_spec(spec.text("book.agent")?, rules, registry)
            .map_err(|cause| spec.place.refuse(format!("the book's agent: {cause}")))?;
        networks::check_named(&agent, spec, recipes)?;
        let integer = |key, range| node.required("book", key)?.integer(key, range);
        let seed = node.get("seed").map(|seed| seed.integer("seed", 0..=u64::MAX)).transpose()?;
        let moment = match (node.get("tile_sum"), node.get("moves_before_loss")) {
            (None, None) => Moment::Any,
            (Some(_), None) => Moment::TileSum(integer("tile_sum", BookRecipe::TILE_SUMS)?),
            (None, Some(_)) => {
                Moment::BeforeLoss(integer("moves_before_loss", BookRecipe::MOVES_BEFORE_LOSS)?)
            }
            _ => {
                return Err(node
                    .place
                    .refuse("`book` takes `tile_sum` or `moves_before_loss`, not both"));
            }
        };
        Ok(Self::Recipe(BookRecipe {
            agent,
            moment,
            positions: integer("positions", BookRecipe::POSITIONS)?,
            seed: seed.unwrap_or(BookRecipe::DEFAULT_SEED),
        }))
    }
}
