//! What a study shows of an agent, beside its regret.

use super::summary::Summary;
use super::units::{Values, values};
use crate::analysis::reading::Measure;
use crate::base::stats::{Observations, PlusMinus, Proportion};

/// A number that each decision has.
#[derive(Clone, Copy)]
pub(crate) enum Judged {
    Agreement,
    /// The agent's value minus the reference's.
    Bias,
    SquaredError,
}

impl Summary {
    pub(crate) fn is_study(&self) -> bool {
        self.rows.has(Measure::ReferenceValue)
    }

    /// What its reference's values measure, if that is known not to be points.
    pub(crate) fn unusual_unit(&self) -> Option<&str> {
        let unit = self.agent.conditions.as_ref()?.study.as_ref()?.unit.as_str();
        (unit != search::Unit::Score.name()).then_some(unit)
    }

    /// The decisions that are as good as the reference's.
    pub(crate) fn agreement(&self) -> Option<Proportion> {
        self.share(self.judged(Judged::Agreement))
    }

    pub(crate) fn bias(&self) -> Option<PlusMinus> {
        self.estimate(self.judged(Judged::Bias))
    }

    /// The root mean square. Its margin is that of the mean square, by the slope of the root.
    pub(crate) fn error(&self) -> Option<PlusMinus> {
        let square = self.estimate(self.judged(Judged::SquaredError))?;
        let value = square.value.sqrt();
        let margin = square.margin.map(|it| if value > 0.0 { it / (2.0 * value) } else { 0.0 });
        Some(PlusMinus { value, margin })
    }

    /// Its mean minus that of the `other`, paired by position, or by training.
    pub(crate) fn minus(&self, other: &Self, what: Judged) -> Option<PlusMinus> {
        let observe = |side: &Self| {
            let keyed = |(game, value)| (side.unit.key(&side.rows, game), value);
            Observations::of(side.judged(what).map(keyed))
        };
        Some(observe(self)?.minus(&observe(other)?).estimate)
    }

    fn judged(&self, what: Judged) -> impl Values {
        values(&self.rows, Measure::ReferenceValue).filter_map(move |(game, reference)| {
            let error = self.rows.get(game, Measure::Value).map(|value| value - reference);
            let number = match what {
                Judged::Agreement => self.rows.get(game, Measure::Agrees),
                Judged::Bias => error,
                Judged::SquaredError => error.map(|error| error * error),
            };
            Some((game, number?))
        })
    }
}
