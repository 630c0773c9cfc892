//! Finding the best settings in a sweep: CMA-ES over its ranges, a race among its lists, and then a
//! match against the user's own settings.
//!
//! Each stage has games of its own. With `games` as N, the race plays the first N, the match the
//! next N, and each generation of CMA-ES some of those after that.

mod evolution;
mod race;
mod saved;
mod trials;

use std::collections::HashSet;

use search::{Need, Registry, suggest};

pub(crate) use self::trials::Standing;
use self::{evolution::Evolution, saved::SavedGames, trials::Trials};
use crate::base::error::{Error, Result};
use crate::base::metric::Metric;
use crate::base::stats::Moments;
use crate::base::text::human;
use crate::base::watch::Watch;
use crate::experiment::book::Book;
use crate::experiment::config::{BookRecipe, BookSource, Plan, Space, Variant, trainings};
use crate::experiment::runner::{Examiner, Machine, Pool, Prepared};

/// The winner has had luck on the games that chose it, so a run of the same config must play others.
const OWN_SEEDS: u64 = 1 << 63;
/// A point of CMA-ES plays this part of `games`. The search averages the noise over many points.
const POINTS_A_MATCH: u64 = 4;

pub(crate) struct Tuning<'a> {
    /// One of a plan's [parts](Plan::parts).
    pub(crate) plan: &'a Plan,
    pub(crate) registry: &'a Registry,
    pub(crate) machine: &'a Machine,
    /// The one table to tune, if not all that have a sweep.
    pub(crate) table: Option<&'a str>,
    pub(crate) metric: Metric,
    pub(crate) generations: u64,
    /// Whether to drop the games that an interrupted tuning saved.
    pub(crate) fresh: bool,
    /// The tables that play as they did in those games, by the user's word.
    pub(crate) vouch: &'a [String],
    pub(crate) watch: &'a Watch,
}

/// What came of tuning one table.
pub(crate) struct Outcome {
    /// The number of variants in the race.
    pub(crate) entrants: usize,
    pub(crate) has_ranges: bool,
    /// On fresh games.
    pub(crate) winner: Standing,
    /// The starting settings on the same games, unless they are the winner.
    pub(crate) start: Option<Standing>,
}

