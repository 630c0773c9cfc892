//! Axes: their range, their ticks, and where a value falls along them.

use crate::base::text::human;

/// The room beyond the outermost values, as a share of their span.
const PADDING: f64 = 0.05;
/// How much longer a logarithmic axis may grow, to end on a tick.
const STRETCH: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    Linear,
    Log,
}

impl Scale {
    /// Logarithmic if the largest of `values` is at least `ratio` times the smallest.
    pub(crate) fn log_from(ratio: f64, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        if low > 0.0 && high >= low * ratio { Self::Log } else { Self::Linear }
    }

    fn apply(self, value: f64) -> f64 {
        if self == Self::Log { value.max(f64::MIN_POSITIVE).log10() } else { value }
    }

    fn invert(self, scaled: f64) -> f64 {
        if self == Self::Log { 10_f64.powf(scaled) } else { scaled }
    }
}

pub(crate) struct Axis {
    pub(super) label: String,
    scale: Scale,
    /// The two ends, with the scale applied.
    ends: (f64, f64),
    /// In rising order.
    pub(super) ticks: Vec<(f64, String)>,
    /// How many rows their labels may take.
    pub(super) label_rows: usize,
    /// Whether values lie only at the ticks.
    pub(super) is_discrete: bool,
}

impl Axis {
    /// Holds all of `values`, with round numbers as ticks.
    pub(crate) fn new(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let mut axis = Self::without_ticks(label, scale, values);
        let (low, high) = axis.ends;
        // Logarithmic ticks are far apart, and the leaders are hard to read beyond the last one.
        let stretch = if scale == Scale::Log { (high - low) * STRETCH } else { 0.0 };
        let (low, high) = (scale.invert(low), scale.invert(high + stretch));
        let ticks = (scale == Scale::Log).then(|| log_ticks(low, high));
        let ticks = ticks.filter(|ticks| ticks.len() > 1 && high > 3.0 * low);
        let ticks = ticks.unwrap_or_else(|| even_ticks(low, high));
        axis.ends.1 = ticks.iter().map(|&tick| scale.apply(tick)).fold(axis.ends.1, f64::max);
        axis.ticks = ticks.into_iter().map(|tick| (tick, exact(tick))).collect();
        axis
    }

    fn without_ticks(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let shown = values.into_iter().filter(|&value| scale == Scale::Linear || value > 0.0);
        let (low, high) = extent(shown.map(|value| scale.apply(value)));
        let padding = match scale {
            _ if high - low > 1e-5 * high.abs().max(1e-3) => (high - low) * PADDING,
            Scale::Linear => (high.abs() * PADDING).max(1.0),
            Scale::Log => 0.35,
        };
        let ends = (low - padding, high + padding);
        let label = if scale == Scale::Log { format!("{label} (log scale)") } else { label.into() };
        Self { label, scale, ends, ticks: Vec::new(), label_rows: 1, is_discrete: false }
    }

    /// Holds the given ticks, and shows no others.
    pub(crate) fn with_ticks(label: &str, scale: Scale, ticks: Vec<(f64, String)>) -> Self {
        let axis = Self::without_ticks(label, scale, ticks.iter().map(|tick| tick.0));
        Self { ticks, is_discrete: true, ..axis }
    }

    /// Names at 0, 1, 2 and so on, each in the middle of an equal share of the axis.
    pub(crate) fn categories(label: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = (0..).map(f64::from).zip(names).collect();
        let ends = (-0.5, ticks.len() as f64 - 0.5);
        Self {
            label: label.into(),
            scale: Scale::Linear,
            ends,
            ticks,
            label_rows: 3,
            is_discrete: true,
        }
    }

    pub(crate) fn labelled(self, label: &Option<String>) -> Self {
        Self { label: label.clone().unwrap_or(self.label), ..self }
    }

    /// Over nanoseconds.
    pub(crate) fn in_time(self) -> Self {
        self.spelled(|tick| (tick >= 0.0).then(|| human::nanoseconds(tick)))
    }

    /// Over shares from 0 to 1.
    pub(crate) fn in_percent(self) -> Self {
        self.spelled(|tick| (0.0..1.0 + 1e-9).contains(&tick).then(|| exact(tick * 100.0) + "%"))
    }

    fn spelled(mut self, spell: impl Fn(f64) -> Option<String>) -> Self {
        self.ticks = self.ticks.iter().filter_map(|&(at, _)| Some((at, spell(at)?))).collect();
        self.ticks.dedup_by(|a, b| a.1 == b.1);
        self
    }

    /// From 0 at the low end to 1 at the high end. Values beyond stay at the ends.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((self.scale.apply(value) - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }

    /// The value at a [`Self::share`].
    pub(crate) fn value_at(&self, share: f64) -> f64 {
        self.scale.invert(self.ends.0 + share * (self.ends.1 - self.ends.0))
    }

    pub(super) fn tick_labels(&self) -> impl Iterator<Item = &String> {
        self.ticks.iter().map(|tick| &tick.1)
    }
}

/// About five.
fn even_ticks(low: f64, high: f64) -> Vec<f64> {
    let rough = (high - low) / 5.0;
    let power = 10_f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 2.5, 5.0, 10.0].map(|multiple| multiple * power);
    let step = steps.into_iter().find(|step| step * 1.45 > rough).unwrap_or(rough);
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|at| at as f64 * step).collect()
}

fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    let multiples: &[f64] = if high > 1000.0 * low { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let powers = low.log10().floor().max(-9.0) as i32..=high.log10().min(300.0) as i32;
    let ticks = powers.flat_map(|power| multiples.iter().map(move |it| it * 10_f64.powi(power)));
    ticks.filter(|tick| (low..=high).contains(tick)).collect()
}

/// A round number, with as many decimals as it has.
fn exact(tick: f64) -> String {
    human::fixed(tick, 9).trim_end_matches('0').trim_end_matches('.').into()
}

/// The smallest and the largest value, or zeros if there are none.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let spans = values.into_iter().map(|value| (value, value));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
