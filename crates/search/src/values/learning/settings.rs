//! A recipe as named texts, which is how flags, configs, manifests and weights files hold it.

use std::str::FromStr;

use super::recipe::by_name;
use super::{LearnError, Recipe};
use crate::contract::params::suggest;
use crate::values::endgame::TableSet;

const PLAIN_SETTINGS: usize = 5;
const NO_TABLES: &str = "none";

impl Recipe {
    /// The name of every setting.
    pub const SETTINGS: &[&str] = &[
        "patterns",
        "episodes",
        "moves",
        "method",
        "rate",
        "seed",
        "cooling",
        "lambda",
        "reward",
        "downgrade",
        "restarts",
        "corrected",
        "redundant",
        "endgame",
    ];

    /// Every setting in force, by name. Two recipes train alike if these are equal.
    pub fn all_settings(&self) -> Vec<(&'static str, String)> {
        vec![
            ("patterns", self.patterns.to_string()),
            match self.moves {
                Some(moves) => ("moves", moves.to_string()),
                None => ("episodes", self.episodes.to_string()),
            },
            ("method", self.method.to_string()),
            ("rate", self.effective_rate().to_string()),
            ("seed", self.seed.to_string()),
            ("cooling", self.cooling.to_string()),
            ("lambda", self.effective_lambda().to_string()),
            ("reward", self.reward.to_string()),
            ("downgrade", self.downgrade.unwrap_or(0).to_string()),
            ("restarts", self.restarts.to_string()),
            ("corrected", self.corrected.to_string()),
            ("redundant", self.redundant.to_string()),
            ("endgame", self.endgame.map_or(NO_TABLES, TableSet::name).to_owned()),
        ]
    }

    /// The settings to store. A plain recipe has only `patterns`, `episodes`, `method`, `rate` and
    /// `seed`: caches and manifests know it by those five, so they must never change. Any other
    /// has them all, but `endgame` only if it names tables.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let mut settings = self.all_settings();
        if self.is_plain() {
            settings.truncate(PLAIN_SETTINGS);
        } else if self.endgame.is_none() {
            settings.pop();
        }
        settings
    }

    /// Changes one setting, and checks the result.
    ///
    /// Naming `episodes` or `moves` changes only the budget. Start from [`Recipe::new`] or
    /// [`Recipe::for_moves`] to choose the other defaults.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), LearnError> {
        let whole = "a whole number";
        match name {
            "patterns" => self.patterns = text.parse()?,
            "episodes" => (self.episodes, self.moves) = (parse(name, text, whole)?, None),
            "moves" => self.moves = Some(parse(name, text, whole)?),
            "method" => self.method = text.parse()?,
            "rate" => self.rate = Some(parse(name, text, "a number")?),
            "seed" => self.seed = parse(name, text, whole)?,
            "cooling" => self.cooling = parse(name, text, "a number")?,
            "lambda" => self.lambda = Some(parse(name, text, "a number")?),
            "reward" => self.reward = text.parse()?,
            "downgrade" => self.downgrade = Some(parse(name, text, "a tile")?).filter(|&t| t != 0),
            "restarts" => self.restarts = parse(name, text, "a small whole number")?,
            "corrected" => self.corrected = parse(name, text, "true or false")?,
            "redundant" => self.redundant = parse(name, text, "true or false")?,
            "endgame" => {
                let sets = TableSet::ALL.iter().map(|&set| (set.name(), Some(set)));
                let names: Vec<_> = [(NO_TABLES, None)].into_iter().chain(sets).collect();
                self.endgame = by_name("set of endgame tables", &names, text)?;
            }
            _ => {
                let advice = suggest(name, Self::SETTINGS.iter().copied());
                return Err(LearnError::Recipe(format!("unknown setting {name:?}; {advice}")));
            }
        }
        self.check()
    }

    /// The recipe whose [`settings`](Self::settings) were stored, and which `find` looks up by
    /// name. One that is absent has its plain meaning, whatever today's default is.
    pub fn from_settings(find: impl Fn(&str) -> Option<String>) -> Result<Self, LearnError> {
        let missing = |name| LearnError::Recipe(format!("`{name}` is missing"));
        find("moves").or_else(|| find("episodes")).ok_or_else(|| missing("episodes"))?;
        let mut recipe =
            Self::new(find("patterns").ok_or_else(|| missing("patterns"))?.parse()?, 1);
        for name in Self::SETTINGS {
            find(name).map_or(Ok(()), |text| recipe.set(name, &text))?;
        }
        Ok(recipe)
    }

    /// Whether version 1 of the files can say all of it.
    pub(super) fn is_plain(&self) -> bool {
        let Self { method, rate, seed, .. } = *self;
        let plain = Self { method, rate, seed, ..Self::new(self.patterns.clone(), self.episodes) };
        self.all_settings() == plain.all_settings()
    }
}

fn parse<T: FromStr>(name: &str, text: &str, kind: &str) -> Result<T, LearnError> {
    text.parse().map_err(|_| LearnError::Recipe(format!("`{name}` must be {kind}, not {text:?}")))
}
