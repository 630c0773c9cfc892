//! Collecting a book from an agent's games.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use engine::{FourChance, Game, LargestTile, WideBoard};
use search::{Registry, Setup};
use xxhash_rust::xxh3::xxh3_64;

use super::game::Conditions;
use super::{Examined, Examiner, Machine, Pool};
use crate::base::error::{Error, Result};
use crate::base::files::{remove_if_present, replace, write_atomically};
use crate::base::text::{escape, human};
use crate::base::watch::Watch;
use crate::experiment::boards::{FOUR_CHANCE, HEADING, read_boards};
use crate::experiment::book::Book;
use crate::experiment::config::{BookRecipe, BookSource, Goal, Moment, Plan, Record};
use crate::experiment::folder::{BookEntry, Fingerprint, GameRecord};
use crate::experiment::resources::cache::{self, Found};

/// An agent that needs more games than this for each position is not worth waiting for.
const MOST_GAMES_A_POSITION: u64 = 100;
/// How often a position from before a loss is played, to see whether it is contested.
const TRIES: u64 = 6;
/// With no stage named, a game gives about so many positions: few enough to lie far apart.
const POSITIONS_A_GAME: u64 = 4;
/// The games that tell how long a game is.
const PILOT_GAMES: u64 = 8;

/// The fingerprint of the agent that collected a cached book, if that was not built in.
const AGENT_FILE: &str = "agent-1.json";

/// The book that a result folder has played so far.
#[derive(Clone, Copy)]
pub(crate) struct EarlierBook<'a> {
    pub(super) entry: &'a BookEntry,
    /// Whether the user says that a change of the recipe's agent is harmless.
    pub(super) is_vouched_for: bool,
}

/// The plan's start positions, if it has a book. A recipe is collected on first use.
pub(super) fn book_of(
    plan: &Plan,
    earlier: Option<EarlierBook>,
    registry: &Registry,
    machine: &Machine,
    watch: &Watch,
) -> Result<Option<Book>> {
    let mut book = match &plan.book {
        None => return Ok(None),
        Some(BookSource::File(file)) => Book::read(file, plan)?,
        Some(BookSource::Recipe(recipe)) => {
            let book = Collector::new(recipe, plan, machine, watch)?.cached(earlier, registry)?;
            book.check(plan).map_err(|error| error.at("the book"))?;
            book
        }
    };
    let is_shuffled = earlier.is_none_or(|earlier| earlier.entry.shuffled);
    book.seed = is_shuffled.then_some(plan.seed);
    Ok(Some(book))
}

/// Plays the games of one recipe.
pub(crate) struct Collector<'a> {
    recipe: &'a BookRecipe,
    /// Whole games of the recipe's agent.
    plan: Plan,
    setup: Setup,
    machine: Machine,
    watch: &'a Watch,
}

impl<'a> Collector<'a> {
    /// The `context` gives the rules, the folder of the agent's paths, and its network recipes.
    pub(crate) fn new(
        recipe: &'a BookRecipe,
        context: &Plan,
        machine: &Machine,
        watch: &'a Watch,
    ) -> Result<Self> {
        let plan = Plan {
            seed: recipe.seed,
            variants: vec![recipe.agent.clone()],
            goal: None,
            record: Record::Moves,
            ..context.clone()
        };
        machine.check_memory(&plan)?;
        let setup = machine.provide(&plan, recipe.agent.blueprint.needs(), watch)?;
        Ok(Self { recipe, plan, setup, machine: *machine, watch })
    }

    /// The book from the cache. One that is missing there, damaged, or from an agent that has
    /// changed since, is collected and stored.
    fn cached(&self, earlier: Option<EarlierBook>, registry: &Registry) -> Result<Book> {
        let Self { plan, setup, machine, watch, .. } = self;
        let folder = cache::entry(&format!("book-{:016x}", xxh3_64(self.identity().as_bytes())))?;
        let (file, agent_file) = (&folder.join("book.txt"), &folder.join(AGENT_FILE));
        let is_own = !self.recipe.agent.is_built_in(plan.rules);
        let examine = |stored: Option<&Fingerprint>| {
            Ok(Examiner { plan, registry, setup, machine, watch }.examine(|_| stored)?.remove(0))
        };
        let is_current = |book: &Book| -> Result<bool> {
            let stored = fs::read(agent_file).ok().and_then(|it| serde_json::from_slice(&it).ok());
            let played = earlier.filter(|earlier| earlier.entry.hash == book.hash());
            Ok(match stored {
                _ if played.is_some_and(|played| played.is_vouched_for) => true,
                Some(stored) => examine(Some(&stored))?.change.is_none(),
                None => played.is_some(),
            })
        };
        let read = || match self.read(file) {
            Found::Sound(book) if is_own && !is_current(&book)? => Ok(Found::Missing),
            found => Ok(found),
        };
        let build = || {
            watch.note(format!("Collecting the book once, into {}", file.display()));
            let examined = is_own.then(|| examine(None)).transpose()?;
            let book = self.collect()?;
            // In this order, no kill leaves a book beside the fingerprint of another agent.
            remove_if_present(agent_file)?;
            write_atomically(file, self.text(&book))?;
            if let Some(Examined { fingerprint, .. }) = examined {
                write_atomically(agent_file, serde_json::json!(fingerprint).to_string())?;
            }
            Ok(book)
        };
        cache::read_or_build(&folder, watch, read, build)
    }

