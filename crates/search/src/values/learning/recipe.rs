//! Everything that decides what training produces.

use std::fmt;

use engine::{FourChance, Rules, Size};

use super::error::LearnError;
use super::patterns::Patterns;
use super::settings::{Reader, Setting, Stored};
use crate::contract::meaning::{Meaning, Unit};
use crate::values::endgame::TableSet;

/// What to train. On one thread, equal recipes give equal weights.
///
/// The help of each setting, in [`Recipe::new`], says what its field means.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(super) rules: Rules,
    pub(super) patterns: Patterns,
    pub(super) length: Length,
    pub(super) method: Method,
    pub(super) rate: f64,
    pub(super) cooling: f64,
    pub(super) lambda: f64,
    pub(super) reward: Reward,
    pub(super) downgrade: Option<u32>,
    pub(super) restarts: u64,
    pub(super) corrected: bool,
    pub(super) redundant: bool,
    pub(super) corner: bool,
    pub(super) endgame: Option<TableSet>,
    pub(super) initial: f64,
    pub(super) seed: u64,
    settings: Vec<Setting>,
}

/// The budget of a training.
#[derive(Clone, Copy, Debug)]
pub(super) enum Length {
    Episodes(u64),
    /// Games under way are played out.
    Moves(u64),
}

/// How a weight follows the error `δ` of an afterstate's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    /// `w += αδ` (Szubert and Jaśkowski, 2014).
    TemporalDifference,
    /// `w += αδ·|Σδ|/Σ|δ|`, with the sums kept for each weight, so that a weight slows down once
    /// its errors cancel (Beal and Smith, 1999; Jaśkowski, 2018).
    TemporalCoherence,
}

/// What a move earns, and so what the network learns to predict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reward {
    Score,
    /// It means the same on a downgraded board as on the true one, which points do not.
    Constant,
}

impl Recipe {
    /// The recipe with these settings, by name. The budget chooses the other defaults: `episodes`
    /// those of the plain recipe, and `moves` those of the recommended one.
    // Flags, config keys, help, manifests, files and cache keys all follow from these calls.
    pub fn new<'a>(
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, LearnError> {
        let mut read = Reader::new(Vec::from_iter(given));
        read.stored = Stored::IfChanged;
        let size = read.text("size", "4x4", str::parse::<Size>, "The size of the board")?;
        let help = "The chance that a spawn is a 4";
        let chance =
            read.number("four_chance", [FourChance::STANDARD.get(); 2], 0.0..=1.0, help)?;
        let rules = Rules::from(size).with_four_chance(FourChance::new(chance).unwrap_or_default());

        read.stored = Stored::Always;
        let help = "`small`, `4x6`, `8x6`, or your own as hex cell numbers, such as '0123 4567'";
        let patterns = read.text("patterns", "4x6", |text| Patterns::parse(text, size), help)?;
        let length = Length::read(&mut read)?;
        let help = "`tc` for temporal coherence, or `td` for temporal differences at a fixed rate";
        let methods = [("td", Method::TemporalDifference), ("tc", Method::TemporalCoherence)];
        let method = read.choice("method", ["tc"; 2], &methods, help)?;
        let is_td = method == Method::TemporalDifference;

        read.stored = Stored::Together;
        let help = "The last share of the budget, over which the rate falls evenly to zero";
        let cooling = read.number("cooling", [0.2, 0.0], 0.0..=1.0, help)?;
        let help = "How much of a target comes from the next target, and not from the next value";
        let lambda = read.number("lambda", [if is_td { 0.0 } else { 0.5 }; 2], 0.0..=1.0, help)?;
        let help = "What a move earns: a `constant`, or its `score`";
        let rewards = [("score", Reward::Score), ("constant", Reward::Constant)];
        // On a small board, values are in points, so that they compare with the exact ones.
        let (reward, tile) = if size == Size::STANDARD { ("constant", 4096) } else { ("score", 0) };
        let reward = read.choice("reward", [reward, "score"], &rewards, help)?;
        let help = "From this tile up, the network sees its large tiles halved; 0 is never";
        let downgrade = read.whole("downgrade", [tile, 0], 0..=32768, help)? as u32;
        let help = "How often a game is taken up again, from the middle of the stretch just played";
        let restarts = read.whole("restarts", [2, 0], 0..=100, help)?;
        let help = "Whether a target takes the next value after its update";
        let corrected = read.flag("corrected", [true, false], help)?;
        let help = "Whether the lines and squares within the patterns learn too";
        let redundant = read.flag("redundant", [true, false], help)?;

        read.stored = Stored::IfChanged;
        let help = "Whether a young network is steered to keep its largest tile in a corner";
        let corner = read.flag("corner", [size == Size::STANDARD, false], help)?;
        let help = "The endgame tables that play where they apply, for the network to lead into";
        let sets = TableSet::ALL.iter().map(|&set| (set.name(), Some(set)));
        let sets = Vec::from_iter([("none", None)].into_iter().chain(sets));
        let endgame = read.choice("endgame", ["none"; 2], &sets, help)?;
        let help = "The value that every position starts with; a high one makes training explore";
        let initial = read.number("initial", [0.0; 2], 0.0..=1e7, help)?;
        // The recipe holds the hash of that file. See `Recipe::starting_from`.
        let from = read.text("from", "", str::parse::<String>, "A weights file to start from")?;
        read.unset_if(from.is_empty());

        read.stored = Stored::Always;
        let help = "The learning rate, shared among the weights of one value";
        let rate = match method {
            Method::TemporalDifference => 0.1,
            // Full steps would undo what was learned, or overshoot from a high start for good.
            Method::TemporalCoherence if initial > 0.0 || !from.is_empty() => 0.25,
            Method::TemporalCoherence if corrected => 1.0,
            Method::TemporalCoherence => 2.0,
        };
        let rate = read.number("rate", [rate; 2], 0.0..=8.0, help)?;
        let help = "Decides the spawns, which differ from those of an experiment with this seed";
        let seed = read.whole("seed", [1; 2], 0..=u64::MAX, help)?;

        let recipe = Self {
            rules,
            patterns,
            length,
            method,
            rate,
            cooling,
            lambda,
            reward,
            downgrade: Some(downgrade).filter(|&tile| tile != 0),
            restarts,
            corrected,
            redundant,
            corner,
            endgame,
            initial,
            seed,
            settings: read.finish()?,
        };
        recipe.check().map(|()| recipe)
    }

