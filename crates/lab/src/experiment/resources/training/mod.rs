//! Drives a training to its end: progress, the learning curve, checkpoints and resumption.

mod curve;
mod schedule;
mod to_file;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use search::learning::{LearnError, Network, Recipe, Trainer};

pub(crate) use curve::curve_file;
pub(crate) use schedule::Schedule;
pub(crate) use to_file::{Output, train_to_file};

use super::{available_memory, networks, solutions};
use crate::base::error::{Error, Result};
use crate::base::files::{remove_if_present, write_atomically_with};
use crate::base::text::human;
use crate::base::threads;
use crate::base::watch::Watch;
use crate::experiment::config::NetworkRecipe;
use curve::Curve;

const CHECKPOINT: &str = "checkpoint.safetensors";

/// All that decides the weights on one thread, in words. Cached networks are filed under it.
pub(crate) fn describe(recipe: &Recipe) -> String {
    recipe.settings().iter().map(in_words).collect::<Vec<_>>().join(", ")
}

/// Such as `seed 1, not seed 2`, or `None` if the recipes train alike.
fn difference(found: &Recipe, wanted: &Recipe) -> Option<String> {
    let mut pairs = found.all_settings().into_iter().zip(wanted.all_settings());
    let (found, wanted) = pairs.find(|(found, wanted)| found != wanted)?;
    Some(format!("{}, not {}", in_words(&found), in_words(&wanted)))
}

fn in_words((name, text): &(&str, String)) -> String {
    format!("{name} {text}")
}

/// How much of its budget a trainer has used, the whole of it, and what it counts.
fn progress(trainer: &Trainer) -> (u64, u64, &'static str) {
    match trainer.recipe().moves {
        Some(budget) => (trainer.moves().min(budget), budget, "moves"),
        None => (trainer.episodes(), trainer.recipe().episodes, "episodes"),
    }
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
        let endgames = self.recipe.recipe.endgame;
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

    fn checkpoint(&self) -> PathBuf {
        self.folder.join(CHECKPOINT)
    }

    fn resume_or_start(&self) -> Result<Trainer> {
        let (path, wanted) = (self.checkpoint(), &self.recipe.recipe);
        if !path.exists() {
            return Trainer::new(wanted.clone(), available_memory()).map_err(Error::input);
        }
        let start_over = format!("to start over, delete {}", self.folder.display());
        let file = File::open(&path).map_err(Error::reading(&path))?;
        let trainer = Trainer::read_checkpoint(file, available_memory())
            .map_err(|cause| networks::refusal(&path, cause).with_help(&start_over))?;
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
        let (mut done, total, unit) = progress(trainer);
        let mut curve = Curve::open(curve_file(self.output), trainer.episodes())?;
        let counter = self.watch.counter(done, total, unit);
        let (mut saved_at, mut saving_took) = (Instant::now(), Duration::ZERO);
        while done < total {
            let scores = self.train_block(trainer)?;
            (done, ..) = progress(trainer);
            counter.report(done, total, &curve.record(trainer, &scores)?);

            let signal = self.watch.check();
            let is_due = saved_at.elapsed() >= self.schedule.interval(saving_took);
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
