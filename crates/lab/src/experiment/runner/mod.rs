//! Playing a plan's games on many threads.

mod briefing;
mod collect;
mod describe;
mod estimate;
mod experiment;
mod game;
mod identity;
mod judge;
mod machine;
mod patience;
mod players;
mod pool;
mod prepared;
mod queue;
mod reference;
mod resume;
mod session;
mod stopping;
#[cfg(test)]
mod tests;

pub(crate) use collect::Collector;
pub(crate) use estimate::estimate;
pub(crate) use experiment::{Experiment, check_shard, default_folder};
pub(crate) use identity::{Examined, Examiner, refuse_changes};
pub(crate) use machine::Machine;
pub(crate) use pool::Pool;
pub(crate) use prepared::Prepared;
