//! What tells an agent from another that has the same name and parameters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::text::escape;

/// Other hardware may round a network's values in another way.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// The hash of each file that its parameters name, and of the source that it has stated.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) code: BTreeMap<String, String>,
    /// A word for each of some fixed positions: the first letter of its move, and then a blend of
    /// its values, if it gave any. It is empty if the answers do not repeat.
    pub(crate) answers: String,
}

impl Fingerprint {
    /// Every agent whose answers repeat is asked about at least so many.
    pub(crate) const FEWEST_POSITIONS: usize = 12;

    /// Under this name, the `code` of an agent that has endgame tables holds their version.
    pub(crate) const TABLES: &str = "endgame tables";

    /// Text that is equal for equal agents, however many positions there was time for.
    pub(crate) fn outline(&self) -> String {
        match self.answers.is_empty() {
            true => format!("{:?}", self.code),
            false => self.answers.split(' ').take(Self::FEWEST_POSITIONS).collect(),
        }
    }

    /// How the agents differ, in words. What only one of them shows is no difference.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        self.other_code(other).or_else(|| {
            let is_same = answers_agree(&self.answers, &other.answers);
            (!is_same).then(|| "its answers on fixed positions differ".to_owned())
        })
    }

    pub(crate) fn other_code(&self, other: &Self) -> Option<String> {
        let differs =
            |(name, hash): &(&String, _)| other.code.get(*name).is_some_and(|it| it != *hash);
        let (name, _) = self.code.iter().find(differs)?;
        Some(match name.as_str() {
            Self::TABLES => "it played from endgame tables of another version".to_owned(),
            _ => format!("{} differs", escape::quoted(name)),
        })
    }
}

/// Whether two agents gave the same answers, as far as both were asked.
pub(crate) fn answers_agree(one: &str, other: &str) -> bool {
    let value = |word: &str| word.get(1..)?.parse::<f64>().ok();
    one.split_whitespace().zip(other.split_whitespace()).all(|(a, b)| {
        let is_close = |(a, b): (f64, f64)| (a - b).abs() <= TOLERANCE * a.abs().max(b.abs());
        a == b || a.get(..1) == b.get(..1) && value(a).zip(value(b)).is_some_and(is_close)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_agree_up_to_rounding_and_as_far_as_both_go() {
        let agrees = |other| answers_agree("u2.000000e3 l", other);
        assert_eq!(["u2.000001e3 l d", "u2e3", ""].map(agrees), [true; 3]);
        assert_eq!(["u2.001e3 l", "d2e3 l", "u2e3 r", "u l", "é"].map(agrees), [false; 5]);
    }
}
