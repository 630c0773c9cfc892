//! What every agent and evaluator is written against.

pub(crate) mod agent;
pub(crate) mod batching;
pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod evaluator;
pub(crate) mod meaning;
pub(crate) mod params;
pub(crate) mod policy_value;
pub(crate) mod recipe;
pub(crate) mod setup;
pub(crate) mod tree_view;
pub(crate) mod turn;
