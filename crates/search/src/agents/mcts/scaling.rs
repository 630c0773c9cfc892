//! The unit in which selection measures values. Returns run from tens to hundreds of thousands,
//! so one exploration constant fits a whole game only if values are scaled.

use super::node::MoveSet;
use crate::agents::four_moves::{larger, largest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scaling {
    /// Points.
    None,
    /// The worth of the best root move.
    Root,
    /// The range of the worths backed up in this search.
    MinMax,
    /// At each board, the range of its own value and its moves' worths.
    Siblings,
}

/// The lowest and the highest worth seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: f32,
    high: f32,
}

impl Bounds {
    pub(super) const EMPTY: Self = Self { low: f32::INFINITY, high: f32::NEG_INFINITY };

    #[inline]
    pub(super) fn include(&mut self, worth: f32) {
        *self = Self { low: -larger(-self.low, -worth), high: larger(self.high, worth) };
    }
}

impl Scaling {
    pub(super) const NAMES: &[(&str, Self)] = &[
        ("none", Self::None),
        ("root", Self::Root),
        ("min_max", Self::MinMax),
        ("siblings", Self::Siblings),
    ];

    /// One over the scale, from the `root`'s worths.
    #[inline]
    pub(super) fn unit(self, root: [f32; 4], bounds: Bounds) -> f32 {
        let scale = match self {
            Self::None => 1.0,
            Self::Root => largest(root),
            Self::MinMax | Self::Siblings => bounds.high - bounds.low,
        };
        // With nothing to go by, values count for nothing and the visits spread evenly.
        if scale > f32::MIN_POSITIVE { scale.recip() } else { 0.0 }
    }

    /// The same by what the evaluator alone has said of the root.
    pub(super) fn steady_unit(self, root: &MoveSet) -> f32 {
        let (mut bounds, mut worths) = (Bounds::EMPTY, root.own_worth);
        worths[0] = worths[0].max(root.own_value);
        worths.into_iter().for_each(|worth| bounds.include(worth));
        self.unit(worths, bounds)
    }
}
