//! The difference between two means: its test, Holm's correction, and the sample it needs.

use super::confidence::{ALPHA, Confidence, normal_quantile};
use super::mean::{Moments, PlusMinus, Uncertainty};

/// The chance that a sample of the suggested size establishes a real difference.
const POWER: f64 = 0.8;

/// One mean minus another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub(crate) estimate: PlusMinus,
    /// `None` if either sample is a single value, or if nothing varies.
    pub(crate) p_value: Option<f64>,
    /// The number of pairs, or the size of the smaller sample.
    pub(crate) count: u64,
    pub(crate) is_paired: bool,
    /// That of one value minus one of the other's.
    variance: Option<f64>,
    uncertainty: Option<Uncertainty>,
    confidence: Confidence,
}

impl Difference {
    /// `first - second`, from independent samples whose variances may differ: Welch's test.
    pub(super) fn between(first: Moments, second: Moments) -> Self {
        Self::new(first.mean - second.mean, &[first, second])
    }

    /// From the differences within pairs: the paired t-test.
    pub(super) fn paired(differences: Moments) -> Self {
        Self::new(differences.mean, &[differences]).or_by_signs()
    }

    fn new(value: f64, samples: &[Moments]) -> Self {
        let (uncertainty, confidence) = (Uncertainty::of_sum(samples), Confidence::OneLook);
        Self {
            estimate: PlusMinus { value, margin: uncertainty.map(|it| it.margin(confidence)) },
            p_value: uncertainty.and_then(|uncertainty| uncertainty.p_value(value)),
            count: samples.iter().map(|sample| sample.count).min().unwrap_or(0),
            is_paired: samples.len() == 1,
            variance: samples.iter().map(|sample| sample.variance()).sum(),
            uncertainty,
            confidence,
        }
    }

    /// Where nothing varies, as when one agent always succeeds and the other never does, uses the
    /// sign test: the chance that as many tosses of a coin all fall alike.
    pub(crate) fn or_by_signs(self) -> Self {
        let is_constant = self.variance == Some(0.0) && self.estimate.value != 0.0;
        let by_signs = is_constant.then(|| 0.5_f64.powf(self.count as f64 - 1.0));
        Self { p_value: self.p_value.or(by_signs), ..self }
    }

    /// Corrects the interval and the p-value of a single look.
    pub(crate) fn with(self, confidence: Confidence) -> Self {
        let margin = self.uncertainty.map(|uncertainty| uncertainty.margin(confidence));
        let p_value = self.p_value.map(|p| confidence.p_value(p));
        Self { estimate: PlusMinus { margin, ..self.estimate }, p_value, confidence, ..self }
    }

    /// Whether the whole interval is nearer to 0 than a `share` of `whole`.
    pub(crate) fn is_within(self, share: f64, whole: f64) -> bool {
        // A few values that all agree do not rule out a rare one that differs altogether.
        let unseen = self.confidence.critical_value().powi(2) / self.count as f64;
        let reach = self.estimate.margin.map(|margin| self.estimate.value.abs() + margin);
        unseen < share && reach.is_some_and(|reach| reach <= share * whole.abs())
    }

    /// About how large both samples must be to establish a true difference of the observed size,
    /// as one of `comparisons` tests. Rounded up to two significant digits.
    pub(crate) fn size_to_settle(self, comparisons: usize) -> Option<u64> {
        let variance = self.variance?;
        let critical = normal_quantile(1.0 - ALPHA / 2.0 / comparisons as f64);
        let normal_size =
            variance * ((critical + normal_quantile(POWER)) / self.estimate.value).powi(2);
        // The second term makes up for the heavier tails of Student's t in a small sample.
        let size = (normal_size + critical.powi(2) / 2.0).ceil();
        (variance > 0.0 && size < 1e15).then(|| {
            let size = (size as u64).max(self.count + 1);
            size.next_multiple_of(10_u64.pow(size.ilog10().saturating_sub(1)))
        })
    }
}

/// Corrects p-values so that the chance of any false finding among them all is at most `ALPHA`.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut corrected = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        corrected[index] = highest.min(1.0);
    }
    corrected
}
