//! An `[agents.NAME]` table, and the combinations of its `sweep`.

use super::document::{Item, Node, Place};
use super::range::Range;
use crate::base::error::{Error, Result};

#[derive(Clone)]
pub(crate) struct Sweep {
    /// The `NAME` of the table.
    pub(crate) name: String,
    /// The agent's table without its sweep.
    pub(super) base: Node,
    pub(super) axes: Vec<Axis>,
    /// False if `[tune.agents]` passes it over.
    pub(crate) is_for_tuning: bool,
}

/// A swept path and its values.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) path: String,
    pub(super) place: Place,
    pub(super) values: Values,
}

#[derive(Clone)]
pub(super) enum Values {
    List(Vec<Node>),
    Range(Range),
}

/// One value of an axis.
#[derive(Clone)]
pub(super) struct Choice<'a> {
    pub(super) axis: &'a Axis,
    pub(super) value: Node,
}

impl Sweep {
    /// The table as it is written, without what it takes from another by `like`.
    pub(super) fn read(name: &str, agent: &Node) -> Result<Self> {
        agent.table(&format!("agents.{name}"))?;
        let mut axes = Vec::new();
        if let Some(sweep) = agent.get("sweep") {
            read_axes(sweep.table("sweep")?, "", &mut axes)?;
        }
        let mut base = agent.clone();
        base.remove(&["sweep"]);
        base.remove(&["like"]);
        Ok(Self { name: name.to_owned(), base, axes, is_for_tuning: true })
    }

    /// The number of combinations, which may be far too many to list.
    pub(super) fn count(&self) -> usize {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.count()))
    }

    /// The last path changes fastest. A continuous range gives its middle.
    pub(super) fn combination(&self, mut index: usize) -> Vec<Choice<'_>> {
        let mut choices = Vec::new();
        for axis in self.axes.iter().rev() {
            choices.push(Choice { axis, value: axis.value(index % axis.count()) });
            index /= axis.count();
        }
        choices.reverse();
        choices
    }

    /// The agent's table with the `choices` in it. A swept table replaces the agent's own, whole.
    pub(super) fn agent(&self, choices: &[Choice]) -> Result<Node> {
        let mut agent = self.base.clone();
        for Choice { axis, value } in choices {
            *agent.entry(&keys(&axis.path), &value.place)? = value.clone();
        }
        Ok(agent)
    }

    /// Every path that the table sets or sweeps.
    pub(super) fn paths(&self) -> impl Iterator<Item = String> {
        let set = self.base.leaves().into_iter().map(|(path, _)| path);
        set.chain(self.axes.iter().map(|axis| axis.path.clone()))
    }
}

impl Axis {
    /// Its range, if that has no steps.
    pub(super) fn continuous(&self) -> Option<&Range> {
        match &self.values {
            Values::Range(range) if range.steps.is_none() => Some(range),
            _ => None,
        }
    }

    fn count(&self) -> usize {
        match &self.values {
            Values::List(values) => values.len(),
            Values::Range(range) => range.steps.unwrap_or(1),
        }
    }

    fn value(&self, index: usize) -> Node {
        match &self.values {
            Values::List(values) => values[index].clone(),
            Values::Range(range) => {
                range.at(range.steps.map_or(0.5, |steps| index as f64 / (steps - 1) as f64))
            }
        }
    }
}

fn read_axes(table: &[(String, Node)], prefix: &str, axes: &mut Vec<Axis>) -> Result<()> {
    for (key, node) in table {
        let path = format!("{prefix}{key}");
        let values = match &node.item {
            Item::Table(_) if Range::is_at(node) => Values::Range(Range::read(&path, node)?),
            Item::Table(inner) => {
                read_axes(inner, &format!("{path}."), axes)?;
                continue;
            }
            Item::List(values) if values.is_empty() => {
                return Err(node.place.refuse(format!("`{path}` is swept over nothing")));
            }
            Item::List(values) => Values::List(values.clone()),
            _ => {
                let wanted = "a list of values to sweep, or a range such as { from = 1, to = 9 }";
                return Err(node.must_be(&path, wanted));
            }
        };
        axes.push(Axis { path, place: node.place.clone(), values });
    }
    Ok(())
}

pub(super) fn keys(path: &str) -> Vec<&str> {
    path.split('.').collect()
}

/// Whether `path` is a key of `table`, or of a table in it.
pub(super) fn is_inside(path: &str, table: &str) -> bool {
    path.strip_prefix(table).is_some_and(|rest| rest.starts_with('.'))
}

/// The refusal of a value inside a table that a sweep replaces.
pub(super) fn swept_as_a_whole(table: &str, place: &Place) -> Error {
    place
        .refuse(format!("`{table}` is swept as a whole, which would undo this"))
        .with_help(format!("set all of `{table}`, or `sweep.{table}`"))
}
