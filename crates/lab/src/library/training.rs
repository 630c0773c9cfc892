//! Training networks ahead of their use.

use std::path::PathBuf;
use std::time::Duration;

use search::learning::Network;

use super::lab::Lab;
use crate::base::error::{Error, Result};
use crate::experiment::config::{NetworkRecipe, Source, find_recipe, trainings_of};
use crate::experiment::resources::networks::{self, Output, Schedule, curve_file};

/// What to train.
pub(crate) enum Trainee {
    /// The recipe with these settings, by name.
    Typed { settings: Vec<(&'static str, String)>, threads: usize },
    /// The recipes of an experiment, or `only` one of them.
    Configured { experiment: String, only: Option<String> },
}

/// The fields mean what the flags of `lab train` do.
pub(crate) struct TrainOptions {
    pub(crate) out: Option<PathBuf>,
    pub(crate) fresh: bool,
    pub(crate) checkpoint_every: Option<Duration>,
}

/// A network, and where its files are.
pub(crate) struct Trained {
    pub(crate) network: Network,
    pub(crate) weights: PathBuf,
    pub(crate) curve: PathBuf,
}

impl Lab {
    /// Trains each network, or finds it trained, and hands it to `report`. When the watch is
    /// cancelled, the training writes a checkpoint before it stops.
    pub(crate) fn train(
        &self,
        trainee: Trainee,
        options: &TrainOptions,
        mut report: impl FnMut(Trained) -> Result<()>,
    ) -> Result<()> {
        let (recipes, config) = match trainee {
            Trainee::Typed { settings, threads } => {
                let refuse = |_: &str, cause| Error::input(cause);
                let recipe = NetworkRecipe::new(&settings, threads, "".as_ref(), refuse)?;
                (vec![(String::new(), recipe)], None)
            }
            Trainee::Configured { experiment, only } => {
                let source = Source::find(&experiment)?;
                (recipes_of(&source, only.as_deref())?, source.file)
            }
        };
        if options.out.is_some() && recipes.len() > 1 {
            let help = format!("choose it, as with --network '{}'", recipes[0].0);
            return Err(Error::input("--out takes one network").with_help(help));
        }
        let schedule = Schedule { every: options.checkpoint_every, on_signal: true };
        let watch = self.armed_watch()?;
        recipes.iter().try_for_each(|(name, recipe)| {
            let (network, weights) = match &options.out {
                Some(path) => {
                    let output = Output { path, fresh: options.fresh, input: config.as_deref() };
                    (networks::train_to_file(recipe, &output, schedule, watch)?, path.clone())
                }
                None => (
                    networks::cached(name, recipe, schedule, watch)?,
                    networks::cache_file(recipe)?,
                ),
            };
            report(Trained { network, curve: curve_file(&weights), weights })
        })
    }
}

fn recipes_of(source: &Source, only: Option<&str>) -> Result<Vec<(String, NetworkRecipe)>> {
    let recipes = source.recipes()?;
    match only {
        Some(name) => {
            find_recipe(&recipes, name)?;
            Ok(trainings_of(&recipes, name).map(|(name, it)| (name.clone(), it.clone())).collect())
        }
        None if recipes.is_empty() => {
            let place = source.file.as_deref().unwrap_or(source.name.as_ref()).display();
            Err(Error::input("there is no `[networks.NAME]` recipe to train").at(place))
        }
        None => Ok(recipes.into_iter().collect()),
    }
}
