//! A trained network.

use std::io::{self, Read, Write};

use engine::Afterstate;
use fearless_simd::{Level, dispatch};

use super::error::LearnError;
use super::file::{self, Header};
use super::lookups::{Lookups, Upcoming, sum};
use super::recipe::{Length, Recipe};
use crate::values::memory::Floats;

/// An n-tuple network: an afterstate's value is the sum of one weight for each pattern and symmetry.
pub struct Network {
    recipe: Recipe,
    /// The games that it learned from.
    episodes: u64,
    weights: Floats,
    hash: String,
    is_edited: bool,
}

impl Network {
    pub(super) fn new(recipe: Recipe, episodes: u64, weights: Floats) -> Self {
        let hash = file::hash(&recipe, &[&weights]);
        Self { recipe, episodes, weights, hash, is_edited: false }
    }

    /// Reads a network, unless it takes more than `max_bytes` of memory.
    pub fn read(mut input: impl Read, max_bytes: u64) -> Result<Self, LearnError> {
        let header = Header::read(&mut input, file::NETWORK)?;
        let recipe = header.recipe()?;
        let episodes = match recipe.length {
            Length::Episodes(episodes) => episodes,
            Length::Moves(_) => header.field("episodes_done")?,
        };
        let [weights] = header.tables(input, [recipe.patterns.weight_count()], max_bytes)?;
        let (hash, is_edited) = (header.field("checksum")?, header.text("edited").is_some());
        Ok(Self { recipe, episodes, weights, hash, is_edited })
    }

    /// Writes the network as safetensors.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut facts = Vec::new();
        if let Length::Moves(_) = self.recipe.length {
            facts.push(("episodes_done", self.episodes.to_string()));
        }
        if self.is_edited {
            facts.push(("edited", true.to_string()));
        }
        file::write(output, file::NETWORK, &self.recipe, &facts, &[&self.weights])
    }

    /// How it was trained. Its [`meaning`](Recipe::meaning) says how the values are to be read.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// 32 hex digits that identify the weights and what they mean: their 128-bit XXH3 hash.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The predicted future reward of one afterstate, taken as it is, with no downgrading. The
    /// `ntuple` evaluator is faster on many.
    pub fn value(&self, after: Afterstate) -> f32 {
        let mut value = [0.0];
        self.evaluate(&[after], &mut Lookups::default(), &mut value);
        value[0]
    }

    /// All weights: the patterns' tables in order, each with 16 to the power of its cells.
    pub fn weights(&self) -> &[f32] {
        self.weights.numbers()
    }

    /// The places in [`weights`](Self::weights) that add up to an afterstate's value: eight for
    /// each pattern, one for each symmetry.
    pub fn indices(&self, after: Afterstate) -> Vec<u32> {
        let mut lookups = Lookups::default();
        dispatch!(Level::new(), simd => lookups.find(simd, &self.recipe.patterns, &[after]));
        lookups.all().as_flattened().to_vec()
    }

    /// A network of the same shape and reading, with other weights.
    ///
    /// # Errors
    /// If their number differs, or one of them is not finite.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, LearnError> {
        let (wanted, given) = (self.weights().len(), weights.len());
        if given != wanted {
            let cause = format!("the network has {wanted} weights, and {given} were given");
            return Err(LearnError::Unsuitable(cause));
        }
        if let Some(index) = weights.iter().position(|weight| !weight.is_finite()) {
            let cause = format!("weight {index} is {}, not a finite number", weights[index]);
            return Err(LearnError::Unsuitable(cause));
        }
        let changed = Self::new(self.recipe.clone(), self.episodes, Floats::copy_of(weights)?);
        Ok(Self { is_edited: self.is_edited || changed.hash != self.hash, ..changed })
    }

    /// Whether its weights were changed after training, so that its recipe no longer gives them.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(super) fn evaluate(
        &self,
        afters: &[Afterstate],
        lookups: &mut Lookups,
        values: &mut [f32],
    ) {
        let (patterns, weights) = (&self.recipe.patterns, self.weights());
        dispatch!(Level::new(), simd => {
            lookups.find(simd, patterns, afters);
            let mut upcoming = Upcoming::new(lookups.all());
            (0..Upcoming::LEAD).for_each(|_| _ = upcoming.step(weights));
            for (number, value) in values.iter_mut().take(afters.len()).enumerate() {
                let indices = lookups.of(number, patterns);
                *value = sum(simd, indices, |at| weights[at], || _ = upcoming.step(weights));
            }
        });
    }
}
