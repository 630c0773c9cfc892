//! An experiment with every value checked and every sweep expanded.

use std::collections::HashSet;
use std::mem;

use engine::Rules;
use search::{Need, Registry, solver, suggest};

use super::arenas::Arena;
use super::document::Node;
use super::networks::{self, Recipes};
use super::rules;
use super::source::text_at;
use super::sweep::Sweep;
use super::{
    BookRecipe, BookSource, Goal, Overrides, Record, Source, Stop, Variant, agents, study,
    trainings,
};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::human;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SEED: u64 = 1;

/// A plan that sweeps the game has the rules, the book, the reference and the networks of its first
/// arena. Whatever depends on those works on its [parts](Plan::parts).
#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub(crate) source: Source,
    pub(crate) overrides: Overrides,
    pub(crate) description: String,
    /// For each variant. With `stop`, the most that it may play.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    /// The swept rules of this part, such as `four_chance=0.5`. Empty if the game is not swept.
    pub(crate) arena: String,
    /// The plan of each arena, whose variants are kept here instead. Empty in a part.
    pub(crate) arenas: Vec<Self>,
    pub(crate) rules: Rules,
    pub(crate) book: Option<BookSource>,
    pub(crate) goal: Option<Goal>,
    /// The agent that judges each decision, if this is a study.
    pub(crate) reference: Option<Variant>,
    pub(crate) stop: Option<Stop>,
    pub(crate) record: Record,
    /// The `[agents.NAME]` tables, with what they inherit.
    pub(crate) tables: Vec<Sweep>,
    pub(crate) variants: Vec<Variant>,
    pub(crate) networks: Recipes,
    /// The `[figures]` table, which is not checked here.
    pub(crate) figures: Option<Node>,
}

impl Plan {
    pub(crate) fn new(source: Source, overrides: &Overrides, registry: &Registry) -> Result<Self> {
        let document = source.document(overrides)?;
        let mut plan = Self::read(source, overrides, &document, None, registry)?;
        let mut axes = plan.tables.iter().flat_map(|table| &table.axes);
        if let Some(axis) = axes.find(|axis| axis.continuous().is_some()) {
            let help = "add `steps = 5` to play five values, or search it with `lab tune`";
            let message = format!("the range of `{}` has no `steps`", axis.path);
            return Err(axis.place.refuse(message).with_help(help));
        }
        plan.stop = document.optional("stop", |node| Stop::read(node, &plan.variants))?;
        Ok(plan)
    }

    /// The plan as its `[tune]` table changes it. Its sweeps may hold continuous ranges, of which
    /// its variants have the middle, and it has no `stop`.
    pub(crate) fn for_tuning(
        source: Source,
        overrides: &Overrides,
        registry: &Registry,
    ) -> Result<Self> {
        let mut document = source.document(overrides)?;
        let mut agents = None;
        for (key, value) in
            document.optional("tune", |it| it.table("tune").cloned())?.unwrap_or_default()
        {
            match key.as_str() {
                "agents" => agents = Some(value),
                _ => {
                    document.remove(&["sweep", &key]);
                    *document.entry(&[&key], &value.place)? = value.clone();
                }
            }
        }
        // What the command asks for outranks the table.
        Self::read(source, overrides, &overrides.apply_to(document)?, agents.as_ref(), registry)
    }

    fn read(
        source: Source,
        overrides: &Overrides,
        document: &Node,
        tuned: Option<&Node>,
        registry: &Registry,
    ) -> Result<Self> {
        let (mut parts, mut count) = (Vec::new(), 0);
        for arena in Arena::all_of(document)? {
            let part = Self::read_part(source.clone(), overrides, &arena, tuned, registry)?;
            count += part.variants.len();
            if count > limits::VARIANTS || count as u64 * part.games > limits::GAMES {
                let [variants, games] = [limits::VARIANTS as u64, limits::GAMES].map(human::count);
                return Err(document.get("sweep").unwrap_or(document).place.refuse(format!(
                    "the sweep takes the experiment past {variants} variants or {games} games"
                )));
            }
            parts.push(part);
        }
        Ok(Self::joined(parts))
    }

