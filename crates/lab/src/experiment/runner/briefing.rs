//! What a user should know of a plan before its games are played.

use std::collections::HashMap;

use crate::base::grouping::grouped;
use crate::base::text::human;
use crate::base::threads;
use crate::base::watch::Watch;
use crate::experiment::config::{Plan, Variant};

const MOST_VALUES_SHOWN: usize = 8;
const MOST_NAMES_SHOWN: usize = 3;

pub(super) fn tell(plan: &Plan, thread_count: usize, watch: &Watch) {
    // The first training of an agent, in the first game, stands for the others.
    let agents = grouped(&plan.variants, |variant| variant.agent_in_any_game());
    let agents = agents.into_iter().map(|it| it.1[0]);
    for variants in grouped(agents, |variant| variant.spec.kind()).iter().map(|it| &it.1) {
        let settings = differing_settings(variants);
        if !settings.is_empty() {
            watch.note(format!("The agents of kind {} differ in:", variants[0].spec.kind()));
            settings.iter().for_each(|line| watch.note(format!("  {line}")));
        }
    }
    let is_timed = |variant: &Variant| variant.blueprint.budget().time.is_some();
    let cores = threads::available();
    if thread_count > cores && plan.variants.iter().any(is_timed) {
        watch.warn(format!(
            "{thread_count} threads share {}, so timed moves will overrun their budgets and search \
             less; use --threads {cores}",
            human::counted(cores as u64, "core")
        ));
    }
}

/// A line for each parameter that takes several values, also where only defaults differ: a default
/// may follow from the setting under study, and then confounds it.
fn differing_settings(variants: &[&Variant]) -> Vec<String> {
    let settings = variants.iter().flat_map(|&variant| {
        // How many games are in flight changes none of them.
        let parameters = variant.parameters().filter(|&(path, _)| path != "games");
        parameters.map(move |(path, value)| (path, value.to_string(), variant))
    });
    let table_sizes = grouped(variants, |variant| variant.table.as_str());
    let table_sizes = table_sizes.into_iter().map(|(table, all)| (table, all.len())).collect();
    let describe = |(path, settings): (&str, Vec<(&str, String, &Variant)>)| {
        let is_swept = |variant: &Variant| variant.swept.iter().any(|(swept, _)| swept == path);
        let values = grouped(settings, |(_, value, _)| value.clone());
        let shown = values.iter().map(|(value, settings)| {
            let holders = Vec::from_iter(settings.iter().map(|setting| setting.2));
            // The name of a variant that sweeps it tells already.
            if holders.iter().all(|holder| is_swept(holder)) {
                return value.clone();
            }
            let is_default = holders.iter().all(|holder| holder.spec.get(path).is_none());
            let default = if is_default { "default for " } else { "" };
            format!("{value} ({default}{})", names(&holders, &table_sizes))
        });
        (values.len() > 1)
            .then(|| format!("{path}: {}", human::abridged(shown, MOST_VALUES_SHOWN).join(", ")))
    };
    grouped(settings, |setting| setting.0).into_iter().filter_map(describe).collect()
}

/// A table stands for its variants if all of them are among these.
fn names(variants: &[&Variant], table_sizes: &HashMap<&str, usize>) -> String {
    let tables = grouped(variants, |variant| variant.table.as_str());
    let names =
        tables.iter().flat_map(|(table, variants)| match variants.len() == table_sizes[table] {
            true => vec![table.to_string()],
            false => variants.iter().map(|variant| variant.name.clone()).collect(),
        });
    human::abridged(names, MOST_NAMES_SHOWN).join(", ")
}
