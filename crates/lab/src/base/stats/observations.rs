//! What an interval counts. Tables, early stopping and tuning all count through this.

use std::collections::BTreeMap;

use super::difference::Difference;
use super::mean::Moments;

/// A value, with the key of what it shares with others: a start position, or a training.
pub(crate) type Keyed = (Option<u64>, f64);

/// Values with one key are not independent, so together they are one observation: their mean.
/// A value without a key is an observation of its own.
#[derive(Clone, Debug)]
pub(crate) struct Observations {
    pub(crate) moments: Moments,
    by_key: BTreeMap<u64, Moments>,
}

impl Observations {
    /// `None` if there are no values.
    pub(crate) fn of(values: impl IntoIterator<Item = Keyed>) -> Option<Self> {
        let mut by_key = BTreeMap::<u64, Moments>::new();
        let alone = Moments::of(values.into_iter().filter_map(|(key, value)| {
            let Some(key) = key else { return Some(value) };
            let one = Moments::new(1, value, 0.0);
            by_key.entry(key).and_modify(|group| *group = group.join(one)).or_insert(one);
            None
        }));
        let groups = Moments::of(by_key.values().map(|group| group.mean));
        Some(Self { moments: Moments::pooled(alone.into_iter().chain(groups))?, by_key })
    }

    pub(crate) fn has(&self, key: u64) -> bool {
        self.by_key.contains_key(&key)
    }

    /// This mean minus the other's, paired by the keys that both have.
    pub(crate) fn minus(&self, other: &Self) -> Difference {
        let gap = |(key, own): (&u64, &Moments)| Some(own.mean - other.by_key.get(key)?.mean);
        let fewest = self.moments.count.min(other.moments.count);
        match Moments::of(self.by_key.iter().filter_map(gap)) {
            // Pairs that leave out most of the observations would tell less than no pairs.
            Some(pairs) if 2 * pairs.count > fewest => Difference::paired(pairs),
            _ => Difference::between(self.moments, other.moments),
        }
    }
}
