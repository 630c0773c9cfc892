//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use engine::{Backend, FourChance, Game, LargestTile, Rules, Size, WideBoard};
use search::endgame::TableSet;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::library::{CompareOptions, Config, Lab, TreeFile};

/// The agent that is asked when the user names none.
pub(crate) const ADVISOR: &str = "best";
const BACKENDS: [(Backend, &str, &str); 3] =
    [(Backend::Auto, "auto", ""), (Backend::Avx2, "avx2", ""), (Backend::Portable, "portable", "")];

/// The arguments that choose an experiment and change its values.
#[derive(clap::Args)]
pub(crate) struct ExperimentArgs {
    /// A name from `lab list`, or a TOML file
    #[arg(value_name = "NAME|FILE")]
    experiment: String,
    /// Games for each agent, in place of the config's
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The seed of the spawns, in place of the config's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Replace any value of the config, as in agents.uct.exploration=0.3
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl ExperimentArgs {
    pub(crate) fn config(&self) -> Result<Config> {
        let mut config = Config::named(&self.experiment)?;
        (config.overrides.games, config.overrides.seed) = (self.games, self.seed);
        config.overrides.settings.clone_from(&self.set);
        Ok(config)
    }
}

/// The arguments that say how to use this machine.
#[derive(clap::Args)]
pub(crate) struct MachineArgs {
    /// Games to play at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// The instructions that play rollouts; all give the same games
    #[arg(long, default_value = "auto", value_parser = choice(BACKENDS))]
    backend: Backend,
}

impl MachineArgs {
    pub(crate) fn apply(&self, lab: Lab) -> Lab {
        lab.with_threads(self.threads).with_backend(self.backend)
    }
}

/// The arguments that say how files of games are read.
#[derive(clap::Args)]
pub(crate) struct ReadingArgs {
    /// Join the games of agents that have the same name in several inputs, such as seeds
    #[arg(long)]
    pool: bool,
    /// Pool these agents though their code differs. Where their play does, they count as trainings
    #[arg(long, value_name = "AGENT,...", requires = "pool")]
    vouch: Vec<String>,
    /// Include the agents that have been dropped from a run's config
    #[arg(long)]
    dropped: bool,
    /// Name the files' column for one of the lab's, as in score=r. May be repeated
    #[arg(long, value_name = "OURS=THEIRS", value_parser = renaming)]
    column: Vec<(String, String)>,
}

impl ReadingArgs {
    pub(crate) fn options(&self) -> CompareOptions {
        CompareOptions {
            pool: self.pool,
            vouch: self.vouch.clone(),
            dropped: self.dropped,
            columns: self.column.clone(),
            ..CompareOptions::default()
        }
    }
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let names = text.split_once('=').ok_or("write the lab's name, `=` and the file's: score=r")?;
    Ok((names.0.into(), names.1.into()))
}

/// The arguments that choose the rules of the game.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct RuleArgs {
    /// The size of the board
    #[arg(long, value_name = "WxH", default_value_t)]
    size: Size,
    /// The chance that a spawn is a 4, from 0 to 1
    #[arg(long, value_name = "P", default_value_t, allow_negative_numbers = true)]
    four_chance: FourChance,
    /// 32768 keeps two 32768s from merging
    #[arg(long, value_name = "TILE", default_value_t = Rules::STANDARD.largest_tile)]
    largest_tile: LargestTile,
}

impl RuleArgs {
    pub(crate) fn rules(self) -> Rules {
        Rules::from(self.size)
            .with_four_chance(self.four_chance)
            .with_largest_tile(self.largest_tile)
    }

    /// Reads the value of `--board`.
    pub(crate) fn board(self, text: &str) -> Result<WideBoard> {
        let board = WideBoard::parse(text, self.rules());
        board.map_err(|cause| Error::input(cause).at("--board"))
    }

    /// Game 0 of an experiment with this seed, from `board` or else from the opening.
    pub(crate) fn game(self, board: Option<WideBoard>, seed: u64) -> Game {
        let from = |board| Game::from_board(self.rules(), board, seed, 0);
        board.map_or_else(|| Game::new(self.rules(), seed, 0), from)
    }
}

/// The arguments that ask for a search tree.
#[derive(clap::Args)]
pub(crate) struct TreeArgs {
    /// Write the agent's search tree to an .html, .json, .dot or .svg file
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// How many of the tree's most visited nodes to write [default: 30, or 2000 on a page]
    #[arg(long, value_name = "N", requires = "tree")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    tree_nodes: Option<u16>,
}

impl TreeArgs {
    /// The file to write, if any. It may be none of the command's `inputs`.
    pub(crate) fn file(&self, inputs: &[&Path]) -> Result<Option<TreeFile>> {
        self.tree.as_deref().map(|path| TreeFile::new(path, inputs)).transpose()
    }

    pub(crate) fn nodes(&self) -> usize {
        let extension = self.tree.as_deref().and_then(Path::extension).unwrap_or_default();
        self.tree_nodes
            .unwrap_or(if extension.eq_ignore_ascii_case("html") { 2000 } else { 30 })
            .into()
    }
}

/// Reads the value of `--threads`.
pub(crate) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=limits::THREADS as u64)
}

/// Reads the name of a set of endgame tables.
pub(crate) fn table_set() -> impl TypedValueParser<Value = TableSet> {
    choice(TableSet::ALL.iter().map(|&set| (set, set.name(), "")))
}

/// Reads one of a few values, each of which comes with its name and any help.
pub(crate) fn choice<T: Copy + Send + Sync + 'static>(
    known: impl IntoIterator<Item = (T, &'static str, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    let known = Vec::from_iter(known);
    let names = known.iter().map(|&(_, name, help)| match help {
        "" => PossibleValue::new(name),
        _ => PossibleValue::new(name).help(help),
    });
    PossibleValuesParser::new(names).try_map(move |name| {
        known.iter().find(|it| it.1 == name).map(|it| it.0).ok_or("there is no such value")
    })
}
