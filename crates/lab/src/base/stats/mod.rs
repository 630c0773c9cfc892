//! Estimates, intervals and tests. Knows nothing of games, files or agents.
//!
//! Every interval is at 95%, and every test is two-sided.

mod confidence;
mod difference;
mod histogram;
mod mean;
mod observations;
mod proportion;
mod sample;
pub(crate) mod sequential;
#[cfg(test)]
mod tests;

pub(crate) use confidence::{ALPHA, Confidence, LONGEST_TIME_SHARE};
pub(crate) use difference::{Difference, holm};
pub(crate) use histogram::Histogram;
pub(crate) use mean::{Moments, PlusMinus};
pub(crate) use observations::{Keyed, Observations};
pub(crate) use proportion::Proportion;
pub(crate) use sample::Sample;
