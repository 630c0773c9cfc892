//! From files, ours or anyone's, to a comparison of agents.

pub(crate) mod comparison;
mod options;
pub(crate) mod reading;

pub use options::Options;
