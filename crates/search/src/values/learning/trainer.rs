//! Training in blocks of episodes, between which it can be saved.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::backward::Tables;
use super::block::Block;
use super::episodes::Learner;
use super::memory::{Table, check_fits};
use super::{LearnError, Network, Recipe, file};
use crate::values::endgame;

/// A network in training.
pub struct Trainer {
    pub(super) recipe: Recipe,
    pub(super) weights: Table,
    pub(super) coherence: Table,
    pub(super) episodes: u64,
    pub(super) moves: u64,
    pub(super) endgames: Option<Arc<endgame::Tables>>,
}

impl Trainer {
    /// Starts from zero weights, unless that takes more than `max_bytes` of memory.
    pub fn new(recipe: Recipe, max_bytes: u64) -> Result<Self, LearnError> {
        recipe.check()?;
        check_fits(recipe.training_bytes(), max_bytes)?;
        let [weights, coherence] = recipe.table_lengths().map(Table::zeroed);
        let (weights, coherence) = (weights?, coherence?);
        Ok(Self { recipe, weights, coherence, episodes: 0, moves: 0, endgames: None })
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
        if endgames.map(endgame::Tables::set) != self.recipe.endgame {
            let cause = "the trainer was not given the tables that its recipe names as `endgame`";
            return Err(LearnError::Recipe(cause.into()));
        }
        let threads = threads.max(1);
        let block = &Block::after(self, threads, cancel);
        let (weights, coherence) = (self.weights.share(), self.coherence.share().as_chunks().0);
        let tables = Tables { patterns: &self.recipe.training_patterns(), weights, coherence };
        let learner = Learner { recipe: &self.recipe, tables, endgames, block };
        let scores = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| learner.play())).collect();
            let joined =
                workers.into_iter().map(|worker| worker.join().expect("workers do not panic"));
            joined.collect::<Result<Vec<_>, _>>()
        })?
        .concat();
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
        let hash = file::hash(&self.recipe, &[&self.weights]);
        let moves = self.recipe.moves.map(|budget| budget.min(self.moves));
        let recipe = Recipe { episodes: self.episodes, moves, ..self.recipe };
        Network { recipe, weights: self.weights, hash, is_edited: false }
    }
}
