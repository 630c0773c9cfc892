//! Recipes that are trained once, into the cache.

use std::path::PathBuf;

use search::learning::{LearnError, Network};
use xxhash_rust::xxh3::xxh3_64;

use super::training::{Schedule, Training};
use super::weights::{read, refusal};
use crate::base::error::Result;
use crate::base::files::write_atomically_with;
use crate::base::watch::Watch;
use crate::experiment::config::NetworkRecipe;
use crate::experiment::resources::cache::{self, Found};

/// Where the network of a recipe is kept. Equal recipes share it, whatever they are named.
pub(crate) fn cache_file(recipe: &NetworkRecipe) -> Result<PathBuf> {
    // The same words once led into the tables of version 1.
    let tables = recipe.recipe.endgame().map_or("", |_| ", tables 2");
    let identity = format!("{}, threads {}{tables}", recipe.recipe, recipe.threads);
    let folder = cache::entry(&format!("network-{:016x}", xxh3_64(identity.as_bytes())))?;
    Ok(folder.join("weights.safetensors"))
}

/// The network of a recipe. One that is missing from the cache, or damaged, is trained and stored.
pub(crate) fn cached(
    name: &str,
    recipe: &NetworkRecipe,
    schedule: Schedule,
    watch: &Watch,
) -> Result<Network> {
    let output = &cache_file(recipe)?;
    let folder = &output.with_file_name("");
    let read = || match read(output) {
        Ok(network) => Ok(Found::Sound(network)),
        Err(LearnError::File(cause)) => {
            Ok(Found::Damaged(format!("{}: {cause}", output.display())))
        }
        Err(_) if !output.exists() => Ok(Found::Missing),
        Err(cause) => Err(refusal(output, cause)),
    };
    let train = || {
        watch.note(format!("Training the network {name:?} once, into {}", output.display()));
        Training { recipe, output, folder, schedule, watch }
            .run(|network| write_atomically_with(output, |file| network.write(file)))
    };
    cache::read_or_build(folder, watch, read, train)
}