    pub(crate) fn collect_into(&self, file: &Path) -> Result<()> {
        replace(file, self.watch, self.text(&self.collect()?))
    }

    /// The positions of the first games that give one, whichever thread played them.
    fn collect(&self) -> Result<Book> {
        let BookRecipe { agent, moment, positions: wanted, .. } = self.recipe;
        let (mut positions, mut played) = (Vec::new(), 0);
        let spacing = if matches!(moment, Moment::Any) { self.spacing()? } else { 1 };
        while let missing @ 1.. = wanted.saturating_sub(positions.len() as u64) {
            let count = positions.len() as u64;
            let allowed = (MOST_GAMES_A_POSITION * (count + 1)).saturating_sub(played);
            if allowed == 0 {
                let (name, games) = (&agent.name, human::counted(played, "game"));
                let fault = format!("`{name}` gave a position {moment} in {count} of {games}");
                return Err(
                    Error::input(fault).with_help("lower that number, or take a stronger agent")
                );
            }
            let games = (missing * (played + 1) / (count + 1)).clamp(1, allowed);
            positions.extend(self.positions_of(played..played + games, spacing)?);
            played += games;
        }
        positions.truncate(*wanted as usize);
        Ok(Book::new(positions))
    }

    /// One in so many unforced moves goes into a book with no stage.
    fn spacing(&self) -> Result<u64> {
        let count = |record: &GameRecord| Some(self.unforced(record).len() as u64);
        let moves: u64 = self.play(&self.plan, None, 0..PILOT_GAMES, count)?.iter().sum();
        Ok((moves / (PILOT_GAMES * POSITIONS_A_GAME)).max(1))
    }

    /// The positions of a game that had a choice of moves.
    fn unforced(&self, record: &GameRecord) -> Vec<WideBoard> {
        let mut game = Game::new(self.plan.rules, self.plan.seed, record.game);
        let before = |direction| {
            let board = (game.legal_moves().len() > 1).then(|| game.true_board());
            game.play(direction).expect("the game was played so");
            board
        };
        record.moves.iter().filter_map(before).collect()
    }

    fn positions_of(&self, games: Range<u64>, spacing: u64) -> Result<Vec<WideBoard>> {
        let Plan { rules, seed, .. } = self.plan;
        match self.recipe.moment {
            // Every move has the same chance, so a long game gives more positions than a short one.
            Moment::Any => {
                let drawn = self.play(&self.plan, None, games, |record| {
                    let lot = |place: u64| {
                        xxh3_64([seed, record.game, place].map(u64::to_le_bytes).as_flattened())
                    };
                    let mut drawn = Vec::from_iter((0..).map(lot).zip(self.unforced(record)));
                    drawn.retain(|(lot, _)| lot.is_multiple_of(spacing));
                    // A book may end inside a game, and must not favour its opening.
                    drawn.sort_by_key(|&(lot, _)| lot);
                    Some(drawn)
                })?;
                Ok(drawn.into_iter().flatten().map(|(_, board)| board).collect())
            }
            Moment::TileSum(sum) => {
                let plan = Plan { goal: Some(Goal::TileSum(sum)), ..self.plan.clone() };
                self.play(&plan, None, games, |record| {
                    let game = Game::from_board(rules, record.final_board, seed, record.game);
                    (!game.is_over()).then_some(record.final_board)
                })
            }
            Moment::BeforeLoss(moves) => {
                let positions = self.play(&self.plan, None, games, |record| {
                    let mut game = Game::new(rules, seed, record.game);
                    let earlier = record.moves.count().checked_sub(moves as usize)?;
                    for direction in record.moves.iter().take(earlier) {
                        game.play(direction).expect("the game was played so");
                    }
                    Some(game.true_board())
                })?;
                self.contested(Book::new(positions), 2 * moves)
            }
        }
    }

