//! Budgets, and the meter that holds an agent to one.

mod limits;
mod meter;

pub use limits::{Budget, Work};
pub(crate) use meter::Meter;
