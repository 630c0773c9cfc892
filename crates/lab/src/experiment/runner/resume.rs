//! Carrying on with the agents that a folder records: their names, their values and their code.

use std::collections::{BTreeMap, HashMap, HashSet};

use search::Registry;

use super::{Examiner, refuse_changes};
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::watch::Watch;
use crate::experiment::config::{NetworkRecipe, Plan, Variant};
use crate::experiment::folder::{AgentEntry, Folder, Manifest, remedy};

/// The plan, with the folder's value for everything that the config leaves to a default.
pub(super) fn resumed(
    plan: &Plan,
    folder: &mut Folder,
    registry: &Registry,
    watch: &Watch,
) -> Result<Plan> {
    let parts = plan.parts().into_iter().map(|part| resumed_part(part, folder, registry, watch));
    Ok(Plan::joined(parts.collect::<Result<_>>()?))
}

fn resumed_part(
    mut plan: Plan,
    folder: &mut Folder,
    registry: &Registry,
    watch: &Watch,
) -> Result<Plan> {
    let Some(earlier) = folder.earlier() else { return Ok(plan) };
    let entries = HashMap::<_, _>::from_iter(earlier.agents.iter().map(|it| (&it.name, it)));
    let mut kept = Vec::new();
    let sources = [(&plan.source, &plan.overrides), (&earlier.source(), &earlier.overrides)];
    if !sources.iter().any(|(source, overrides)| source.gives(overrides, "largest_tile")) {
        let recorded = earlier.largest_tile().map_err(|it| it.at(folder.path.display()))?;
        kept.extend((recorded != plan.rules.largest_tile).then(|| "`largest_tile`".to_owned()));
        plan.rules.largest_tile = recorded;
    }
    for variant in &mut plan.variants {
        let entry = entries.get(&variant.name).filter(|entry| entry.kind == variant.spec.kind());
        let Some(entry) = entry else { continue };
        let spec = entry.restore(variant.spec.clone(), registry, plan.rules);
        let restored = spec.values().filter(|(path, _)| variant.spec.get(path).is_none());
        kept.extend(restored.map(|(path, _)| format!("`{path}`")));
        *variant = variant.with_spec(spec, plan.rules, registry)?;
    }
    let arena = earlier.find_arena(&plan.arena);
    for (name, recipe) in &mut plan.networks {
        if let Some(recorded) =
            arena.and_then(|it| it.networks.get(name)).and_then(NetworkRecipe::from_facts)
        {
            let table = recipe.swept_table.as_ref().unwrap_or(name);
            let once_given = earlier.source().given_recipe_keys(&earlier.overrides, table);
            let resumed = recipe.resumed(&recorded, &once_given);
            kept.extend((resumed.facts() != recipe.facts()).then(|| format!("network `{name}`")));
            *recipe = resumed;
        }
    }

    kept.sort();
    kept.dedup();
    if !kept.is_empty() {
        let kept = kept.join(", ");
        watch.note(format!("Keeping the folder's values, since the defaults have changed: {kept}"));
    }
    let blueprints = plan.variants.iter().map(|it| (it.name.as_str(), &*it.blueprint));
    let blueprints = HashMap::<_, _>::from_iter(blueprints);
    folder.add_absent(|name| blueprints.get(name).copied());
    Ok(plan)
}

/// Gives each agent its fingerprint, and refuses those that have changed unless they are `vouched` for.
pub(super) fn add_fingerprints(
    manifest: &mut Manifest,
    folder: &Folder,
    examiners: &[Examiner],
    vouched: &HashSet<String>,
) -> Result<()> {
    let agents = folder.earlier().into_iter().flat_map(|it| &it.agents);
    let earlier = HashMap::<_, _>::from_iter(agents.map(|it| (&it.name, it.fingerprint.as_ref())));
    let (mut all, mut changes) = (Vec::new(), Vec::new());
    for examiner in examiners {
        let examined = examiner.examine(|variant| *earlier.get(&variant.name)?)?;
        all.extend(examiner.plan.variants.iter().zip(examined).map(|it| (examiner, it)));
    }
    for (agent, (examiner, (variant, examined))) in manifest.agents.iter_mut().zip(all) {
        let name = &variant.name;
        if earlier.get(name) == Some(&None) && !variant.is_built_in(examiner.plan.rules) {
            examiner.watch.warn(format!(
                "the release that saved the games of `{name}` kept no record of its code, so it is \
                 taken to be unchanged"
            ));
        }
        agent.fingerprint = Some(examined.fingerprint);
        changes.extend(examined.change.filter(|_| !vouched.contains(name)).map(|it| (&**name, it)));
    }
    let flags = ["--fresh --only", "--vouch"];
    let [again, vouch] = flags.map(|flag| remedy(flag, changes.iter().map(|change| change.0)));
    let help = format!("add {again} to play it again, or {vouch} if the change is harmless");
    refuse_changes(&folder.path.display().to_string(), &changes, &help)
}

/// The plan, with the folder's names for the variants whose numbers it now spells in another way,
/// as `1.0` for `1`. They would otherwise be played again.
pub(super) fn respelled(plan: &Plan, folder: &Folder) -> Plan {
    let mut plan = plan.clone();
    let Some(earlier) = folder.earlier() else { return plan };
    let recorded = grouped(&earlier.agents, |entry| {
        identity(&entry.table, swept_of(entry).iter().map(|(path, value)| (&**path, &**value)))
    });
    let recorded = HashMap::<_, _>::from_iter(recorded);
    let mut baseline = plan.stop.as_mut().and_then(|stop| stop.baseline.as_mut());
    for Variant { name, table, swept, .. } in &mut plan.variants {
        let settings = swept.iter().map(|(path, value)| (&**path, &**value));
        if let Some([entry]) = recorded.get(&identity(table, settings)).map(Vec::as_slice) {
            if let Some(baseline) = baseline.take_if(|baseline| *baseline == name) {
                baseline.clone_from(&entry.name);
            }
            (*name, *swept) = (entry.name.clone(), swept_of(entry));
        }
    }
    plan
}

fn swept_of(entry: &AgentEntry) -> Vec<(String, String)> {
    let swept = entry.swept.iter();
    swept.map(|(path, value)| (path.clone(), value.as_str().unwrap_or_default().into())).collect()
}

/// A table and its swept values, whichever way their whole numbers are written.
fn identity<'a>(table: &str, swept: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let plain = |value: &'a str| value.strip_suffix(".0").filter(|it| it.parse::<i64>().is_ok());
    let settings = swept.map(|(path, value)| (path, plain(value).unwrap_or(value)));
    format!("{table:?}{:?}", BTreeMap::from_iter(settings))
}
