//! A swept parameter as an axis.

use indexmap::IndexSet;

use super::draw::{Axis, Link, Scale};
use crate::analysis::comparison::Summary;
use crate::base::grouping::grouped;
use crate::base::text::human::magnitude;

const MAX_MARKERS: usize = 20;
/// Values such as 0.1, 0.3, 1 are evenly spaced on a log axis.
const LOG_RATIO: f64 = 8.0;

pub(super) struct Param<'a> {
    pub(super) path: &'a str,
    /// In rising order if they are all numbers or all durations, or else as they first appear.
    pub(super) values: IndexSet<&'a str>,
    numbers: Option<Vec<f64>>,
}

impl<'a> Param<'a> {
    /// Every parameter that any of `variants` has.
    pub(super) fn all(variants: &[&'a Summary]) -> Vec<Self> {
        let settings = variants.iter().flat_map(|variant| &variant.agent.params);
        let param = |(path, settings): (_, Vec<&'a (String, String)>)| {
            let mut values = IndexSet::from_iter(settings.iter().map(|setting| setting.1.as_str()));
            let mut numbers: Option<Vec<f64>> = values.iter().map(|it| magnitude(it)).collect();
            if let Some(numbers) = &mut numbers {
                values.sort_by(|a, b| {
                    magnitude(a).partial_cmp(&magnitude(b)).expect("they are finite")
                });
                numbers.sort_by(f64::total_cmp);
            }
            Self { path, values, numbers }
        };
        grouped(settings, |setting| setting.0.as_str()).into_iter().map(param).collect()
    }

    /// Of the variant's value among [`Self::values`].
    pub(super) fn position(&self, variant: &Summary) -> Option<usize> {
        self.values.get_index_of(variant.agent.param(self.path)?)
    }

    /// Where the value at `position` lies on [`Self::axis`].
    pub(super) fn place(&self, position: usize) -> f64 {
        self.numbers.as_ref().map_or(position as f64, |numbers| numbers[position])
    }

    /// How a series along this parameter shows its points.
    pub(super) fn link(&self) -> Link {
        match self.numbers {
            None => Link::None,
            Some(_) if self.values.len() > MAX_MARKERS => Link::Band,
            Some(_) => Link::Line,
        }
    }

    /// With a tick at each value, on the `scale` given or else on one that suits them.
    pub(super) fn axis(&self, scale: Option<Scale>) -> Axis {
        let Some(numbers) = &self.numbers else { return self.categories() };
        let (low, middle, high) =
            (numbers[0], numbers[(numbers.len() - 1) / 2], numbers[numbers.len() - 1]);
        let is_bunched = middle < low + (high - low) / 3.0;
        let usual =
            if is_bunched { Scale::log_from(LOG_RATIO, [low, high]) } else { Scale::Linear };
        let ticks = numbers.iter().zip(&self.values).map(|(&at, &value)| (at, value.into()));
        Axis::with_ticks(self.path, scale.unwrap_or(usual), ticks.collect())
    }

    pub(super) fn categories(&self) -> Axis {
        Axis::categories(self.path, self.values.iter().map(|&value| value.into()))
    }
}
