//! What agents need beyond their parameters: exact solutions, endgame tables and trained networks.
//!
//! All are built on first use, and kept in a cache that all of a user's processes share.

pub(crate) mod cache;
mod memory;
pub(crate) mod networks;
pub(crate) mod solutions;

use std::path::Path;
use std::sync::Arc;

use engine::{Backend, Rules};
use search::endgame::TableSet;
use search::learning::Network;
use search::{Need, NetworkSource, Setup};

pub(crate) use cache::cache_folder;
pub(crate) use memory::{available_memory, check_memory};

use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::experiment::config::{Recipes, find_recipe};
use networks::Schedule;

/// Everything that decides how agents' needs are met.
pub(crate) struct Resources<'a> {
    pub(crate) rules: Rules,
    /// The config's folder, which its paths are relative to.
    pub(crate) directory: &'a Path,
    pub(crate) recipes: &'a Recipes,
    /// For the solver.
    pub(crate) threads: usize,
    pub(crate) backend: Backend,
    pub(crate) watch: &'a Watch,
}

impl Resources<'_> {
    /// Loads, solves or trains whatever is needed, each thing once.
    pub(crate) fn setup<'n>(&self, needs: impl IntoIterator<Item = &'n Need>) -> Result<Setup> {
        let mut setup = Setup::default();
        setup.backend = self.backend;
        setup.cancel = self.watch.new_halt_flag();
        setup.threads_a_player = Some(self.threads);
        setup.directory = self.directory.to_owned();

        // A wrong path, or tables that will not fit, should not wait for half an hour of training.
        let mut needs: Vec<_> = needs.into_iter().collect();
        needs.sort_by_key(|need| match need {
            Need::Network(NetworkSource::File(_)) => 0,
            Need::Network(_) => 2,
            _ => 1,
        });
        for need in needs {
            let Self { rules, threads, watch, .. } = *self;
            match need {
                _ if setup.meets(need) => {}
                Need::Network(source) => {
                    setup.provide(need.clone(), Arc::new(self.network(source)?));
                }
                Need::Solution => {
                    setup
                        .provide(need.clone(), Arc::new(solutions::cached(rules, threads, watch)?));
                }
                Need::ModelSolution(chance) => {
                    let model = rules.with_four_chance(*chance);
                    setup
                        .provide(need.clone(), Arc::new(solutions::cached(model, threads, watch)?));
                }
                Need::Endgame(name) => {
                    for &set in TableSet::ALL.iter().filter(|set| set.name() == *name) {
                        setup.provide(need.clone(), solutions::shared(set, threads, watch)?);
                    }
                }
                _ => {}
            }
            self.watch.check()?;
        }
        Ok(setup)
    }

    fn network(&self, source: &NetworkSource) -> Result<Network> {
        match source {
            NetworkSource::File(file) => networks::load(&self.directory.join(file)),
            NetworkSource::Recipe(name) => {
                let recipe = find_recipe(self.recipes, name)?;
                networks::cached(name, recipe, Schedule::default(), self.watch)
            }
            other => Err(Error::failed(format!("cannot provide {other:?}"))),
        }
    }
}
