//! An experiment with every value checked and every sweep expanded.

use std::collections::HashSet;

use engine::Rules;
use search::{Need, Registry, solver, suggest};

use super::document::Node;
use super::networks::{self, Recipes};
use super::rules;
use super::source::text_at;
use super::sweep::Sweep;
use super::{BookSource, Goal, Overrides, Record, Source, Stop, Variant, agents, trainings};
use crate::base::error::{Error, Result};
use crate::base::limits;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub(crate) source: Source,
    pub(crate) overrides: Overrides,
    pub(crate) description: String,
    /// For each variant. With `stop`, the most that it may play.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) rules: Rules,
    pub(crate) book: Option<BookSource>,
    pub(crate) goal: Option<Goal>,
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
                _ => *document.entry(&[&key], &value.place)? = value.clone(),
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
        let games = document.optional("games", |node| node.integer("games", 1..=limits::GAMES))?;
        let games = games.unwrap_or(DEFAULT_GAMES);
        let seed = document.optional("seed", |node| node.integer("seed", 0..=u64::MAX))?;
        let rules = rules::read(document)?;
        let networks = networks::read(document, source.directory())?;
        let tables = agents::read_tables(document, tuned, games)?;
        let variants = agents::expand(&tables, rules, &networks, registry)?;
        let variants = trainings::expand(&variants, games, &networks, rules, registry)?;
        let book = |node: &Node| BookSource::read(node, &source, rules, &networks, registry);
        Ok(Self {
            overrides: overrides.clone(),
            description: text_at(document, "description")?,
            games,
            seed: seed.unwrap_or(DEFAULT_SEED),
            rules,
            book: document.optional("book", book)?,
            goal: document.optional("goal", |node| Goal::read(node, rules.largest_tile))?,
            stop: None,
            record: document.optional("record", Record::read)?.unwrap_or_default(),
            tables,
            variants,
            networks,
            figures: document.get("figures").cloned(),
            source,
        })
    }

    /// The plan of one agent that no config names. It has no games of its own.
    pub(crate) fn of_agent(variant: Variant, rules: Rules) -> Self {
        Self { rules, variants: vec![variant], ..Self::default() }
    }

    /// The plan of the variants that are named, by their own name or their table's.
    pub(crate) fn only(&self, names: &[String]) -> Result<Self> {
        let all_names = |it: &Variant| [it.name.clone(), it.agent(), it.table.clone()];
        let known = HashSet::<_>::from_iter(self.variants.iter().flat_map(all_names));
        if let Some(name) = names.iter().find(|name| !known.contains(*name)) {
            let advice = match name.contains('[') {
                true => suggest(name, self.variants.iter().map(|variant| variant.name.as_str())),
                false => suggest(name, self.tables.iter().map(|table| table.name.as_str())),
            };
            return Err(Error::input(format!("no agent is named `{name}`; {advice}")));
        }
        let mut plan = self.clone();
        plan.variants.retain(|it| all_names(it).iter().any(|name| names.contains(name)));
        Ok(plan)
    }

    /// What must be loaded, trained or solved before the games. A solvable size is always solved,
    /// to measure regret.
    pub(crate) fn needs(&self) -> Vec<Need> {
        let solution = solver::check_solvable(self.rules.size).is_ok().then_some(&Need::Solution);
        let of_agents = self.variants.iter().flat_map(|variant| variant.blueprint.needs());
        let mut seen = HashSet::new();
        of_agents.chain(solution).filter(|need| seen.insert(*need)).cloned().collect()
    }
}