impl Tuning<'_> {
    /// Tunes each table, and hands its outcome to `report` at once.
    pub(crate) fn run(&self, mut report: impl FnMut(Outcome) -> Result<()>) -> Result<()> {
        let Self { registry, machine, watch, metric, .. } = *self;
        let tables = self.tables()?;
        // Nothing is trained for the other tables, and the memory must hold either end of a range.
        let (mut variants, mut seen) = (Vec::new(), HashSet::new());
        for spaces in &tables {
            let corners = spaces.iter().map(Space::corners).collect::<Result<Vec<_>>>()?.concat();
            if Variant::budgets_differ(&corners) {
                let table = spaces[0].table();
                watch.warn(format!("the budgets of `{table}` differ, which favours the largest"));
            }
            variants.push(spaces[0].starting_settings(&corners[0])?);
            variants.extend(corners);
        }
        variants.retain(|variant| seen.insert((variant.table.clone(), variant.identity())));
        let variants =
            trainings::expand(&variants, 1, &self.plan.networks, self.plan.rules, registry)?;
        self.plan.only(self.vouch)?;
        let mut plan = Plan { variants, seed: self.plan.seed ^ OWN_SEEDS, ..self.plan.clone() };
        check_metric(&plan, metric)?;
        machine.check_memory(&plan)?;
        // In a study only another position is a fresh game, so each stage needs its own.
        let has_ranges = tables.iter().flatten().any(Space::has_ranges);
        let generations = if has_ranges { self.generations } else { 0 };
        let needed =
            generations.saturating_mul(self.games_a_point()).saturating_add(2 * plan.games);
        if let (Some(_), Some(BookSource::Recipe(recipe))) = (&plan.reference, &mut plan.book) {
            recipe.positions = needed.min(*BookRecipe::POSITIONS.end());
            recipe.seed ^= OWN_SEEDS;
        }
        let prepared = Prepared::new(plan, None, registry, machine, watch)?;
        let Prepared { plan, setup, book, judge } = &prepared;
        let positions = judge.as_ref().and(book.as_ref()).map(|book| book.positions.len() as u64);
        if let Some(positions) = positions.filter(|&positions| positions < needed) {
            let problem =
                format!("tuning this study takes {needed} positions, and the book has {positions}");
            return Err(Error::input(problem).with_help("lower --games, or take a larger book"));
        }
        let saved = SavedGames::open(&identity(&prepared, metric), self.fresh, watch);
        saved.check_agents(&Examiner { plan, registry, setup, machine, watch }, self.vouch)?;

        let mut trials = Trials {
            pool: Pool::new(plan, vec![prepared.conditions()], machine.threads(), watch)?,
            registry,
            metric,
            book: book.as_ref(),
            saved,
            watch,
        };
        for spaces in &tables {
            report(self.tune(spaces, &mut trials)?)?;
        }
        trials.saved.discard()
    }

    /// The spaces of each table that is to be tuned.
    fn tables(&self) -> Result<Vec<Vec<Space<'_>>>> {
        let spaces = |table| Space::all_of(table, self.plan.rules, self.registry);
        let tables = self.plan.tables.iter().filter(|table| table.is_for_tuning);
        let mut tables = tables.map(spaces).collect::<Result<Vec<_>>>()?;
        tables.retain(|spaces| spaces.len() > 1 || spaces[0].has_ranges());
        if tables.is_empty() {
            let help = "give an agent a list such as sweep.exploration = [0.5, 1], or a range \
                        such as sweep.exploration = { from = 0.1, to = 2 }";
            return Err(Error::input("no agent has a sweep to tune").with_help(help));
        }
        let Some(name) = self.table else { return Ok(tables) };
        let advice = suggest(name, tables.iter().map(|spaces| spaces[0].table()));
        tables.retain(|spaces| spaces[0].table() == name);
        if tables.is_empty() {
            return Err(Error::input(format!("no agent named `{name}` has a sweep; {advice}")));
        }
        Ok(tables)
    }

    fn tune(&self, spaces: &[Space], trials: &mut Trials) -> Result<Outcome> {
        let games = self.plan.games;
        let field = spaces.iter().map(|space| self.evolve(space, trials)).collect::<Result<_>>()?;
        let winner = race::winner(trials, field, games)?;

        self.watch.note(format!("Confirming {} on fresh games", winner.name));
        let start = spaces[0].starting_settings(&winner)?;
        let is_new = start.identity() != winner.identity();
        let mut standings = trials.play(&[winner, start], games..2 * games)?;
        let start = standings.pop().filter(|_| is_new);
        let has_ranges = spaces.iter().any(Space::has_ranges);
        Ok(Outcome { entrants: spaces.len(), has_ranges, winner: standings.remove(0), start })
    }

    fn games_a_point(&self) -> u64 {
        (self.plan.games / POINTS_A_MATCH).max(race::FEWEST_GAMES)
    }

    /// The best variant of a space, by CMA-ES if it has more than one.
    fn evolve(&self, space: &Space, trials: &mut Trials) -> Result<Variant> {
        if !space.has_ranges() {
            return space.variant(&[]);
        }
        let games = self.games_a_point();
        let mut evolution = Evolution::new(space.start(), self.plan.seed);
        for generation in 1..=self.generations {
            let points = evolution.ask()?;
            let variants = points.iter().map(|point| space.variant(point));
            let first = 2 * self.plan.games + (generation - 1) * games;
            let standings =
                trials.play(&variants.collect::<Result<Vec<_>>>()?, first..first + games)?;
            evolution.tell(standings.iter().map(|standing| trials.merit(standing)).collect())?;

            let means =
                Moments::of(standings.iter().map(|standing| standing.observations.moments.mean));
            self.watch.note(format!(
                "Generation {generation} of {}: mean {} {} over {} points of {games} games; best so far: {}",
                self.generations,
                self.metric.name(),
                means.map(Moments::estimate).map(human::estimate).unwrap_or_default(),
                points.len(),
                space.variant(&evolution.best())?.name,
            ));
        }
        space.variant(&evolution.best())
    }
}

fn check_metric(plan: &Plan, metric: Metric) -> Result<()> {
    match metric {
        Metric::Regret if plan.reference.is_some() => Ok(()),
        _ if plan.reference.is_some() => Err(Error::input("a study can be tuned only by regret")),
        Metric::Regret if !plan.needs().contains(&Need::Solution) => {
            let message =
                format!("regret needs a solved board, and {} is too large", plan.rules.size);
            Err(Error::input(message).with_help("add --set size=3x3"))
        }
        Metric::Success if plan.goal.is_none() => Err(Error::input("success needs a `goal`")
            .with_help("add a line such as goal = { tile = 2048 } to the config")),
        _ => Ok(()),
    }
}

/// All that decides the value of a game, beside its agent and its number.
fn identity(Prepared { plan, setup, book, judge }: &Prepared, metric: Metric) -> String {
    let mut networks = Vec::from_iter(setup.networks().map(|(name, it)| (name, it.hash())));
    networks.sort();
    let judged = judge.as_ref().map(|judge| &judge.entry.hash);
    let game = (plan.seed, plan.rules, plan.goal, book.as_ref().map(Book::hash), judged);
    let tables = Vec::from_iter(plan.variants.iter().map(Variant::identity));
    let place = plan.source.directory().canonicalize().ok();
    format!("{:?}", (env!("BUILD_COMMIT"), place, game, metric, networks, tables))
}
