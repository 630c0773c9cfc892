//! `like`: a table that takes another's settings and sweep, except what it sets itself.

use search::suggest;

use super::document::Node;
use super::sweep::{Sweep, is_inside, keys, swept_as_a_whole};
use crate::base::error::Result;
use crate::base::limits;

/// The table `name` among the `agents`, with all that it inherits. The `tuned` tables of it and of
/// its models are laid over the result.
pub(super) fn resolve(
    agents: &Node,
    tuned: Option<&Node>,
    name: &str,
    agent: &Node,
) -> Result<Sweep> {
    let mut lineage = vec![(name, agent)];
    while let Some(like) = lineage[lineage.len() - 1].1.get("like") {
        let other = like.text("like")?;
        let Some(model) = agents.get(other) else {
            let names = agents.table("agents")?.iter().map(|(name, _)| name.as_str());
            let advice = suggest(other, names.filter(|known| *known != name));
            return Err(like.place.refuse(format!("there is no [agents.{other}]; {advice}")));
        };
        if lineage.iter().any(|(known, _)| *known == other) {
            return Err(like.place.refuse(format!("`like` leads in a circle, back to `{other}`")));
        }
        if lineage.len() > limits::NESTING {
            return Err(like.place.refuse(format!("`like` may lead {} deep", limits::NESTING)));
        }
        lineage.push((other, model));
    }
    let mut sweep = Sweep::read(name, &Node::empty_table(&agent.place))?;
    let changes = lineage.iter().rev().filter_map(|&(name, _)| Some((name, tuned?.get(name)?)));
    sweep.is_for_tuning = tuned.is_none() || changes.clone().next().is_some();
    for (name, table) in lineage.iter().copied().rev().chain(changes) {
        overlay(&mut sweep, Sweep::read(name, table)?)?;
    }
    Ok(sweep)
}

fn overlay(model: &mut Sweep, own: Sweep) -> Result<()> {
    for table in replaced_tables(model, &own) {
        model.base.remove(&keys(&table));
        model.axes.retain(|axis| axis.path != table && !is_inside(&axis.path, &table));
    }
    for (path, value) in own.base.leaves() {
        model.axes.retain(|axis| axis.path != path);
        if let Some(axis) = model.axes.iter().find(|axis| is_inside(&path, &axis.path)) {
            return Err(swept_as_a_whole(&axis.path, &value.place));
        }
        *model.base.entry(&keys(&path), &value.place)? = value.clone();
    }
    for axis in own.axes {
        model.axes.retain(|known| !is_inside(&known.path, &axis.path));
        match model.axes.iter_mut().find(|known| known.path == axis.path) {
            Some(known) => *known = axis,
            None => model.axes.push(axis),
        }
    }
    Ok(())
}

/// The inner tables that would make no sense merged: one of another `kind`, and a budget in other
/// units, which would keep the model's limit beside its own.
fn replaced_tables(model: &Sweep, own: &Sweep) -> Vec<String> {
    let mut tables = Vec::new();
    for (path, value) in own.base.leaves() {
        let inherited = model.base.at(&path).map(|node| node.item.to_string());
        if inherited != Some(value.item.to_string()) {
            tables.extend(path.strip_suffix(".kind").map(str::to_owned));
        }
    }
    let is_new = |path: &String| model.paths().all(|known| known != *path);
    if own.paths().any(|path| is_inside(&path, "budget") && is_new(&path)) {
        tables.push("budget".to_owned());
    }
    tables
}
