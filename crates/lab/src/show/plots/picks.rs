//! Which agents a figure shows, and in which style. An agent looks the same wherever it appears.

use std::collections::{BTreeSet, HashMap};

use search::suggest;

use super::draw::Style;
use super::quantity::COSTS;
use super::spec::{FigureSpec, X, Y};
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::matching::is_budget;
use crate::base::text::human::magnitude;
use crate::base::text::{escape, human};

const MAX_LINES: usize = 24;
const MAX_ROWS: usize = 60;

/// An agent's name, its table, and the path and the value of each swept parameter. They hold a
/// plan's variants to the same rules as a file's agents.
type Facts<M> = fn(&M) -> (&str, &str, &[(String, String)]);

/// The agents of one entry in the legend, or of one row.
#[derive(Clone)]
pub(super) struct Line<A> {
    pub(super) label: String,
    pub(super) style: Style,
    pub(super) agents: Vec<A>,
}

pub(super) fn choose<'a, M>(
    spec: &FigureSpec,
    all: &'a [M],
    facts: Facts<M>,
) -> Result<Vec<Line<&'a M>>> {
    let entries = entries(spec, all, facts)?;
    let swept = entries.iter().flat_map(|entry| &entry.1.agents).flat_map(|it| facts(it).2);
    let swept = BTreeSet::from_iter(swept.map(|(path, _)| path.as_str()));
    let x = if let X::Param(path) = &spec.x { Some(("x", path)) } else { None };
    let mut paths = x.into_iter().chain(spec.conditions.iter().map(|(path, _)| ("where", path)));
    if let Some((key, path)) = paths.find(|(_, path)| !swept.contains(path.as_str())) {
        let costs = COSTS.iter().map(|cost| cost.name).filter(|_| key == "x");
        let (advice, path) = (suggest(path, swept.into_iter().chain(costs)), escape::quoted(path));
        return Err(
            spec.refuse(key, format!("none of the figure's agents sweeps {path}; {advice}"))
        );
    }
    if let Some((name, _)) = spec.colors.iter().find(|at| entries.iter().all(|e| e.0 != at.0)) {
        let advice = suggest(name, entries.iter().map(|entry| entry.0));
        let message = format!("the figure has no agent {}; {advice}", escape::quoted(name));
        return Err(spec.refuse("colors", message));
    }

    let mut lines = Vec::new();
    for (name, mut entry) in entries {
        entry.agents.retain(|agent| meets_conditions(spec, facts(agent).2));
        if entry.agents.is_empty() {
            let message = format!("no variant of {} has these values", escape::quoted(name));
            return Err(spec.refuse("where", message));
        }
        let color = spec.colors.iter().find(|color| color.0 == name);
        entry.style.color = color.map_or(entry.style.color, |color| color.1);
        lines.extend(split(spec, entry, facts));
    }
    let has_rows = matches!((&spec.x, &spec.y), (X::None, Y::Quantity(_) | Y::Distribution));
    let (most, noun) = if has_rows { (MAX_ROWS, "row") } else { (MAX_LINES, "line") };
    if lines.len() > most {
        let count = human::counted(lines.len() as u64, noun);
        let message = format!("the figure would have {count}, and has room for {most}");
        let help = "choose among them with `agents` or `where`";
        return Err(spec.refuse("agents", message).with_help(help));
    }
    Ok(lines)
}

/// Each table or variant of `agents`, by name. A table has a hue, and its variants shades of that.
fn entries<'a, M>(
    spec: &FigureSpec,
    all: &'a [M],
    facts: Facts<M>,
) -> Result<Vec<(&'a str, Line<&'a M>)>> {
    let (mut tables, mut known) = (Vec::new(), HashMap::new());
    for (index, (name, agents)) in grouped(all, |it| facts(it).1).into_iter().enumerate() {
        let style = Style::nth(index);
        for (place, &agent) in agents.iter().enumerate() {
            let style = style.shade(place, agents.len());
            known.insert(facts(agent).0, Line { label: String::new(), style, agents: vec![agent] });
        }
        tables.push((name, Line { label: name.into(), style, agents }));
    }
    if spec.agents.is_empty() {
        return Ok(tables);
    }
    // A variant may have the name of its table, and the standard rows name only variants.
    known.extend(tables.into_iter().filter(|_| !spec.is_standard() || !matches!(spec.x, X::None)));
    let entry = |(name, label): &(String, String)| match known.get_key_value(name.as_str()) {
        Some((&name, line)) => Ok((name, Line { label: label.clone(), ..line.clone() })),
        None => {
            let names = BTreeSet::from_iter(known.keys().copied());
            let (advice, name) = (suggest(name, names), escape::quoted(name));
            Err(spec.refuse("agents", format!("there is no agent {name}; {advice}")))
        }
    };
    spec.agents.iter().map(entry).collect()
}

/// A variant that does not sweep a parameter meets any condition on it.
fn meets_conditions(spec: &FigureSpec, params: &[(String, String)]) -> bool {
    let is_same =
        |a: &str, b: &str| a == b || magnitude(a).is_some_and(|a| Some(a) == magnitude(b));
    params.iter().all(|(path, value)| {
        spec.conditions.iter().all(|wanted| wanted.0 != *path || is_same(&wanted.1, value))
    })
}

/// Variants share a line if they differ only along the x axis. Labels say what else they differ in.
fn split<'a, M>(spec: &FigureSpec, entry: Line<&'a M>, facts: Facts<M>) -> Vec<Line<&'a M>> {
    let is_along_x = |path: &str| match &spec.x {
        X::Param(x) => path == x,
        X::Cost(_) => is_budget(path),
        X::None | X::Grid(_) => false,
    };
    let groups = grouped(entry.agents, |agent| {
        let (name, _, params) = facts(agent);
        let settings = params.iter().filter(|(path, _)| !spec.joins_variants && !is_along_x(path));
        (Vec::from_iter(settings), matches!(spec.x, X::None).then_some(name))
    });
    let mut uses: HashMap<_, usize> = HashMap::new();
    groups.iter().flat_map(|(key, _)| &key.0).for_each(|&at| *uses.entry(at).or_default() += 1);
    let count = groups.len();
    let lines = groups.into_iter().enumerate().map(|(index, ((settings, _), agents))| {
        let own = settings.iter().filter(|&setting| uses[setting] < count);
        let own = String::from_iter(own.map(|(path, value)| format!(", {path} = {value}")));
        // A file without `param.` columns has a variant's settings only in its name.
        let (name, table, params) = facts(agents[0]);
        let rest = name.strip_prefix(table).filter(|_| params.is_empty() && count > 1);
        let label = format!("{}{}", entry.label, rest.unwrap_or(&own));
        Line { label, style: entry.style.shade(index, count), agents }
    });
    lines.collect()
}
