//! What makes one agent better than another.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Metric {
    /// The points of a game.
    Score,
    /// The optimal value that its moves gave away, on a board small enough to solve.
    Regret,
    /// 1 for a game that reached its goal, and 0 for one that did not.
    Success,
}

impl Metric {
    /// In the order above. Agents are tested on the last that all of them have.
    pub(crate) const ALL: [Self; 3] = [Self::Score, Self::Regret, Self::Success];

    /// That of its column in `games.csv`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Regret => "regret",
            Self::Success => "success",
        }
    }

    /// What its mean is called in a sentence.
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Score => "mean score",
            Self::Regret => "mean regret",
            Self::Success => "success rate",
        }
    }

    /// 1 if higher is better, and -1 if lower is.
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Regret { -1.0 } else { 1.0 }
    }
}
