//! How wide an interval must be, given how often the data were looked at.

use statrs::distribution::{ContinuousCDF, Normal};

/// The chance that an interval misses, and the p-value below which a difference is established.
pub(crate) const ALPHA: f64 = 0.05;
/// An agent that takes more than this share of its time budget gets no verdict at equal time.
pub(crate) const LONGEST_TIME_SHARE: f64 = 1.1;
pub(super) const FIRST_LOOK: u64 = 16;
/// The games grow by at least one part in this many between looks.
pub(super) const GROWTH: u64 = 5;

/// A random walk that is seen only in steps passes a boundary as if that were further away, by
/// this many standard deviations of a step.
const OVERSHOOT: f64 = 0.5826;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Confidence {
    /// The number of games was chosen beforehand.
    #[default]
    OneLook,
    /// The games could have ended at any of the [looks](super::sequential::looks). The intervals
    /// of all looks and all `comparisons` hold together.
    ///
    /// This is the normal mixture boundary: averaged over normally distributed true differences,
    /// the likelihood ratio against no difference ever reaches `1 / p` with a chance of `p`.
    Repeated { games: u64, has_book: bool, comparisons: usize },
}

impl Confidence {
    /// The half-width of an interval, in standard errors of a normal estimate.
    pub(super) fn critical_value(self) -> f64 {
        let alpha = match self {
            Self::OneLook => ALPHA,
            Self::Repeated { comparisons, .. } => ALPHA / comparisons.max(1) as f64,
        };
        match self.weight_of_data() {
            None => normal_quantile(1.0 - alpha / 2.0),
            Some(weight) => ((-2.0 * alpha.ln() - (1.0 - weight).ln()) / weight).sqrt() - relief(),
        }
    }

    /// Corrects the p-value of a single look for the other looks, but not for other comparisons.
    pub(super) fn p_value(self, of_one_look: f64) -> f64 {
        self.weight_of_data().map_or(of_one_look, |weight| {
            let z = relief() - normal_quantile(of_one_look / 2.0);
            ((-weight * z * z / 2.0).exp() / (1.0 - weight).sqrt()).min(1.0)
        })
    }

    /// The games' share of all that the mixture knows. `None` if there was only one look.
    fn weight_of_data(self) -> Option<f64> {
        let Self::Repeated { games, has_book, .. } = self else { return None };
        // The boundary is tightest at eight times this. Games from a book are short and many.
        let prior_games = if has_book { 150.0 } else { 25.0 };
        (games >= FIRST_LOOK).then(|| games as f64 / (games as f64 + prior_games))
    }
}

pub(super) fn normal_quantile(probability: f64) -> f64 {
    Normal::standard().inverse_cdf(probability)
}

/// How much lower the boundary may be than one that is watched after every game.
fn relief() -> f64 {
    OVERSHOOT / (GROWTH as f64 + 1.0).sqrt()
}