    /// The recipe whose [`stored`](Self::stored) settings `find` looks up by name.
    pub fn from_stored(find: impl Fn(&str) -> Option<String>) -> Result<Self, LearnError> {
        let plain = Self::new([("episodes", "1")])?.settings;
        let found = Vec::from_iter(plain.into_iter().filter_map(|it| {
            let implied = it.text.filter(|_| it.stored == Stored::IfChanged);
            Some((it.name, find(it.name).or(implied)?))
        }));
        let recipe = Self::new(found.iter().map(|(name, text)| (*name, text.as_str())))?;
        if let Some((name, _)) = recipe.stored().find(|(name, _)| find(name).is_none()) {
            return Err(LearnError::setting(name, format!("`{name}` is missing")));
        }
        Ok(recipe)
    }

    /// Every setting that there is. Two recipes train alike if these are equal.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The value of one setting, unless it is unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|setting| setting.name == name)?.text.as_deref()
    }

    /// The settings by which files, manifests and caches know the recipe.
    pub fn stored(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let is_plain = self.is_plain();
        let stored = self.settings.iter().filter(move |setting| match setting.stored {
            Stored::Always => true,
            Stored::Together => !is_plain,
            Stored::IfChanged => !setting.is_plain,
        });
        stored.filter_map(|setting| Some((setting.name, setting.text.as_deref()?)))
    }

    /// How the values of its network are to be read.
    pub fn meaning(&self) -> Meaning {
        let meaning = match self.reward.of_every_move() {
            Some(move_reward) => {
                Meaning { point_reward: 0.0, move_reward, ..Meaning::of(Unit::Lifetime) }
            }
            None => Meaning::of(Unit::Score),
        };
        Meaning { downgrade: self.downgrade, keeps_gap: self.endgame.is_some(), ..meaning }
    }

    /// The game that it learns.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The endgame tables that its trainer must be [given](super::Trainer::use_endgames).
    pub fn endgame(&self) -> Option<TableSet> {
        self.endgame
    }

    /// Refuses a training that takes more than `max_bytes` of memory.
    pub fn check_fits(&self, max_bytes: u64) -> Result<(), LearnError> {
        super::error::check_fits(4 * self.table_lengths().iter().sum::<u64>(), max_bytes)
    }

    /// Whether it counts episodes, and changes no setting but those that are always stored.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.length, Length::Episodes(_))
            && self.settings.iter().all(|it| it.is_plain || it.stored == Stored::Always)
    }

    /// The recipe of a training that ended after so many episodes and moves.
    pub(super) fn cut_short(mut self, episodes: u64, moves: u64) -> Self {
        let (used, _, name) = self.length.progress(episodes, moves);
        let (Length::Episodes(budget) | Length::Moves(budget)) = &mut self.length;
        *budget = used;
        let settings = self.settings.iter_mut().filter(|setting| setting.name == name);
        settings.for_each(|setting| setting.text = Some(used.to_string()));
        self
    }

    /// The rate for the episode with this number, once this many moves have been learned.
    pub(super) fn rate_at(&self, episode: u64, moves: u64) -> f64 {
        let (used, budget, _) = self.length.progress(episode, moves);
        let left = (budget - used) as f64 / budget as f64;
        self.rate * if left < self.cooling { left / self.cooling } else { 1.0 }
    }

    /// The patterns that have a table while it trains.
    pub(super) fn training_patterns(&self) -> Patterns {
        if self.redundant { self.patterns.with_redundant() } else { self.patterns.clone() }
    }

    /// The number of weights in training, and of the error sums that the method keeps.
    pub(super) fn table_lengths(&self) -> [u64; 2] {
        let weights = self.training_patterns().weight_count();
        match self.method {
            Method::TemporalDifference => [weights, 0],
            Method::TemporalCoherence => [weights, 2 * weights],
        }
    }

    /// Refuses what no range can.
    fn check(&self) -> Result<(), LearnError> {
        let refuse =
            |name, cause: &str| Err(LearnError::setting(name, format!("`{name}` {cause}")));
        if self.rate == 0.0 {
            return refuse("rate", "must be above 0");
        }
        if let Some(tile) = self.downgrade.filter(|&tile| !tile.is_power_of_two() || tile < 256) {
            let cause = format!("must be a tile from 256 to 32768, or 0 for none, not {tile}");
            return refuse("downgrade", &cause);
        }
        if self.endgame.is_some() && self.rules != Rules::STANDARD {
            return refuse("endgame", &format!("names tables of 4x4, not of {}", self.rules));
        }
        if self.initial > 0.0 && self.get("from").is_some() {
            return refuse("initial", "and `from` both say how the weights start: give one");
        }
        Ok(())
    }
}