    fn read_part(
        source: Source,
        overrides: &Overrides,
        arena: &Arena,
        tuned: Option<&Node>,
        registry: &Registry,
    ) -> Result<Self> {
        let document = &arena.document;
        // A study takes each position of its recipe once, unless it says otherwise.
        let positions = document.get("study").and(document.at("book.positions"));
        let positions =
            positions.and_then(|it| it.integer("positions", BookRecipe::POSITIONS).ok());
        let games = document.optional("games", |node| node.integer("games", 1..=limits::GAMES))?;
        let games = games.or(positions).unwrap_or(DEFAULT_GAMES);
        let seed = document.optional("seed", |node| node.integer("seed", 0..=u64::MAX))?;
        let rules = rules::read(document)?;
        let networks = networks::read(document, source.directory())?;
        let tables = agents::read_tables(document, tuned, games)?;
        let mut variants = agents::expand(&tables, rules, &networks, registry)?;
        variants.iter_mut().try_for_each(|variant| variant.enter(&arena.name(), &arena.swept))?;
        let variants = trainings::expand(&variants, games, &networks, rules, registry)?;
        let book = |node: &Node| BookSource::read(node, &source, rules, &networks, registry);
        let reference = document.optional("study", |node| {
            study::reference(node, document, &variants, rules, &networks, registry)
        })?;
        let record = document.optional("record", Record::read)?.unwrap_or_default();
        Ok(Self {
            overrides: overrides.clone(),
            description: text_at(document, "description")?,
            games,
            seed: seed.unwrap_or(DEFAULT_SEED),
            arena: arena.name(),
            arenas: Vec::new(),
            rules,
            book: document.optional("book", book)?,
            goal: document.optional("goal", |node| Goal::read(node, rules.largest_tile))?,
            stop: None,
            record: if reference.is_some() { Record::Decisions } else { record },
            reference,
            tables,
            variants,
            networks,
            figures: document.get("figures").cloned(),
            source,
        })
    }

    /// The plan of each arena in which any of its variants play, in their order.
    pub(crate) fn parts(&self) -> Vec<Self> {
        if self.arenas.is_empty() {
            return vec![self.clone()];
        }
        let part = |part: &Self| {
            let variants = self.variants.iter().filter(|variant| variant.arena == part.arena);
            Self { variants: variants.cloned().collect(), stop: self.stop.clone(), ..part.clone() }
        };
        self.arenas.iter().map(part).filter(|part| !part.variants.is_empty()).collect()
    }

    /// Whether all of its games have a regret: by a study's reference, or else by a solution.
    pub(crate) fn has_regret(&self) -> bool {
        let is_solved = |part: &Self| solver::check_solvable(part.rules.size).is_ok();
        self.reference.is_some() || self.parts().iter().all(is_solved)
    }

    /// The plan that has these [parts](Self::parts), of which there is at least one.
    pub(crate) fn joined(mut parts: Vec<Self>) -> Self {
        let variants = Vec::from_iter(parts.iter_mut().flat_map(|it| mem::take(&mut it.variants)));
        Self { variants, arenas: parts.clone(), ..parts.swap_remove(0) }
    }

    /// The plan of one agent that no config names. It has no games of its own.
    pub(crate) fn of_agent(variant: Variant, rules: Rules) -> Self {
        Self { rules, variants: vec![variant], ..Self::default() }
    }

    /// The plan of the variants that are named, by their own name or their table's.
    pub(crate) fn only(&self, names: &[String]) -> Result<Self> {
        let known = HashSet::<_>::from_iter(self.variants.iter().flat_map(Variant::names));
        if let Some(name) = names.iter().find(|name| !known.contains(*name)) {
            let advice = match name.contains('[') {
                true => suggest(name, self.variants.iter().map(|variant| variant.name.as_str())),
                false => suggest(name, self.tables.iter().map(|table| table.name.as_str())),
            };
            return Err(Error::input(format!("no agent is named `{name}`; {advice}")));
        }
        let mut plan = self.clone();
        plan.variants.retain(|it| it.names().iter().any(|name| names.contains(name)));
        Ok(plan)
    }

    /// What must be loaded, trained or solved before the games. A solvable size is always solved,
    /// to measure regret.
    pub(crate) fn needs(&self) -> Vec<Need> {
        let solution = solver::check_solvable(self.rules.size).is_ok().then_some(&Need::Solution);
        let agents = self.variants.iter().chain(&self.reference);
        let of_agents = agents.flat_map(|variant| variant.blueprint.needs());
        let mut seen = HashSet::new();
        of_agents.chain(solution).filter(|need| seen.insert(*need)).cloned().collect()
    }
}
