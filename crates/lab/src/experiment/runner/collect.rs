//! Collecting a book from an agent's games.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use engine::{Game, LargestTile, WideBoard};
use search::{Need, Setup};
use xxhash_rust::xxh3::xxh3_64;

use super::{Machine, Pool};
use crate::base::error::{Error, Result};
use crate::base::files::{replace, write_atomically};
use crate::base::text::{escape, human};
use crate::base::watch::Watch;
use crate::experiment::boards::read_boards;
use crate::experiment::book::Book;
use crate::experiment::config::{BookRecipe, BookSource, Goal, Moment, Plan};
use crate::experiment::folder::GameRecord;
use crate::experiment::resources::cache::{self, Found};

/// An agent that needs more games than this for each position is not worth waiting for.
const MOST_GAMES_A_POSITION: u64 = 100;
/// How often a position from before a loss is played, to see whether it is contested.
const TRIES: u64 = 6;

impl Machine {
    /// The plan's start positions, if it has a book. A recipe is built on first use.
    pub(crate) fn book(&self, plan: &Plan, watch: &Watch) -> Result<Option<Book>> {
        match &plan.book {
            None => Ok(None),
            Some(BookSource::File(file)) => Book::read(file, plan).map(Some),
            Some(BookSource::Recipe(recipe)) => {
                let book = Collector::new(recipe, plan, self, watch)?.cached()?;
                book.check(plan).map_err(|error| error.at("the book"))?;
                Ok(Some(book))
            }
        }
    }
}

/// Plays the games of one recipe.
pub(crate) struct Collector<'a> {
    recipe: &'a BookRecipe,
    /// Whole games of the recipe's agent.
    plan: Plan,
    setup: Setup,
    threads: usize,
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
            largest_tile: context.largest_tile,
            source: context.source.clone(),
            networks: context.networks.clone(),
            ..Plan::of_agent(recipe.agent.clone(), context.size)
        };
        machine.check_memory(&plan)?;
        let setup = machine.provide(&plan, recipe.agent.blueprint.needs(), watch)?;
        Ok(Self { recipe, plan, setup, threads: machine.threads(), watch })
    }

    /// The book from the cache. One that is missing there, or damaged, is collected and stored.
    fn cached(&self) -> Result<Book> {
        let folder = cache::entry(&format!("book-{:016x}", xxh3_64(self.identity().as_bytes())))?;
        let file = &folder.join("book.txt");
        let build = || {
            self.watch.note(format!("Collecting the book once, into {}", file.display()));
            let book = self.collect()?;
            write_atomically(file, self.text(&book)).map(|()| book)
        };
        cache::read_or_build(&folder, self.watch, || Ok(self.read(file)), build)
    }

    pub(crate) fn collect_into(&self, file: &Path) -> Result<()> {
        replace(file, self.watch, self.text(&self.collect()?))
    }

    /// The positions of the first games that give one, whichever thread played them.
    fn collect(&self) -> Result<Book> {
        let BookRecipe { agent, moment, positions: wanted, .. } = self.recipe;
        let (mut positions, mut played) = (Vec::new(), 0);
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
            let games = (missing * (played + 1) / (count + 1)).min(allowed);
            positions.extend(self.positions_of(played..played + games)?);
            played += games;
        }
        positions.truncate(*wanted as usize);
        Ok(Book::new(positions))
    }

    fn positions_of(&self, games: Range<u64>) -> Result<Vec<WideBoard>> {
        let Plan { size, seed, largest_tile, .. } = self.plan;
        match self.recipe.moment {
            Moment::TileSum(sum) => {
                let plan = Plan { goal: Some(Goal::TileSum(sum)), ..self.plan.clone() };
                self.play(&plan, None, games, |record| {
                    let game = Game::from_wide_board(size, record.final_board, seed, record.game);
                    (!game.with_largest_tile(largest_tile).is_over()).then_some(record.final_board)
                })
            }
            Moment::BeforeLoss(moves) => {
                let positions = self.play(&self.plan, None, games, |record| {
                    let mut game =
                        Game::new(size, seed, record.game).with_largest_tile(largest_tile);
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
        let pool = Pool::new(plan, &self.setup, self.threads, self.watch)?.with_book(book);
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
        let book = read_boards(file, self.plan.size, self.plan.largest_tile).map(Book::new);
        // The heading holds the hash, so the text is the same only if every position is.
        match book
            .ok()
            .filter(|book| std::fs::read(file).is_ok_and(|text| text == self.text(book).as_bytes()))
        {
            Some(book) => Found::Sound(book),
            None => Found::Damaged(format!("{} is damaged", file.display())),
        }
    }

    fn text(&self, book: &Book) -> String {
        let BookRecipe { agent, moment, seed, .. } = self.recipe;
        let (spec, size) = (escape::terminal(&agent.spec.to_string()), self.plan.size);
        let heading = format!(
            "{HEADING} of {size} positions {moment}, with the hash {}.\n\
             # They come from games of {spec} on seed {seed}.\n",
            book.hash()
        );
        heading + &String::from_iter(book.positions.iter().map(|board| format!("{board}\n")))
    }

    /// It holds the agent as it was asked for, so a book outlasts a change of the agent's defaults.
    fn identity(&self) -> String {
        let BookRecipe { agent, moment, positions, seed } = self.recipe;
        let moment = match moment {
            Moment::TileSum(sum) => sum.to_string(),
            Moment::BeforeLoss(moves) => format!("{moves} before a loss"),
        };
        let mut networks = Vec::from_iter(self.setup.networks().map(|(_, it)| it.hash()));
        networks.sort_unstable();
        let has_program = agent.blueprint.needs().contains(&Need::Program);
        let folder = self.plan.source.directory().canonicalize().ok().filter(|_| has_program);
        let (size, spec, folder) = (self.plan.size, &agent.spec, folder.unwrap_or_default());
        let (networks, folder) = (networks.join(" "), folder.display());
        let wide = if self.plan.largest_tile == LargestTile::default() { "" } else { " to 65536" };
        format!("book 1, {size}{wide}, {moment}, {positions}, {seed}, {spec}, {networks}, {folder}")
    }
}

/// How a book that the lab wrote begins.
pub(crate) const HEADING: &str = "# A 2048 book";
