//! From an experiment's TOML and its overrides to a [`Plan`] that is known to be playable.
//!
//! A [`Source`] is parsed into a document whose values remember their place, [`Overrides`] edit that
//! document, and the plan is read from it. Nothing here trains, solves or plays.

mod agents;
mod arenas;
mod book;
mod catalogue;
mod document;
mod like;
mod networks;
mod overrides;
mod parse;
mod plan;
mod range;
mod recorded;
mod rules;
mod source;
mod space;
mod study;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod trainings;
mod variant;
mod writing;

pub(crate) use book::{BookRecipe, BookSource, Moment};
pub(crate) use catalogue::Catalogue;
pub(crate) use document::{Item, Node};
pub(crate) use networks::{NetworkRecipe, Recipes, find_recipe, trainings_of};
pub(crate) use overrides::Overrides;
pub(crate) use plan::Plan;
pub(crate) use rules::{Goal, Record, Stop};
pub(crate) use source::Source;
pub(crate) use space::Space;
pub(crate) use variant::Variant;
