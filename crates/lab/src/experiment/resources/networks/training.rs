//! Drives a training to its end: progress, the learning curve, checkpoints and resumption.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use search::learning::{LearnError, Network, Recipe, Trainer};

use super::curve::{Curve, curve_file};
use super::weights::{load, refusal};
use crate::base::error::{Error, Result};
use crate::base::files::{remove_if_present, write_atomically_with};
use crate::base::text::human;
use crate::base::threads;
use crate::base::watch::Watch;
use crate::experiment::config::NetworkRecipe;
use crate::experiment::resources::memory::available_memory;
use crate::experiment::resources::solutions;

const DEFAULT_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// On a slow disk the default stretches, so that checkpoints take at most a fortieth of the time.
const TRAINING_PER_SAVING: u32 = 40;

/// When a training writes its checkpoints.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    /// The time between them, if the user chose one.
    pub(crate) every: Option<Duration>,
    /// Whether a signal waits for the block to end and be saved. Otherwise it stops at once.
    pub(crate) on_signal: bool,
}

/// Such as `seed 1, not seed 2`, or `None` if the recipes train alike.
pub(super) fn difference(found: &Recipe, wanted: &Recipe) -> Option<String> {
    let mut pairs = found.settings().iter().zip(wanted.settings());
    let (found, wanted) = pairs.find(|(found, wanted)| found.text != wanted.text)?;
    let [found, wanted] =
        [found, wanted].map(|it| format!("{} {}", it.name, it.text.as_deref().unwrap_or("unset")));
    Some(format!("{found}, not {wanted}"))
}

pub(super) struct Training<'a> {
    pub(super) recipe: &'a NetworkRecipe,
    /// The weights file. The learning curve goes beside it.
    pub(super) output: &'a Path,
    /// Holds the checkpoint. The caller has locked it.
    pub(super) folder: &'a Path,
    pub(super) schedule: Schedule,
    pub(super) watch: &'a Watch,
}

impl Training<'_> {
    /// Trains from the checkpoint, or else from the start, and lets `save` write the weights.
    pub(super) fn run(&self, save: impl FnOnce(&Network) -> Result<()>) -> Result<Network> {
        let endgames = self.recipe.recipe.endgame();
        let endgames = endgames.map(|set| solutions::shared(set, threads::available(), self.watch));
        let endgames = endgames.transpose()?;
        let mut trainer = self.resume_or_start()?;
        endgames.into_iter().for_each(|tables| trainer.use_endgames(tables));
        self.train(&mut trainer)?;
        let network = trainer.into_network();
        save(&network)?;
        remove_if_present(&self.checkpoint())?;
        Ok(network)
    }

    pub(super) fn checkpoint(&self) -> PathBuf {
        self.folder.join("checkpoint.safetensors")
    }

    fn start(&self) -> Result<Trainer> {
        let NetworkRecipe { recipe, origin, .. } = self.recipe;
        if let (Some(hash), None) = (recipe.get("from"), origin) {
            let problem = format!("the network starts from weights with the hash {hash}");
            return Err(Error::input(problem).with_help("train it with `lab train` and its config"));
        }
        let origin = origin.as_deref().map(load).transpose()?;
        Trainer::starting_from(origin.as_ref(), recipe.clone(), available_memory())
            .map_err(Error::input)
    }

    fn resume_or_start(&self) -> Result<Trainer> {
        let (path, wanted) = (self.checkpoint(), &self.recipe.recipe);
        if !path.exists() {
            return self.start();
        }
        let start_over = format!("to start over, delete {}", self.folder.display());
        let file = File::open(&path).map_err(Error::reading(&path))?;
        let trainer = Trainer::read_checkpoint(file, available_memory())
            .map_err(|cause| refusal(&path, cause).with_help(&start_over))?;
        if let Some(difference) = difference(trainer.recipe(), wanted) {
            let error = Error::input(format!("the unfinished training has {difference}"));
            let help = format!("give its recipe to resume it; {start_over} or add --fresh");
            return Err(error.at(path.display()).with_help(help));
        }
        self.watch
            .note(format!("Resuming after {}", human::counted(trainer.episodes(), "episode")));
        Ok(trainer)
    }

    fn train(&self, trainer: &mut Trainer) -> Result<()> {
        let (mut done, total, unit) = trainer.progress();
        let mut curve = Curve::open(curve_file(self.output), trainer.episodes())?;
        let counter = self.watch.counter(done, total, unit);
        let (mut saved_at, mut saving_took) = (Instant::now(), Duration::ZERO);
        while done < total {
            let scores = self.train_block(trainer)?;
            (done, ..) = trainer.progress();
            counter.report(done, total, &curve.record(trainer, &scores)?);

            let signal = self.watch.check();
            let usual = DEFAULT_INTERVAL.max(TRAINING_PER_SAVING * saving_took);
            let is_due = saved_at.elapsed() >= self.schedule.every.unwrap_or(usual);
            if done < total && (is_due || signal.is_err()) {
                counter.report(done, total, "(writing a checkpoint)");
                let started = Instant::now();
                curve.sync()?;
                write_atomically_with(&self.checkpoint(), |file| trainer.write_checkpoint(file))?;
                (saved_at, saving_took) = (Instant::now(), started.elapsed());
                signal
                    .map_err(|error| error.with_help("run it again, without --fresh, to go on"))?;
            }
        }
        curve.sync()
    }

    fn train_block(&self, trainer: &mut Trainer) -> Result<Vec<u64>> {
        let never = AtomicBool::new(false);
        let cancel = if self.schedule.on_signal { &never } else { self.watch.cancel_flag() };
        let scores = trainer.train_block(self.recipe.threads, cancel);
        if let Err(LearnError::Cancelled) = scores {
            self.watch.check()?;
        }
        scores.map_err(Error::failed)
    }
}
