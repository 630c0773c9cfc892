//! `lab train`: an n-tuple network from flags, or those of an experiment's recipes.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command};
use search::learning::{Recipe, Setting, SettingKind};

use crate::base::error::Result;
use crate::cli::arguments::thread_count;
use crate::cli::console::print_line;
use crate::cli::signals;
use crate::library::{Lab, TrainOptions, Trained, Trainee};

/// Train an n-tuple network by temporal differences
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab train --patterns small --moves 20000000 --out small.safetensors
  lab train --patterns 4x6 --moves 900000000 --threads 2 --out 4x6.safetensors
  lab train study.toml --network quick

After an interruption or a kill, the same command goes on from the last checkpoint.")]
pub(crate) struct Args {
    /// An experiment whose recipes to train, into the cache that its runs use
    #[arg(value_name = "NAME|FILE")]
    experiment: Option<String>,
    /// Train only this recipe of the experiment
    #[arg(long, value_name = "NAME", requires = "experiment", conflicts_with = "threads")]
    network: Option<String>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// More threads are faster, but only one gives the same weights each time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    #[arg(conflicts_with = "experiment")]
    threads: usize,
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

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let Args { experiment, network, recipe, threads, out, checkpoint_every, fresh } = args;
    let trainee = match experiment {
        Some(experiment) => Trainee::Configured { experiment, only: network },
        None => Trainee::Typed { settings: recipe.0, threads },
    };
    signals::cancel(&lab.watch)?;
    lab.train(trainee, &TrainOptions { out, fresh, checkpoint_every }, report)
}

fn report(Trained { network, weights, curve }: Trained) -> Result<()> {
    let lines = [
        format!("Weights  {}", weights.display()),
        format!("Curve    {}", curve.display()),
        format!("Recipe   {}", network.recipe()),
        format!("Hash     {}", network.hash()),
    ];
    print_line(lines.join("\n"))
}

/// The settings that were given. There is a flag for each setting of a recipe.
struct RecipeFlags(Vec<(&'static str, String)>);

impl clap::Args for RecipeFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Recipe::default().settings().iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RecipeFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |it: &Setting| Some((it.name, matches.get_one::<String>(it.name)?.clone()));
        Ok(Self(Recipe::default().settings().iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn flag(setting: &Setting) -> Arg {
    let flag =
        Arg::new(setting.name).long(&*setting.name.replace('_', "-").leak()).help(help(setting));
    let flag = flag.conflicts_with_all(["experiment", "network"]);
    match &setting.kind {
        SettingKind::Flag => flag.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        SettingKind::Whole => flag.value_name("N"),
        SettingKind::Number => flag.value_name("X").allow_negative_numbers(true),
        SettingKind::Text(names) if names.is_empty() => flag.value_name("TEXT"),
        SettingKind::Text(names) => {
            flag.value_name("NAME").value_parser(PossibleValuesParser::new(names))
        }
    }
}

/// With its default, and the other defaults that it has beside certain flags.
fn help(Setting { name, help, text, .. }: &Setting) -> String {
    let Some(usual) = text else { return help.to_string() };
    let others = [("--episodes", ("episodes", "1")), ("td", ("method", "td"))];
    let others = others.into_iter().filter_map(|(flag, given)| {
        let recipe = Recipe::new([given]).ok().filter(|_| given.0 != *name)?;
        recipe.get(name).filter(|other| other != usual).map(|it| format!("; with {flag}: {it}"))
    });
    format!("{help} [default: {usual}{}]", String::from_iter(others))
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    search::parse_duration(text).ok_or("write a time such as 30s or 10min")
}