/// The recommended recipe.
impl Default for Recipe {
    fn default() -> Self {
        Self::new([]).expect("the defaults are valid")
    }
}

/// The [stored](Recipe::stored) settings, in words. Cached networks are filed under this text.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.stored().map(|(name, text)| format!("{name} {text}"));
        f.write_str(&Vec::from_iter(words).join(", "))
    }
}

impl Length {
    fn read(read: &mut Reader) -> Result<Self, LearnError> {
        let counts_episodes = read.given("episodes").is_some();
        if counts_episodes && read.given("moves").is_some() {
            let cause = "`moves` and `episodes` are both budgets: give one";
            return Err(LearnError::setting("moves", cause));
        }
        let help = "Learn from this many moves, restarts included, by the recommended recipe";
        let moves = read.whole("moves", [150_000_000; 2], 1..=10_u64.pow(15), help)?;
        read.unset_if(counts_episodes);
        let help = "Learn from this many games instead, by the plain recipe";
        let episodes = read.whole("episodes", [0; 2], 1..=10_u64.pow(9), help)?;
        read.unset_if(!counts_episodes);
        Ok(if counts_episodes { Self::Episodes(episodes) } else { Self::Moves(moves) })
    }

    /// How much of it so many episodes and moves use, the whole of it, and what it counts.
    pub(super) fn progress(self, episodes: u64, moves: u64) -> (u64, u64, &'static str) {
        match self {
            Self::Episodes(budget) => (episodes.min(budget), budget, "episodes"),
            Self::Moves(budget) => (moves.min(budget), budget, "moves"),
        }
    }
}

impl Reward {
    /// What every move earns, if all earn the same. Weights files rely on this number.
    pub(super) fn of_every_move(self) -> Option<f32> {
        (self == Self::Constant).then_some(32.0)
    }
}