    /// The positions from which the agent lasts so many `moves` only now and then. A position that
    /// is safe, or lost whatever one plays, cannot tell two agents apart.
    fn contested(&self, book: Book, moves: u64) -> Result<Vec<WideBoard>> {
        // On a seed of their own, so that an experiment does not repeat the tries that chose its book.
        let plan =
            Plan { goal: Some(Goal::Moves(moves)), seed: !self.plan.seed, ..self.plan.clone() };
        let tries = 0..TRIES * book.positions.len() as u64;
        let survived = |record: &GameRecord| (record.success == Some(true)).then_some(record.game);
        let mut survivals = vec![0; book.positions.len()];
        for game in self.play(&plan, Some(&book), tries, survived)? {
            survivals[game as usize % book.positions.len()] += 1;
        }
        let counted = book.positions.into_iter().zip(survivals);
        Ok(counted.filter(|(_, count)| (1..=TRIES / 2).contains(count)).map(|it| it.0).collect())
    }

    /// What `pick` takes from each of the games, in game order.
    fn play<T>(
        &self,
        plan: &Plan,
        book: Option<&Book>,
        games: Range<u64>,
        pick: impl Fn(&GameRecord) -> Option<T>,
    ) -> Result<Vec<T>> {
        let conditions = Conditions { plan, book, setup: &self.setup, judge: None };
        let pool = Pool::new(plan, vec![conditions], self.machine.threads(), self.watch)?;
        let mut counter = self.watch.counter(games.start, games.end, "games");
        let mut picked = BTreeMap::new();
        pool.play(games.map(|game| (&self.recipe.agent, game)), &mut counter, |bundles| {
            let records = bundles.iter().flat_map(|bundle| &bundle.games);
            picked.extend(records.filter_map(|record| Some((record.game, pick(record)?))));
            Ok(())
        })?;
        Ok(picked.into_values().collect())
    }

    fn read(&self, file: &Path) -> Found<Book> {
        if !file.exists() {
            return Found::Missing;
        }
        let book = read_boards(file, self.plan.rules).map(Book::new);
        // The heading holds the hash, so the text is the same only if every position is.
        match book
            .ok()
            .filter(|book| fs::read(file).is_ok_and(|text| text == self.text(book).as_bytes()))
        {
            Some(book) => Found::Sound(book),
            None => Found::Damaged(format!("{} is damaged", file.display())),
        }
    }

    fn text(&self, book: &Book) -> String {
        let BookRecipe { agent, moment, seed, .. } = self.recipe;
        let (spec, size) = (escape::terminal(&agent.spec.to_string()), self.plan.rules.size);
        let chance = self.unusual_chance();
        let heading = format!(
            "{HEADING} of {size} positions{chance} {moment}, with the hash {}.\n\
             # They come from games of {spec} on seed {seed}.\n",
            book.hash()
        );
        heading + &String::from_iter(book.positions.iter().map(|board| format!("{board}\n")))
    }

    fn unusual_chance(&self) -> String {
        match self.plan.rules.four_chance {
            FourChance::STANDARD => String::new(),
            chance => format!("{FOUR_CHANCE}{chance}"),
        }
    }

    /// It holds the agent as it was asked for, so a book outlasts a change of the agent's defaults.
    fn identity(&self) -> String {
        let BookRecipe { agent, moment, positions, seed } = self.recipe;
        let moment = match moment {
            Moment::Any => "any".to_owned(),
            Moment::TileSum(sum) => sum.to_string(),
            Moment::BeforeLoss(moves) => format!("{moves} before a loss"),
        };
        let mut networks = Vec::from_iter(self.setup.networks().map(|(_, it)| it.hash()));
        networks.sort_unstable();
        // Another project may have an agent of its own under the same name.
        let is_own = !agent.is_built_in(self.plan.rules);
        let folder = self.plan.source.directory().canonicalize().ok().filter(|_| is_own);
        let (size, spec, folder) = (self.plan.rules.size, &agent.spec, folder.unwrap_or_default());
        let (networks, folder) = (networks.join(" "), folder.display());
        let chance = self.unusual_chance();
        let wide =
            if self.plan.rules.largest_tile == LargestTile::Tile32768 { "" } else { " to 65536" };
        format!(
            "book 1, {size}{wide}{chance}, {moment}, {positions}, {seed}, {spec}, {networks}, {folder}"
        )
    }
}
