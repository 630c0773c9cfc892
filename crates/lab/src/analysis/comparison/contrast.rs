//! How an agent stands against another.

use super::units::Unit;
use crate::base::stats::Difference;

/// One of a family of tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contrast {
    /// The other's position among the agents.
    pub(crate) baseline: usize,
    /// The agent's mean minus the other's.
    pub(crate) difference: Difference,
    /// What the test counts.
    pub(crate) unit: Unit,
    /// Whether the two were to take equal times, and one took over a tenth more. There is then no
    /// p-value and no verdict.
    pub(crate) is_overrun: bool,
    /// Whether it allows for a run that could stop early.
    pub(crate) is_sequential: bool,
    /// That one game of the agent's is better than one of the other's. A tie counts half.
    pub(crate) chance_of_beating: f64,
    pub(crate) corrected_p_value: Option<f64>,
    pub(crate) verdict: Verdict,
    /// The margin of `stop`, if the difference is known to be less than that share of the other's.
    pub(crate) within_margin: Option<f64>,
    /// For each of the two, in all, where the difference is not established.
    pub(crate) units_to_settle: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Better,
    Worse,
    NotEstablished,
}

impl Verdict {
    pub(super) const ALL: [Self; 3] = [Self::Better, Self::Worse, Self::NotEstablished];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NotEstablished => "not established",
        }
    }
}
