//! Statistics that depend on the order of the values.

use super::mean::Moments;

/// One or more values, sorted.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    sorted: Vec<f64>,
    pub(crate) moments: Moments,
}

impl Sample {
    /// `None` if there are no values.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Moments::of(sorted.iter().copied()).map(|moments| Self { sorted, moments })
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.sorted
    }

    /// The value at `level`, from 0 to 1, interpolated between its neighbours.
    pub(crate) fn quantile(&self, level: f64) -> f64 {
        let place = level * (self.sorted.len() - 1) as f64;
        let [below, above] = [place.floor(), place.ceil()].map(|index| self.sorted[index as usize]);
        below + (above - below) * place.fract()
    }

    /// The mean without the lowest and the highest quarter, each rounded down.
    pub(crate) fn interquartile_mean(&self) -> f64 {
        let quarter = self.sorted.len() / 4;
        let middle = &self.sorted[quarter..self.sorted.len() - quarter];
        middle.iter().sum::<f64>() / middle.len() as f64
    }

    /// The chance that a value from here exceeds one from `other`. A tie counts half.
    pub(crate) fn chance_above(&self, other: &Self) -> f64 {
        let half_wins = |&value: &f64| {
            let below = other.sorted.partition_point(|&rival| rival < value);
            below + other.sorted.partition_point(|&rival| rival <= value)
        };
        let pairs = self.sorted.len() as f64 * other.sorted.len() as f64;
        self.sorted.iter().map(half_wins).sum::<usize>() as f64 / 2.0 / pairs
    }
}
