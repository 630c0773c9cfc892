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

pub(crate) use confidence::Confidence;
pub(crate) use difference::{Difference, holm};
pub(crate) use histogram::Histogram;
pub(crate) use mean::{Estimate, Moments};
pub(crate) use observations::{Keyed, Observations};
pub(crate) use proportion::Proportion;
pub(crate) use sample::Sample;

/// The chance that an interval misses, and the p-value below which a difference is established.
pub(crate) const ALPHA: f64 = 0.05;

fn normal_quantile(probability: f64) -> f64 {
    use statrs::distribution::{ContinuousCDF, Normal};
    Normal::standard().inverse_cdf(probability)
}
