//! The numbers of one agent's games.

use super::sheet::Range;

/// What a column of `games.csv` says of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    Score,
    MaxTile,
    Moves,
    Descents,
    Simulations,
    Steps,
    ThinkNs,
    TreeDepth,
    TreeNodes,
    Regret,
    OptimalShare,
    Success,
    /// In a study, the agent's value of the position, if that is in the reference's unit.
    Value,
    ReferenceValue,
    Agrees,
    /// That of the final board.
    TileSum,
    /// The number of the position that it started from.
    Start,
    Number,
    /// A number that only tells one seed from another.
    Seed,
    /// The same for the training behind it. It is no column, and is absent where none was needed.
    Training,
}

impl Measure {
    /// In the order above.
    pub(super) const COLUMNS: [(Self, &str, Range); 19] = [
        (Self::Score, "score", Range::Any),
        (Self::MaxTile, "max_tile", Range::Tile),
        (Self::Moves, "moves", Range::Count),
        (Self::Descents, "descents", Range::Count),
        (Self::Simulations, "simulations", Range::Count),
        (Self::Steps, "steps", Range::Count),
        (Self::ThinkNs, "think_ns", Range::NotNegative),
        (Self::TreeDepth, "tree_depth", Range::NotNegative),
        (Self::TreeNodes, "tree_nodes", Range::NotNegative),
        (Self::Regret, "regret", Range::Any),
        (Self::OptimalShare, "optimal_share", Range::Share),
        (Self::Success, "success", Range::Flag),
        (Self::Value, "value", Range::Any),
        (Self::ReferenceValue, "reference_value", Range::Any),
        (Self::Agrees, "agrees", Range::Flag),
        (Self::TileSum, "final_board", Range::Text),
        (Self::Start, "start", Range::Label),
        (Self::Number, "game", Range::Count),
        (Self::Seed, "seed", Range::Text),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::COLUMNS[self as usize].1
    }
}

/// One agent's games, by column, so that a column that is absent takes no memory.
#[derive(Debug, Default)]
pub(crate) struct Games {
    /// NaN marks an empty cell, and so does the end of a column.
    columns: [Vec<f64>; Measure::COLUMNS.len() + 1],
}

impl Games {
    pub(crate) fn count(&self) -> usize {
        self.column(Measure::Score).len()
    }

    /// The measure of the game at this position, if it has it.
    pub(crate) fn get(&self, game: usize, measure: Measure) -> Option<f64> {
        self.column(measure).get(game).copied().filter(|value| !value.is_nan())
    }

    /// Whether any game has the measure.
    pub(crate) fn has(&self, measure: Measure) -> bool {
        self.values(measure).next().is_some()
    }

    /// The measure, for each game that has it.
    pub(crate) fn values(&self, measure: Measure) -> impl Iterator<Item = f64> {
        self.column(measure).iter().copied().filter(|value| !value.is_nan())
    }

    /// Each column of numbers that any game has, by its name, with NaN for an empty cell.
    pub(crate) fn numbers(&self) -> Vec<(&'static str, Vec<f64>)> {
        let present = Measure::COLUMNS
            .into_iter()
            .filter(|&(measure, _, range)| range != Range::Text && self.has(measure));
        let cells = |measure| (0..self.count()).map(move |game| self.get(game, measure));
        let column = |measure| cells(measure).map(|cell| cell.unwrap_or(f64::NAN)).collect();
        present.map(|(measure, name, _)| (name, column(measure))).collect()
    }

    /// Two measures, for each game that has both.
    pub(crate) fn pairs(&self, a: Measure, b: Measure) -> impl Iterator<Item = (f64, f64)> {
        let pairs = self.column(a).iter().copied().zip(self.column(b).iter().copied());
        pairs.filter(|(a, b)| !a.is_nan() && !b.is_nan())
    }

    /// The total of one measure over the total of another, unless either is 0.
    pub(crate) fn ratio(&self, amount: Measure, per: Measure) -> Option<f64> {
        let add = |totals: (f64, f64), (a, b)| (totals.0 + a, totals.1 + b);
        let (amount, per) = self.pairs(amount, per).fold((0.0, 0.0), add);
        Some(amount / per).filter(|ratio| ratio.is_normal())
    }

    /// What tells a game from the agent's others: its number and its seed.
    pub(super) fn id(&self, game: usize) -> Option<(u64, u64)> {
        let seed = self.get(game, Measure::Seed).unwrap_or(0.0);
        Some((self.get(game, Measure::Number)? as u64, seed as u64))
    }

    /// Games are filled in order.
    pub(crate) fn set(&mut self, game: usize, measure: Measure, value: f64) {
        let column = &mut self.columns[measure as usize];
        column.resize(game, f64::NAN);
        column.push(value);
    }

    pub(super) fn change(&mut self, measure: Measure, change: impl Fn(f64) -> f64) {
        self.columns[measure as usize].iter_mut().for_each(|value| *value = change(*value));
    }

    pub(crate) fn clear(&mut self, measure: Measure) {
        self.columns[measure as usize] = Vec::new();
    }

    /// Keeps the games at these positions, in this order.
    pub(super) fn select(&mut self, games: &[usize]) {
        for column in self.columns.iter_mut().filter(|column| !column.is_empty()) {
            let value = |&game: &usize| column.get(game).copied().unwrap_or(f64::NAN);
            *column = games.iter().map(value).collect();
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        let count = self.count();
        for (column, more) in self.columns.iter_mut().zip(other.columns) {
            if !more.is_empty() {
                column.resize(count, f64::NAN);
                column.extend(more);
            }
        }
    }

    fn column(&self, measure: Measure) -> &[f64] {
        &self.columns[measure as usize]
    }
}
