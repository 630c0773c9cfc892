//! Rates, and Wilson's interval around them.

use super::confidence::Confidence;
use super::mean::{Moments, Uncertainty};

/// The share of trials that were hits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proportion {
    rate: f64,
    /// How many independent trials would tell as much.
    trials: f64,
    confidence: Confidence,
}

impl Proportion {
    /// Of at least one independent trial.
    pub(super) fn new(hits: u64, trials: u64) -> Self {
        let trials = trials as f64;
        Self { rate: hits as f64 / trials, trials, confidence: Confidence::OneLook }
    }

    /// From the moments of the rates of groups that hold so many `trials` in all.
    pub(crate) fn of_groups(rates: Moments, trials: u64) -> Self {
        if rates.count == trials {
            return Self::new((rates.mean * trials as f64).round() as u64, trials);
        }
        let (rate, groups) = (rates.mean.clamp(0.0, 1.0), rates.count as f64);
        // As many independent trials as would give the interval that the groups' spread gives.
        let effective = Uncertainty::of_sum(&[rates]).map(|uncertainty| {
            let z = Confidence::OneLook.critical_value();
            rate * (1.0 - rate) * (z / uncertainty.margin(Confidence::OneLook)).powi(2)
        });
        let effective = effective.filter(|effective| !effective.is_nan()).unwrap_or(groups);
        Self {
            rate,
            trials: effective.clamp(groups, trials as f64),
            confidence: Confidence::OneLook,
        }
    }

    pub(crate) fn with(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    pub(crate) fn rate(self) -> f64 {
        self.rate
    }

    pub(crate) fn interval(self) -> (f64, f64) {
        let (z, trials) = (self.confidence.critical_value(), self.trials);
        // Wilson's lower bound, in a form that is exactly 0 with no hits.
        let lower = |rate: f64| {
            let hits = rate * trials;
            let spread = z * (z * z + 4.0 * hits * (1.0 - rate)).sqrt();
            2.0 * hits * rate / (2.0 * hits + z * z + spread)
        };
        (lower(self.rate), 1.0 - lower(1.0 - self.rate))
    }
}
