//! `lab train`: an n-tuple network from flags, or those of an experiment's recipes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use search::endgame::TableSet;
use search::learning::{Method, Network, Patterns, Recipe, Reward};

use crate::base::error::{Error, Result};
use crate::cli::arguments::{table_set, thread_count};
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::experiment::config::{NetworkRecipe, Source, find_recipe};
use crate::experiment::resources::networks;
use crate::experiment::resources::training::{
    Output, Schedule, curve_file, describe, train_to_file,
};
use crate::library::Lab;

const DEFAULT_MOVES: u64 = 150_000_000;
/// What a command that named no budget trained in version 0.1. Such a training is carried on.
const FORMER_DEFAULT_EPISODES: u64 = 100_000;

/// Train an n-tuple network by temporal differences
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab train --patterns small --moves 20000000 --out small.safetensors
  lab train --patterns 4x6 --moves 900000000 --threads 2 --out 4x6.safetensors
  lab train study.toml --network quick

After an interruption or a kill, the same command goes on from the last checkpoint.")]
pub(crate) struct Args {
    /// An experiment whose recipes to train, into the cache that its runs use
    #[arg(value_name = "NAME|FILE", conflicts_with = "RecipeFlags")]
    experiment: Option<String>,
    /// Train only this recipe of the experiment
    #[arg(long, value_name = "NAME", requires = "experiment", conflicts_with = "RecipeFlags")]
    network: Option<String>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// The weights file to write. The learning curve goes beside it
    #[arg(long, value_name = "FILE", required_unless_present = "experiment")]
    out: Option<PathBuf>,
    /// The time between checkpoints, such as 30s [default: 10min, or more on a slow disk]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    checkpoint_every: Option<Duration>,
    /// Discard the weights and any checkpoint at --out, and start over
    #[arg(long, requires = "out")]
    fresh: bool,
}

#[derive(clap::Args)]
struct RecipeFlags {
    /// `small`, `4x6`, `8x6`, or your own as hex cell numbers, such as '0123 4567'
    #[arg(long, default_value = "4x6")]
    patterns: Patterns,
    /// Learn from this many moves, restarts included, by the recommended recipe [default: 150000000]
    #[arg(long, value_name = "N", conflicts_with = "episodes")]
    moves: Option<u64>,
    /// Learn from this many games instead, by the plain recipe
    #[arg(long, value_name = "N")]
    episodes: Option<u64>,
    /// `tc` for temporal coherence, or `td` for temporal differences at a fixed rate
    #[arg(long, default_value = "tc")]
    method: Method,
    /// The learning rate [default: 1; plain: 2; with `td`: 0.1]
    #[arg(long, allow_negative_numbers = true)]
    rate: Option<f64>,
    /// The last share of the budget, over which the rate falls to zero [default: 0.2; plain: 0]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    cooling: Option<f64>,
    /// How much of a target comes from the next target, from 0 to 1 [default: 0.5; with `td`: 0]
    #[arg(long, allow_negative_numbers = true)]
    lambda: Option<f64>,
    /// What a move earns: a `constant`, or its `score` [default: constant; plain: score]
    #[arg(long)]
    reward: Option<Reward>,
    /// From this tile up, show the network boards with their large tiles halved; 0 is never
    /// [default: 4096; plain: 0]
    #[arg(long, value_name = "TILE")]
    downgrade: Option<u32>,
    /// How often to take a game up again, from the middle of the stretch just played
    /// [default: 2; plain: 0]
    #[arg(long, value_name = "N")]
    restarts: Option<u32>,
    /// Whether a target takes the next value after its update [default: true; plain: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    corrected: Option<bool>,
    /// Whether the lines and squares within the patterns learn too [default: true; plain: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    redundant: Option<bool>,
    /// Let these exact tables play where they apply, so that the network learns to lead into them
    #[arg(long, value_name = "SET", value_parser = table_set())]
    endgame: Option<TableSet>,
    /// Seeds the spawns of the training games
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// More threads are faster, but only one gives the same weights each time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: usize,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let source = args.experiment.as_deref().map(Source::find).transpose()?;
    let input = source.as_ref().and_then(|source| source.file.as_deref());
    let output = args.out.as_deref().map(|path| Output { path, fresh: args.fresh, input });
    let recipes = match &source {
        Some(source) => recipes_of(source, args.network.as_deref())?,
        None => {
            let kept = output.as_ref().and_then(Output::kept_recipe);
            vec![(String::new(), args.recipe.checked(kept)?)]
        }
    };
    if output.is_some() && recipes.len() > 1 {
        return Err(Error::input("--out takes one network").with_help("choose it with --network"));
    }
    let schedule = Schedule { every: args.checkpoint_every, on_signal: true };
    let watch = lab.watch;
    signals::cancel(&watch)?;
    recipes.iter().try_for_each(|(name, recipe)| match &output {
        Some(output) => report(&train_to_file(recipe, output, schedule, &watch)?, output.path),
        None => {
            let network = networks::cached(name, recipe, schedule, &watch)?;
            report(&network, &networks::cache_file(recipe)?)
        }
    })
}

impl RecipeFlags {
    /// `kept` is the recipe of what is at `--out` already.
    fn checked(self, kept: Option<Recipe>) -> Result<NetworkRecipe> {
        let is_former_default =
            |kept: Recipe| kept.moves.is_none() && kept.episodes == FORMER_DEFAULT_EPISODES;
        let mut recipe = match (self.moves, self.episodes) {
            (_, Some(episodes)) => Recipe::new(self.patterns, episodes),
            (None, None) if kept.is_some_and(is_former_default) => {
                Recipe::new(self.patterns, FORMER_DEFAULT_EPISODES)
            }
            (moves, None) => Recipe::for_moves(self.patterns, moves.unwrap_or(DEFAULT_MOVES)),
        };
        (recipe.method, recipe.seed, recipe.endgame) = (self.method, self.seed, self.endgame);
        (recipe.rate, recipe.lambda) = (self.rate, self.lambda);
        recipe.cooling = self.cooling.unwrap_or(recipe.cooling);
        recipe.reward = self.reward.unwrap_or(recipe.reward);
        recipe.downgrade = self.downgrade.or(recipe.downgrade).filter(|&tile| tile != 0);
        recipe.restarts = self.restarts.unwrap_or(recipe.restarts);
        recipe.corrected = self.corrected.unwrap_or(recipe.corrected);
        recipe.redundant = self.redundant.unwrap_or(recipe.redundant);
        recipe.check().map_err(Error::input)?;
        Ok(NetworkRecipe::new(recipe, self.threads))
    }
}

fn recipes_of(source: &Source, only: Option<&str>) -> Result<Vec<(String, NetworkRecipe)>> {
    let recipes = source.recipes()?;
    match only {
        Some(name) => Ok(vec![(name.to_owned(), find_recipe(&recipes, name)?.clone())]),
        None if recipes.is_empty() => {
            let place = source.file.as_deref().unwrap_or(source.name.as_ref()).display();
            Err(Error::input("there is no `[networks.NAME]` recipe to train").at(place))
        }
        None => Ok(recipes.into_iter().collect()),
    }
}

fn report(network: &Network, path: &Path) -> Result<()> {
    let lines = [
        format!("Weights  {}", path.display()),
        format!("Curve    {}", curve_file(path).display()),
        format!("Recipe   {}", describe(network.recipe())),
        format!("Hash     {}", network.hash()),
    ];
    print_line(lines.join("\n"))
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    search::parse_duration(text).ok_or("write a time such as 30s or 10min")
}
