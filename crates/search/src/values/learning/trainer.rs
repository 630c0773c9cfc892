//! Training in blocks of episodes, between which it can be saved.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::backward::SharedWeights;
use super::block::Block;
use super::episodes::Learner;
use super::error::LearnError;
use super::file::{self, Header};
use super::network::Network;
use super::recipe::{Length, Recipe};
use super::start;
use crate::values::endgame;
use crate::values::memory::Floats;

/// A network in training.
pub struct Trainer {
    recipe: Recipe,
    weights: Floats,
    coherence: Floats,
    episodes: u64,
    moves: u64,
    endgames: Option<Arc<endgame::Tables>>,
}

impl Trainer {
    /// Starts a training, unless it takes more than `max_bytes` of memory.
    pub fn new(recipe: Recipe, max_bytes: u64) -> Result<Self, LearnError> {
        Self::starting_from(None, recipe, max_bytes)
    }

    /// The same, with the network that the recipe [starts from](Recipe::starting_from), if any.
    pub fn starting_from(
        origin: Option<&Network>,
        recipe: Recipe,
        max_bytes: u64,
    ) -> Result<Self, LearnError> {
        recipe.check_fits(max_bytes)?;
        let [weights, coherence] = recipe.table_lengths().map(Floats::zeroed);
        let (mut weights, coherence) = (weights?, coherence?);
        start::fill(weights.numbers_mut(), &recipe, origin)?;
        Ok(Self { recipe, weights, coherence, episodes: 0, moves: 0, endgames: None })
    }

    /// Goes on from a checkpoint, unless it takes more than `max_bytes` of memory.
    pub fn read_checkpoint(mut input: impl Read, max_bytes: u64) -> Result<Self, LearnError> {
        let header = Header::read(&mut input, file::CHECKPOINT)?;
        let recipe = header.recipe()?;
        let (episodes, moves) = (header.field("episodes_done")?, header.field("moves_done")?);
        let most_episodes = if let Length::Episodes(most) = recipe.length { most } else { moves };
        if episodes > most_episodes || moves > u64::MAX / 2 {
            return Err(file::bad("it has played more than its recipe allows"));
        }
        let [weights, coherence] = header.tables(input, recipe.table_lengths(), max_bytes)?;
        Ok(Self { recipe, weights, coherence, episodes, moves, endgames: None })
    }

    /// Writes all that is needed to go on.
    pub fn write_checkpoint(&self, output: impl Write) -> io::Result<()> {
        let progress = [("episodes_done", self.episodes), ("moves_done", self.moves)];
        let progress = progress.map(|(name, count)| (name, count.to_string()));
        let tables = [&self.weights, &self.coherence];
        file::write(output, file::CHECKPOINT, &self.recipe, &progress, &tables)
    }

    /// Gives it the tables that its recipe names as `endgame`. A checkpoint does not hold them.
    pub fn use_endgames(&mut self, tables: Arc<endgame::Tables>) {
        self.endgames = Some(tables);
    }

    /// What is being trained.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The episodes played so far.
    pub fn episodes(&self) -> u64 {
        self.episodes
    }

    /// The moves played so far, restarts included.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// How much of its budget it has used, the whole of it, and what that counts.
    pub fn progress(&self) -> (u64, u64, &'static str) {
        self.recipe.length.progress(self.episodes, self.moves)
    }

    /// Learns from up to 1,000 more episodes, and returns their scores: none once it is done.
    /// A score is that of a whole game from the opening, before any restart.
    ///
    /// Several threads share the weights without locks, so their result does not repeat.
    ///
    /// # Errors
    /// If `cancel` is set or the values diverge. The trainer is then within a block: drop it, and
    /// go on from the last checkpoint. Also if it lacks the endgame tables of its recipe.
    pub fn train_block(
        &mut self,
        threads: usize,
        cancel: &AtomicBool,
    ) -> Result<Vec<u64>, LearnError> {
        let endgames = self.endgames.as_deref();
        let has_them = |set: endgame::TableSet| endgames.is_some_and(|tables| set.has(tables));
        if !self.recipe.endgame.map_or(endgames.is_none(), has_them) {
            let cause = "the trainer was not given the tables that its recipe names as `endgame`";
            return Err(LearnError::Unsuitable(cause.into()));
        }
        let threads = threads.max(1);
        let block = &Block::after([self.episodes, self.moves], self.recipe.length, threads, cancel);
        let (recipe, patterns) = (&self.recipe, &self.recipe.training_patterns());
        let scores = if threads == 1 {
            let shared = SharedWeights::new(patterns, self.weights.cells(), self.coherence.cells());
            Learner { recipe, shared, endgames, block }.play()?
        } else {
            let shared = SharedWeights::new(patterns, self.weights.share(), self.coherence.share());
            let learner = Learner { recipe, shared, endgames, block };
            std::thread::scope(|scope| {
                let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(|| learner.play())));
                let joined = workers.into_iter().map(|it| it.join().expect("workers do not panic"));
                joined.collect::<Result<Vec<_>, _>>()
            })?
            .concat()
        };
        if !block.is_complete() {
            return Err(LearnError::Cancelled);
        }
        self.episodes += scores.len() as u64;
        self.moves = block.moves();
        Ok(scores)
    }

    /// The network as trained so far. If that is less than the budget, its recipe says so.
    pub fn into_network(mut self) -> Network {
        if self.recipe.redundant {
            self.recipe.patterns.absorb_redundant(self.weights.numbers_mut());
            self.weights.truncate(self.recipe.patterns.weight_count());
        }
        Network::new(self.recipe.cut_short(self.episodes, self.moves), self.episodes, self.weights)
    }
}
