//! The manifest of a run that is about to start.

use search::{Need, NetworkSource};

use super::identity::Code;
use super::{Machine, Prepared, stopping};
use crate::base::text::to_json;
use crate::experiment::book::Book;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::{
    AgentEntry, ArenaEntry, Environment, FORMAT_VERSION, Fingerprint, Manifest, Valuation,
};

/// The manifest of the `resumed` plan, but for its shard and its arenas.
pub(super) fn manifest(plan: &Plan, resumed: &Plan, machine: &Machine) -> Manifest {
    let reads_files = |variant: &Variant, rules| {
        let is_file = |need: &Need| matches!(need, Need::Network(NetworkSource::File(_)));
        variant.blueprint.needs().iter().any(is_file) || !variant.is_built_in(rules)
    };
    let has_files = |part: &Plan| part.variants.iter().any(|it| reads_files(it, part.rules));
    Manifest {
        format_version: FORMAT_VERSION,
        name: plan.source.name.clone(),
        description: plan.description.clone(),
        games: plan.games,
        seed: plan.seed,

        largest_tile: resumed.rules.largest_tile.tile(),
        goal: plan.goal,
        stop: stopping::Rule::of(plan).map(|rule| rule.entry),
        record: plan.record,
        command: format!("lab run {}", plan.overrides.quoted(&plan.source.argument())),
        overrides: plan.overrides.clone(),
        directory: plan.parts().iter().any(has_files).then(|| plan.source.directory().into()),
        environment: Environment::current(machine.backend, machine.threads()),
        agents: plan.variants.iter().zip(&resumed.variants).map(agent_entry).collect(),

        config: plan.source.text.clone(),
        ..Manifest::default()
    }
}

/// Adds the arena of a plan's `part`. Until it is prepared, it has its `earlier` book and study.
pub(super) fn add_arena(manifest: &mut Manifest, part: &Plan, earlier: Option<&ArenaEntry>) {
    let recipes = part.networks.iter().map(|(name, recipe)| (name.clone(), recipe.facts()));
    *manifest.arena_mut(&part.arena) = ArenaEntry {
        size: part.rules.size.to_string(),
        four_chance: part.rules.four_chance.get(),
        book: earlier.and_then(|it| it.book.clone()),
        study: earlier.and_then(|it| it.study.clone()),
        optimal_score: None,
        networks: recipes.collect(),
    };
}

/// Adds what is known only once networks are trained, the board is solved and the book is built.
pub(super) fn add_resources(manifest: &mut Manifest, prepared: &Prepared) {
    let Prepared { plan, setup, book, judge } = prepared;
    let agents = manifest.agents.iter_mut().filter(|agent| agent.arena == plan.arena);
    for (agent, variant) in agents.zip(&plan.variants) {
        agent.values = Valuation::of(&variant.blueprint, setup);
    }
    let arena = manifest.arena_mut(&plan.arena);
    for (source, network) in setup.networks() {
        if let NetworkSource::File(name) | NetworkSource::Recipe(name) = source {
            let facts = arena.networks.entry(name.clone()).or_default();
            facts.insert("hash".into(), network.hash().into());
        }
    }
    arena.book = book.as_ref().map(Book::entry);
    arena.study = judge.as_ref().map(|judge| judge.entry.clone());
    let solution = setup.solution().filter(|_| book.is_none() && plan.goal.is_none());
    arena.optimal_score = solution.map(|solution| solution.optimal_score());
}

/// The `agents` of a plan. Those that will not play get the part of a fingerprint that needs no play.
pub(super) fn with_code(
    agents: &[AgentEntry],
    plan: &Plan,
    is_left_out: impl Fn(&str) -> bool,
) -> Vec<AgentEntry> {
    let code = Code::new(plan);
    let entry = |(agent, variant): (&AgentEntry, &Variant)| {
        let code = is_left_out(&agent.name).then(|| code.hashes(variant, code.files_of(variant)));
        let fingerprint = code.map(|code| Fingerprint { code, answers: String::new() });
        AgentEntry { fingerprint, ..agent.clone() }
    };
    agents.iter().zip(&plan.variants).map(entry).collect()
}

fn agent_entry((asked, variant): (&Variant, &Variant)) -> AgentEntry {
    let swept = variant.swept.iter().map(|(path, text)| (path.clone(), text.as_str().into()));
    let parameters = variant.parameters().map(|(path, value)| (path.into(), to_json(value)));
    AgentEntry {
        name: variant.name.clone(),
        table: variant.table.clone(),
        arena: variant.arena.clone(),
        kind: variant.spec.kind().to_owned(),
        swept: swept.collect(),
        parameters: parameters.collect(),
        given: asked.spec.values().map(|(path, _)| path.to_owned()).collect(),
        ..AgentEntry::default()
    }
}
