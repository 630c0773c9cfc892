//! The manifest of a run that is about to start.

use std::collections::BTreeMap;
use std::path;

use search::{NetworkSource, Setup};

use super::{Machine, stopping};
use crate::base::text::to_json;
use crate::experiment::book::Book;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::{AgentEntry, BookEntry, Environment, FORMAT_VERSION, Manifest};

/// The manifest of the `resumed` plan, but for its shard and what [`add_resources`] adds.
pub(super) fn manifest(plan: &Plan, asked: &Plan, resumed: &Plan, machine: &Machine) -> Manifest {
    let recipes = resumed.networks.iter().map(|(name, recipe)| (name.clone(), recipe.facts()));
    let directory = path::absolute(plan.source.directory()).ok();
    Manifest {
        format_version: FORMAT_VERSION,
        complete: false,
        name: plan.source.name.clone(),
        description: plan.description.clone(),
        games: plan.games,
        seed: plan.seed,
        size: plan.size.to_string(),
        largest_tile: plan.largest_tile.tile(),
        book: None,
        goal: plan.goal,
        stop: stopping::Rule::of(plan).map(|rule| rule.entry),
        record: plan.record,
        shard: None,
        optimal_score: None,
        command: format!("lab run {}", plan.overrides.quoted(&plan.source.argument())),
        overrides: plan.overrides.clone(),
        directory: directory.and_then(|directory| Some(directory.to_str()?.to_owned())),
        environment: Environment::current(machine.backend(), machine.threads()),
        other_environments: Vec::new(),
        agents: asked.variants.iter().zip(&resumed.variants).map(agent_entry).collect(),
        networks: BTreeMap::from_iter(recipes),
        config: plan.source.text.clone(),
        files: None,
    }
}

/// Adds what is known only once networks are trained, the board is solved and the book is built.
pub(super) fn add_resources(manifest: &mut Manifest, setup: &Setup, book: Option<&Book>) {
    for (source, network) in setup.networks() {
        if let NetworkSource::File(name) | NetworkSource::Recipe(name) = source {
            let facts = manifest.networks.entry(name.clone()).or_default();
            facts.insert("hash".into(), network.hash().into());
        }
    }
    manifest.book =
        book.map(|book| BookEntry { hash: book.hash(), positions: book.positions.len() as u64 });
    let plays_whole_games = book.is_none() && manifest.goal.is_none();
    let solution = setup.solution().filter(|_| plays_whole_games);
    manifest.optimal_score = solution.map(|solution| solution.optimal_score());
}

fn agent_entry((asked, variant): (&Variant, &Variant)) -> AgentEntry {
    AgentEntry {
        name: variant.name.clone(),
        table: variant.table.clone(),
        kind: variant.spec.kind().to_owned(),
        swept: variant
            .swept
            .iter()
            .map(|(path, text)| (path.clone(), text.as_str().into()))
            .collect(),
        parameters: variant
            .parameters()
            .map(|(path, value)| (path.into(), to_json(value)))
            .collect(),
        given: asked.spec.values().map(|(path, _)| path.to_owned()).collect(),
        games: None,
        left_out: false,
        partial: false,
    }
}
