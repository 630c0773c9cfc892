//! Means, and Student's t intervals around them.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::confidence::Confidence;

/// Beyond this many degrees of freedom, the quantiles of Student's t and the normal agree to five digits.
const NORMAL_FREEDOM: f64 = 2e5;

/// A value and its interval, `value ± margin`. A single observation gives no margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlusMinus {
    pub(crate) value: f64,
    pub(crate) margin: Option<f64>,
}

impl PlusMinus {
    pub(crate) fn interval(self) -> Option<(f64, f64)> {
        self.margin.map(|margin| (self.value - margin, self.value + margin))
    }
}

/// All that a mean's interval and tests need to know of one or more values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) mean: f64,
    squared_deviations: f64,
}

impl Moments {
    /// `None` if there are no values.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::pooled(values.into_iter().map(|value| Self::new(1, value, 0.0)))
    }

    /// From a count of at least 1, a mean and a sample standard deviation.
    pub(crate) fn new(count: u64, mean: f64, deviation: f64) -> Self {
        Self { count, mean, squared_deviations: deviation.powi(2) * (count - 1) as f64 }
    }

    /// The moments of all the values of `parts` together.
    pub(crate) fn pooled(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(Self::join)
    }

    pub(super) fn join(self, other: Self) -> Self {
        let count = self.count.saturating_add(other.count);
        let (gap, share) = (other.mean - self.mean, other.count as f64 / count as f64);
        let between = gap * gap * self.count as f64 * share;
        let squared_deviations = self.squared_deviations + other.squared_deviations + between;
        Self { count, mean: self.mean + gap * share, squared_deviations }
    }

    pub(crate) fn variance(self) -> Option<f64> {
        (self.count > 1).then(|| self.squared_deviations / (self.count - 1) as f64)
    }

    /// The mean with its interval.
    pub(crate) fn estimate(self) -> PlusMinus {
        self.estimate_with(Confidence::OneLook)
    }

    pub(crate) fn estimate_with(self, confidence: Confidence) -> PlusMinus {
        let margin = Uncertainty::of_sum(&[self]).map(|mean| mean.margin(confidence));
        PlusMinus { value: self.mean, margin }
    }
}

/// The sampling error of a sum or difference of independent means, by Welch and Satterthwaite.
#[derive(Clone, Copy, Debug)]
pub(super) struct Uncertainty {
    standard_error: f64,
    freedom: f64,
}

impl Uncertainty {
    pub(super) fn of_sum(groups: &[Moments]) -> Option<Self> {
        let (mut variance, mut spread) = (0.0, 0.0);
        for group in groups {
            let of_mean = group.variance()? / group.count as f64;
            variance += of_mean;
            spread += of_mean.powi(2) / (group.count - 1) as f64;
        }
        Some(Self { standard_error: variance.sqrt(), freedom: variance.powi(2) / spread })
    }

    pub(super) fn margin(self, confidence: Confidence) -> f64 {
        let z = confidence.critical_value();
        let as_rare = |student: StudentsT| -student.inverse_cdf(Normal::standard().sf(z));
        self.standard_error * self.student().map_or(z, as_rare)
    }

    /// The chance of a value at least this far from a true value of 0. `None` if nothing varies.
    pub(super) fn p_value(self, value: f64) -> Option<f64> {
        (self.standard_error > 0.0).then(|| {
            let t = value.abs() / self.standard_error;
            2.0 * self.student().map_or_else(|| Normal::standard().sf(t), |student| student.sf(t))
        })
    }

    fn student(self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.freedom).ok().filter(|_| self.freedom < NORMAL_FREEDOM)
    }
}
