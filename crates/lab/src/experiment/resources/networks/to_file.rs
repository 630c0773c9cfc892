//! Training into a file that the user named, without harm to what is there.

use std::fs;
use std::path::{Path, PathBuf};

use search::learning::Network;

use super::curve::{CURVE, curve_file};
use super::training::{Schedule, Training, difference};
use super::weights::{self, WEIGHTS};
use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, Ledger, check_replaceable, remove_if_present, replace_with};
use crate::base::watch::Watch;
use crate::experiment::config::NetworkRecipe;
use crate::experiment::resources::memory::available_memory;

const REPLACE: &str = "choose another --out, or add --fresh to replace it";

/// Where a training goes.
pub(crate) struct Output<'a> {
    /// The weights file.
    pub(crate) path: &'a Path,
    /// Whether to discard the weights and the checkpoint that are there.
    pub(crate) fresh: bool,
    /// The config that the recipe came from.
    pub(crate) input: Option<&'a Path>,
}

impl Output<'_> {
    /// Holds the checkpoint until the training ends.
    fn folder(&self) -> PathBuf {
        self.path.with_added_extension("training")
    }

    fn prepare(&self, origin: Option<&Path>) -> Result<()> {
        let Self { path, fresh, input } = *self;
        if let Some(parent) = path.parent() {
            let refusal = |cause| Error::input(format!("cannot write {}: {cause}", path.display()));
            fs::create_dir_all(parent).map_err(refusal)?;
        }
        let (curve, inputs) = (&curve_file(path), Vec::from_iter(input.into_iter().chain(origin)));
        check_replaceable(path, WEIGHTS, &inputs)?;
        check_replaceable(curve, CURVE, &inputs)?;
        if curve.exists() && !(fresh || path.exists() || self.folder().exists()) {
            return Err(Error::input(format!("{} exists", curve.display())).with_help(REPLACE));
        }
        Ok(())
    }
}

/// Trains, resumes, or finds the work done.
pub(crate) fn train_to_file(
    recipe: &NetworkRecipe,
    output: &Output,
    schedule: Schedule,
    watch: &Watch,
) -> Result<Network> {
    let help = "use fewer or shorter patterns; `--method td` takes a third of what `tc` does";
    recipe.recipe.check_fits(available_memory()).map_err(|it| Error::input(it).with_help(help))?;
    output.prepare(recipe.origin.as_deref())?;
    let (path, folder) = (output.path, &output.folder());
    let lock = FolderLock::take(folder, watch)?
        .ok_or_else(|| Error::input(format!("another process is training {}", path.display())))?;
    let training = Training { recipe, output: path, folder, schedule, watch };
    if output.fresh {
        let mut ledger = Ledger::beside(path, watch);
        ledger.remove(path)?;
        ledger.write(&curve_file(path), "")?;
        remove_if_present(&training.checkpoint())?;
    }

    let was_finished = path.exists();
    let network = if was_finished {
        existing(&training)
    } else {
        let network = training.run(|network| replace_with(path, watch, |file| network.write(file)));
        let adopted = Ledger::beside(path, watch).adopt(&curve_file(path));
        network.and_then(|network| adopted.map(|()| network))
    };
    if network.is_ok() {
        // Beside a checkpoint of version 1 may lie an empty file that served as its lock.
        [training.checkpoint(), folder.join("lock")]
            .iter()
            .try_for_each(|f| remove_if_present(f))?;
    }
    if network.is_ok() || was_finished {
        lock.remove_folder()?;
    }
    network
}

/// The network at the output path, if it is the one that was asked for.
fn existing(training: &Training) -> Result<Network> {
    let path = training.output.display();
    let network = weights::load(training.output)
        .map_err(|cause| Error::input(format!("the output exists ({cause})")).with_help(REPLACE))?;
    if network.is_edited() {
        let error = Error::input(format!("{path} exists, and was changed after its training"));
        return Err(error.with_help(REPLACE));
    }
    if let Some(difference) = difference(network.recipe(), &training.recipe.recipe) {
        let error = Error::input(format!("{path} exists, and was trained with {difference}"));
        return Err(error.with_help(REPLACE));
    }
    training.watch.note(format!("{path} already holds this network; --fresh trains it again"));
    Ok(network)
}
